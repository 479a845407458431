"""Train the network on fresh variations of its lessons. It needs PyTorch and tokenizers alone."""

import lzma
import math
import os
import pickle
import random
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch.optim.lr_scheduler import LambdaLR
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from tabverify.table.index import COLS
from tabverify_export.parser.batches import batched, encoder_in, sample_of
from tabverify_export.parser.lessons import Lesson
from tabverify_export.parser.model import Parser
from tabverify_export.parser.variation import Stock, Variations

BATCH, POOL = 384, 2048  # sentences in a batch; and that are sorted by length together
LEARNING_RATE, NEW_PARTS = 2e-4, 4.0  # what starts from nothing learns this much faster
LOWER_LAYERS = (
    0.75  # each layer learns this much slower than the one above, and so keeps what it knows of words
)
DECAY = 0.7  # the share of the steps over which the rate falls
_REPORTED, _ECHO = 500, 400  # steps between reports; batches between the two showings of one


class Course(NamedTuple):
    """Everything that training reads, but for the tokenizer, the word vectors and the first weights."""

    lessons: Mapping[str, Sequence[Lesson]]  # by source
    shares: Mapping[str, float]  # of each source in a batch
    unseen: Mapping[str, Sequence[Lesson]]
    stock: Stock

    def texts(self) -> Iterator[str]:
        """A sample of what the network will read, to choose its vocabulary."""
        for own in self.lessons.values():
            yield from (lesson.text for lesson in own[:20_000])
            yield from (entry.label.text for lesson in own[::10] for entry in lesson.schema.entries)
        yield from (phrase for topic in self.stock.measures for group in topic for phrase in group)

    def headers(self) -> set[str]:
        entries = (entry for lesson in self.lessons["written"][::5] for entry in lesson.schema.entries)
        return {" ".join(word.text for word in entry.words) for entry in entries if entry.label.axis == COLS}

    def save(self, path: Path) -> None:
        path.write_bytes(lzma.compress(pickle.dumps(self), preset=2))


def load_course(path: Path) -> Course:
    return pickle.loads(lzma.decompress(path.read_bytes()))


class _Stream(IterableDataset):
    def __init__(self, course: Course, folder: Path, batch: int) -> None:
        self._course, self._folder, self._batch = course, folder, batch

    def __iter__(self) -> Iterator[dict[str, torch.Tensor]]:
        course, worker = self._course, get_worker_info()
        chance = random.Random(worker.seed if worker else 0)
        encoder = encoder_in(self._folder)
        sources = [name for name in course.shares if course.lessons.get(name)]
        variations = Variations(course.stock, [x for name in sources for x in course.lessons[name]], chance)
        while True:
            names = chance.choices(sources, [course.shares[name] for name in sources], k=POOL)
            lessons = (variations.vary(chance.choice(course.lessons[name])) for name in names)
            # Most of a large table's labels teach nothing, and cost time.
            samples = (
                sample_of(lesson, encoder, chance, chance.choice((0.5, 0.5, 0.7, 1.0))) for lesson in lessons
            )
            yield from batched([one for one in samples if one], self._batch, chance)


def load_parser(path: Path) -> Parser:
    """From saved weights. The base model's leave the new parts as they start."""
    weights = torch.load(path, map_location="cpu")
    layers = len({name.split(".")[2] for name in weights if name.startswith("reader.layers.")})
    torch.manual_seed(0)
    model = Parser(len(weights["reader.pieces.weight"]), layers)
    model.load_state_dict(weights, strict=False)
    return model


def save_parser(model: Parser, path: Path) -> None:
    torch.save({name: weight.detach().half().cpu() for name, weight in model.state_dict().items()}, path)


def _optimizers(model: Parser, batch: int) -> list[torch.optim.Optimizer]:
    """Muon for the matrices that start from nothing, which it teaches in fewer steps, and AdamW for the
    rest.
    """
    rate = LEARNING_RATE * (batch / BATCH) ** 0.25
    groups: dict[float, list[torch.nn.Parameter]] = defaultdict(list)
    matrices = []
    for name, weight in model.named_parameters():
        if not name.startswith(("writer", "reader.memory", "reader.features", "reader.ties")):
            layer = int(name.split(".")[2]) if name.startswith("reader.layers") else 0
            groups[LOWER_LAYERS ** (len(model.reader.layers) - 1 - layer)].append(weight)
        elif weight.dim() == 2 and not any(
            part in name for part in ("features", "steps", "wanted", "operators")
        ):
            matrices.append(weight)
        else:
            groups[NEW_PARTS].append(weight)
    return [
        torch.optim.AdamW(
            [{"params": own, "lr": rate * times} for times, own in groups.items()],
            betas=(0.9, 0.98),
            weight_decay=0.02,
            fused=True,
        ),
        torch.optim.Muon(matrices, rate * NEW_PARTS, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]


def _echoed(
    batches: Iterable[dict[str, torch.Tensor]], device: torch.device
) -> Iterator[dict[str, torch.Tensor]]:
    """Each batch, and then again much later: a GPU learns faster than the cores can make them."""
    waiting: deque[dict[str, torch.Tensor]] = deque()
    for arrays in batches:
        waiting.append({name: array.to(device, non_blocking=True) for name, array in arrays.items()})
        yield waiting[-1]
        if device.type == "cpu":
            waiting.clear()
        elif len(waiting) > _ECHO:
            yield waiting.popleft()


def train(
    model: Parser, course: Course, folder: Path, steps: int, batch: int = BATCH, seconds: float = math.inf
) -> None:
    """On CUDA if there is one, with the other cores making the batches. It ends after `steps` or
    `seconds`.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model.to(device).train()
    optimizers = _optimizers(model, batch)
    done = 0.0
    schedules = [
        LambdaLR(one, lambda step: min((step + 1) / 100, 1.0, (1 - done) / DECAY)) for one in optimizers
    ]
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every length
    workers = max((os.cpu_count() or 1) - 2, 0)
    loader = DataLoader(
        _Stream(course, folder, batch),
        None,
        num_workers=workers,
        pin_memory=device.type == "cuda",
        prefetch_factor=POOL // batch + 1 if workers else None,
    )
    started, recent = time.monotonic(), torch.zeros((), device=device)
    for step, arrays in enumerate(_echoed(loader, device), 1):
        with torch.autocast(device.type, torch.bfloat16):
            written, marked = model(arrays)
        loss = (written.sum() + 0.5 * marked.sum()) / batch
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        done = max(step / steps, (time.monotonic() - started) / seconds)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        recent += loss.detach()
        if step % _REPORTED == 0:
            print(f"step {step}, {done:.0%} done: loss {recent / _REPORTED:.3f}", flush=True)
            recent.zero_()
        if done >= 1:
            break
    model.eval()
