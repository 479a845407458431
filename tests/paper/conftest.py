"""Tiny random checkpoints, and a data folder of the published layout."""

import gzip
import json
import string
import zipfile
from xml.sax.saxutils import quoteattr

import pytest
import torch
import transformers

WORDS = "the is has in of most than more city rain snow oslo rome lima total march row empty ##s ##ing"
SPECIAL = ["[PAD]", "[EMPTY]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
CHARACTERS = string.ascii_lowercase + string.digits
VOCABULARY = list(
    dict.fromkeys(
        [*SPECIAL, *WORDS.split(), *CHARACTERS, *string.punctuation, *(f"##{c}" for c in CHARACTERS)]
    )
)
# Large weights, so that the answers depend on the input.
SIZES = {
    "vocab_size": len(VOCABULARY),
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 48,
    "initializer_range": 0.2,
}


@pytest.fixture(scope="session")
def vocabulary(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocabulary") / "vocab.txt"
    path.write_text("\n".join(VOCABULARY) + "\n")
    return path


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory, vocabulary):
    def save(kind="BertForSequenceClassification", **config):
        folder = tmp_path_factory.mktemp(kind)
        model = getattr(transformers, kind)
        torch.manual_seed(len(config))
        model(model.config_class(**SIZES | config)).save_pretrained(folder)
        tokenizer = transformers.TapasTokenizer if "Tapas" in kind else transformers.BertTokenizerFast
        tokenizer(str(vocabulary)).save_pretrained(folder)
        return str(folder)

    return save


ROWS = [["City", "Rain", "Snow"], ["Oslo", "763", "90"], ["Rome", "586", "1"], ["Lima", "13", "0"]]
CLAIMS = [
    (f"{city} has {figure} {ROWS[0][col]}", label, [[0, col], [row, 0], [row, col]])
    for row, (city, *figures) in enumerate(ROWS[1:], 1)
    for col in (1, 2)
    for figure, label in ((figures[col - 1], "entailed"), ("555", "refuted"))
]


def document():
    rows = "".join(
        f'<row row="{r}">'
        + "".join(
            f'<cell row-start="{r}" row-end="{r}" col-start="{c}" col-end="{c}" text={quoteattr(text)}>'
            + "".join(
                f'<evidence statement_id="{n}" version="0" type="{"" if [r, c] in cells else "ir"}relevant"/>'
                for n, (_, _, cells) in enumerate(CLAIMS)
            )
            + "</cell>"
            for c, text in enumerate(row)
        )
        + "</row>"
        for r, row in enumerate(ROWS)
    )
    claims = "".join(f'<statement id="{n}" text="{c[0]}" type="{c[1]}"/>' for n, c in enumerate(CLAIMS))
    return f'<document><table id="Table 1">{rows}<statements>{claims}</statements></table></document>'


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "semtabfact"
    folder.mkdir()
    for name, files in (("train", (1, 2)), ("dev", (8,))):
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            for number in files:
                archive.writestr(f"{number}.xml", document())
    statements = [{"text": text, "label": label, "evidence": cells} for text, label, cells in CLAIMS]
    with gzip.open(folder / "autogen.jsonl.gz", "wt") as file:
        for id in ("1/Table 1", "1/Table 2", "5/Table 1"):
            print(json.dumps({"id": id, "table": {"rows": ROWS}, "statements": statements}), file=file)
    return folder.parent
