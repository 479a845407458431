"""Checkpoints of the three networks: one to start training from, or a trained one to export."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import cached_file

from tabverify.errors import InputError
from tabverify.scorers.cell_bert import HEADERS
from tabverify.scorers.network import load_tokenizer
from tabverify.scorers.tapas.encoder import EMPTY
from tabverify_export.paper.bigru import HEAD_FILE, BiGruClassifier
from tabverify_export.paper.labels import RELEVANCE, VERDICTS, output_labels

MAX_LENGTH = 512


class Checkpoint(NamedTuple):
    """Our training notes its data and its input's form in the config; others get the paper's form."""

    network: str
    model: Any
    tokenizer: Any
    labels: list[str]

    @property
    def notes(self) -> dict[str, Any]:
        return getattr(self.model.config, "tabverify", {})

    @property
    def options(self) -> dict[str, Any]:
        """What the engine needs to encode this network's input."""
        config = self.model.config
        # RoBERTa's positions start after its padding index.
        reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
        positions = getattr(config, "max_position_embeddings", 0) - reserved
        length = self.notes.get("max_length", MAX_LENGTH)
        options = {"labels": self.labels, "max_length": min(length, positions) if positions > 0 else length}
        if self.network == "tapas":
            restart = config.reset_position_index_per_cell
            return options | {"type_sizes": list(config.type_vocab_sizes), "cell_positions": restart}
        if self.network == "table_bert":
            return options | {"layout": "paper"}
        return options | {"headers": self.notes.get("headers", list(HEADERS))}

    def engine_tokenizer(self) -> Tokenizer:
        with TemporaryDirectory() as folder:
            return load_tokenizer(self.save_tokenizer(Path(folder)))

    def save_tokenizer(self, folder: Path) -> Path:
        self.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        return folder / "tokenizer.json"


def load_trained(network: str, source: str) -> Checkpoint:
    """A checkpoint to export as it is. One whose head would be random is refused."""
    command = f"tabverify-export train {network.replace('_', '-')} --start {source} --data DATA OUT"
    with _loading(source):
        config = AutoConfig.from_pretrained(source)
        tapas = config.model_type == "tapas"
        if getattr(config, "bigru_size", 0):
            encoder, missing = _load(AutoModel, source)
            model = BiGruClassifier(encoder)
            model.head.load_state_dict(load_file(str(cached_file(source, HEAD_FILE))))
        else:
            model, missing = _load(AutoModelForSequenceClassification, source)
        tokenizer = _tokenizer(source, config)
    if missing and not isinstance(model, BiGruClassifier):  # whose encoder needs no pooler
        raise InputError(f"{source} has no trained classification head: train one with `{command}`")
    if tapas != (network == "tapas"):
        advice = "pass it as --tapas" if tapas else f"make one of it with `{command}`"
        raise InputError(f"{source} is {'' if tapas else 'not '}a TAPAS checkpoint: {advice}")
    wanted = _labels(network)
    if (labels := output_labels(config, wanted)) is None:
        names = ", ".join(map(str, config.id2label.values()))
        raise InputError(
            f"cannot tell what the outputs of {source} mean ({names}): "
            f"name them {', '.join(wanted)} in its id2label, or train it with `{command}`"
        )
    return Checkpoint(network, model.eval(), tokenizer, labels)


def load_start(network: str, settings: Mapping[str, Any]) -> Checkpoint:
    """The model that training begins with. It keeps what its head already knows of our labels."""
    source = settings["start"]
    labels = list(_labels(network)[: 3 if settings.get("unknown_share") else 2])
    names = {"id2label": dict(enumerate(labels)), "label2id": {label: at for at, label in enumerate(labels)}}
    with _loading(source):
        config = AutoConfig.from_pretrained(source)
        tokenizer = _tokenizer(source, config)
        if config.model_type not in ("tapas", "bert") if network == "tapas" else config.model_type == "tapas":
            raise InputError(f"{network} cannot start from {source}, a {config.model_type} model")
        known = output_labels(config, _labels(network)) or []
        if "dropout" in settings:
            names |= dict.fromkeys(
                ("hidden_dropout_prob", "attention_probs_dropout_prob"), settings["dropout"]
            )
        model, _ = _load(AutoModelForSequenceClassification, source, config, **names)
    model.config.bigru_size = settings.get("bigru_size", 0)
    if model.config.bigru_size:
        return Checkpoint(network, BiGruClassifier(model.base_model), tokenizer, labels)
    _replace_head(model, known, labels)
    if network == "tapas" and config.model_type == "bert":
        model = tapas_from_bert(model, tokenizer, settings["cell_positions"])
    return Checkpoint(network, model, tokenizer, labels)


def load_embeddings(source: str) -> tuple[Any, np.ndarray]:
    """A model's tokenizer, and its input embedding for each token id."""
    with _loading(source):
        model, _ = _load(AutoModel, source)
        return _tokenizer(source, model.config), model.get_input_embeddings().weight.detach().numpy()


def _tokenizer(source: str, config: Any) -> Any:
    """A checkpoint's tokenizer on `tokenizers`. TAPAS has none of its own, and cuts words as BERT does."""
    if config.model_type != "tapas":
        return AutoTokenizer.from_pretrained(source)
    tokenizer = transformers.BertTokenizerFast.from_pretrained(source)
    if len(tokenizer) < config.vocab_size:
        tokenizer.add_tokens([EMPTY], special_tokens=True)
    return tokenizer


@torch.no_grad()
def tapas_from_bert(bert: Any, tokenizer: Any, cell_positions: bool) -> Any:
    """TAPAS with BERT's weights, and faint embeddings for the structure, so that it starts close to BERT."""
    tokenizer.add_special_tokens({"additional_special_tokens": [EMPTY]})
    bert.resize_token_embeddings(max(len(tokenizer), bert.config.vocab_size), mean_resizing=False)
    words = bert.get_input_embeddings().weight
    words[tokenizer.convert_tokens_to_ids(EMPTY)] = words[tokenizer.convert_tokens_to_ids("-")]
    shared = {key: value for key, value in bert.config.to_dict().items() if key != "model_type"}
    tapas: Any = transformers.TapasForSequenceClassification(
        transformers.TapasConfig(**shared, reset_position_index_per_cell=cell_positions)
    )
    weights = {name.replace("bert.", "tapas.", 1): value for name, value in bert.state_dict().items()}
    segments = weights.pop("tapas.embeddings.token_type_embeddings.weight")
    tapas.load_state_dict(weights, strict=False)
    for place in range(len(tapas.config.type_vocab_sizes)):
        table = getattr(tapas.tapas.embeddings, f"token_type_embeddings_{place}").weight
        table.normal_(std=float(words.std()) / 5)
        table[0] = 0
    tapas.tapas.embeddings.token_type_embeddings_0.weight[: len(segments)] = segments
    return tapas


def _labels(network: str) -> tuple[str, ...]:
    return RELEVANCE if network == "cell_bert" else VERDICTS


def _load(auto: Any, source: str, config: Any = None, **changes: Any) -> tuple[Any, list[str]]:
    """The model in fp32 with the attention that gets fused, and the weights that the checkpoint lacks."""
    config = config or AutoConfig.from_pretrained(source)
    labels = {key: changes.pop(key) for key in ("id2label", "label2id") if key in changes}
    config.update(changes)
    model, info = auto.from_pretrained(
        source, config=config, attn_implementation="eager", output_loading_info=True
    )
    model.config.update(labels)
    return model.float(), info["missing_keys"]


@torch.no_grad()
def _replace_head(model: Any, known: list[str], labels: list[str]) -> None:
    """Give the model one output for each label, copied from the old output of that name if there is one."""
    name, old = [item for item in model.named_modules() if isinstance(item[1], torch.nn.Linear)][-1]
    new = torch.nn.Linear(old.in_features, len(labels))
    for place, label in enumerate(labels):
        if label in known:
            new.weight[place], new.bias[place] = old.weight[known.index(label)], old.bias[known.index(label)]
    model.set_submodule(name, new)
    model.num_labels = len(labels)


@contextmanager
def _loading(source: str) -> Iterator[None]:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # its notes on new and unused weights are checked here instead
    try:
        yield
    except InputError:
        raise
    except (OSError, RuntimeError, SafetensorError, TypeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load {source} as a hub name or a transformers folder: {cause}") from error
    finally:
        transformers.logging.set_verbosity(verbosity)
