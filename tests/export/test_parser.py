"""How the reasoner is taught, on tables, a tokenizer and a network that are all made here."""

import random
from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, normalizers

from tabverify import Table
from tabverify.parse import reading
from tabverify.parse.grammar import FIGURE, LACKS, NAME, TEST, after
from tabverify.parse.judge import Judge
from tabverify.parse.mentions import mentions
from tabverify.parse.reading import run
from tabverify.parse.texts import read_text
from tabverify.readers import read_document
from tabverify.text.words import words
from tabverify_export.bundling import open_member, write_member
from tabverify_export.parser import corpus, course, judges, patterns, training
from tabverify_export.parser.batches import collate, encoder_in, sample_of
from tabverify_export.parser.cases import Case
from tabverify_export.parser.export import export_parser
from tabverify_export.parser.inventions import Inventor, Quality
from tabverify_export.parser.lessons import REST, Pointer, lesson_of
from tabverify_export.parser.markup import taught, unmark
from tabverify_export.parser.mining import mined
from tabverify_export.parser.model import Parser
from tabverify_export.parser.variation import Stock, Variations

MARKUP = (Path(__file__).parents[2] / "docs" / "markup.md").read_text("utf-8")
OPENING, EXAMPLES, CORPUS_FILE = (block.strip() for block in MARKUP.split("```\n")[1::2])


def grid(text):
    return Table([line.split("|") for line in text.split(";")], header_rows=1)


# Each of the page's examples fits one of these. All are true of it, but for three that deny Asia's lead.
TABLES = [
    grid("$ million|2023|2024|2025;Revenue|4125|4646|4700;Sales|110|96|90;Debt|90|80|50;Profit|900|60|50"),
    grid("Region|Revenue ($ million);Europe|412;Asia|452"),
    Table(
        [["", *["Sales"] * 3], ["", "Q2", "Q3", "Q4"], ["APAC", 22, 50, 50], ["EMEA", 78, 100, 96]],
        header_rows=2,
    ),
    grid("Laptop|Price|Weight;Dune Go|$549|1.2 kg;Mesa|$900|2 kg"),
    grid("Model|Params|WER;Tern|90M|7.1;Gull|150M|6.2;Auk|900M|4.0"),
    grid("City|Rain;Oslo|763;Rome|586;Bern|1059;Lima|16"),
    grid("Team|Goals|Loaves;Ash|50|9;Elm|35|8;Oak|25|7;Yew|10|6"),
    grid("Store|2023|2024|2025;Digital|10|20|19;Hill|50|55|50;Dale|9|10|11;Glen|8|8|9;Moor|7|7|8"),
    grid("Month|MRR;March|10;April|12;May|11;June|14"),
    grid("date|channel|amount;2024-03-03|web|$900;2024-03-09|web|$40;2024-03-05|shop|$7;2024-04-02|web|$5"),
    grid("Task|Start|Owner;Painting|1 May 2024|Owen;Roofing|3 April 2024|Mia"),
    grid("Event, n (%)|Drug|Placebo|P value;Nausea|54 (45.0)|20 (16.7)|0.001;Cough|6 (5.0)|7 (5.8)|0.8"),
]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On networks this small, PyTorch's threads only wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def programs(one):
    return [*one.figures.items(), *([(None, one.rest)] if one.rest else [])]


def outcomes(one):
    return [
        found.holds for figure, steps in programs(one) if (found := run(one.table, figure, steps)).program
    ]


def assert_well_typed(steps, wanted):
    for step in steps:
        wanted = after(wanted, step)
    assert wanted == ""


@pytest.mark.parametrize("line", [*OPENING.splitlines(), *EXAMPLES.splitlines()])
def test_the_documented_examples_compile_and_run(line):
    compiled = []
    for table in TABLES:
        try:
            compiled.append(outcomes(taught(table, unmark(line))))
        except ValueError as error:
            assert "label" in str(error)
    is_denied = line.startswith(("Asia never", "Europe, not Asia", "Revenue outside"))
    expected = (
        {False} if is_denied else {True} if "lacks" not in line else {True, None} if "=>" in line else {None}
    )
    assert expected in map(set, compiled)


def test_the_documented_corpus_file(tmp_path):
    (path := tmp_path / "fleet.txt").write_text(CORPUS_FILE, "utf-8")
    alone, lead_in, item, last = (line.taught() for line in corpus.lines(path))
    assert [outcomes(one) for one in (alone, lead_in, item, last)] == [[True], [], [True] * 3, [True]]
    assert (alone.context, item.text) == ("", "1. Ash: €455K (+11%)")
    assert last.context.startswith("Which depots") and last.context.endswith(item.text)


def test_markup_is_taken_out_with_its_places():
    marked = unmark(r"Europe \[sic\] made [$412: Europe & Revenue] {{per day}}. => lacks")
    assert (marked.text, marked.tests) == ("Europe [sic] made $412 per day.", "lacks")
    assert [marked.text[span[0] : span[1]] for span in (*marked.figures, *marked.unbacked)] == [
        "$412",
        "per day",
    ]


def test_a_program_has_one_spelling():
    spellings = ["Revenue & pct(2024, 2023)", "pct(Revenue & 2024, 2023 & Revenue)"]
    first, second = (taught(TABLES[0], unmark(f"It grew [5%: {one}].")).figures for one in spellings)
    assert first == second


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("It is [5: Staff].", "no label"),
        ("It is [5: pct(2024)].", "takes 2"),
        ("It is [5: grow(2024)].", "no function"),
        ("It is [5: pct(2024, 2023].", "not closed"),
        ("It is [5].", "bracket"),
        ("It is [big: Sales].", "not read as a figure"),
        ("It is big. => gt(Sales, `7`)", "no figure or period"),
    ],
)
def test_faulty_markup_names_its_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        taught(TABLES[0], unmark(line))


@pytest.fixture(scope="module")
def written():
    """The sampled lines that compile, and how many there were."""
    paths = sorted((corpus.CORPUS / "written").glob("*.txt"))[::40]
    lines, found = [line for path in paths for line in corpus.lines(path)], []
    for line in lines:
        try:
            found.append(line.taught())
        except ValueError:
            continue
    return found, len(lines)


def test_a_sample_of_the_corpus_compiles_and_runs(written):
    found, total = written
    assert len(found) >= 0.97 * total > 300
    for one in found:
        for figure, steps in programs(one):
            assert_well_typed(steps, FIGURE if figure else TEST)
    held = [outcome for one in found for outcome in outcomes(one)]
    assert held.count(True) > len(held) / 2


def test_patterns_fill_and_compile():
    chance = random.Random(0)
    kinds = [
        ("Shop", ["Hill", "Dale", "Glen", "Moor", "Vale", "Ford"]),
        ("Team", ["Ash", "Elm", "Oak", "Yew", "Fir"]),
    ]
    qualities = [
        Quality(*(part.split(", ") for part in line.split(" | ")))
        for line in course._lines("qualities.txt")[1:]
    ]
    inventor = Inventor(course._measures(), kinds, qualities, chance)
    found = list(patterns.patterned(inventor, 100 * patterns.PER_TABLE, chance))
    assert len(found) > 80 * patterns.PER_TABLE
    for one in found:
        assert not set(one.text) & set("{}[]@«»|"), one.text
        assert not patterns._MACRO.search(one.text)
        for figure, steps in programs(one):
            assert_well_typed(steps, FIGURE if figure else TEST)


@pytest.fixture(scope="module")
def stock():
    return Stock(
        course._phrases("harmless.txt"),
        course._phrases("meaningful.txt"),
        [["Iceland", "Ireland"]],
        course._measures(),
        [[["Women", "females"], ["Men", "males"]]],
        ["Alba", "Port Brill", "Corvo"],
    )


def test_variations_keep_programs_aligned_with_the_text(written, stock):
    chance, lessons = random.Random(0), [lesson_of(one) for one in written[0]]
    variations, changed, astray = Variations(stock, lessons, chance), 0, []
    for lesson in chance.choices(lessons, k=1500):
        before = lesson.copy()
        varied = variations.vary(lesson)
        assert lesson.copy() == before
        changed += varied.text != lesson.text
        known = {Pointer(one.start, False) for one in mentions(varied.text)}
        known |= {Pointer(one.start, True) for one in mentions(varied.context)} | {
            x.label for x in varied.entries
        }
        for key, steps in varied.programs.items():
            assert_well_typed(steps, TEST if key == REST else FIGURE)
        assert all(0 <= start < end <= len(varied.text) for start, end in varied.unbacked or ())
        needed = {step for steps in varied.programs.values() for step in steps if not isinstance(step, str)}
        if not known >= needed | {Pointer(key, False) for key in varied.claims() if key != REST}:
            astray.append((lesson.text, varied.text))
    assert changed > 500
    # In lower case, "SEK 5" is no longer one figure. Its program is then left out of the sample.
    assert [text for _, text in astray if not text.islower()] == []
    assert len(astray) < 5


def test_a_filing_labels_itself():
    source = """# Results

Net sales were $4,646 million in 2024. Research expense decreased 14.3% to $1,872 million in 2024.

Net sales to Peru were $733 million.

Table 1: Results (in millions)

| | 2024 | 2023 |
|-|-|-|
| Net sales | $4,646 | $4,125 |
| Research expense | 1,872 | 2,184 |
"""
    document = read_document(source, "markdown")
    found = mined(document, [one.table() for one in document.tables], chance=random.Random(0))
    told = {
        x.text: [getattr(step, "text", step) for step in steps]
        for one in found
        for x, steps in one.figures.items()
    }
    assert told == {
        "$4,646 million": ["equals", "Net sales", "2024", "."],
        "14.3%": ["equals", "Research expense", "neg", "pct", "2024", ".", "2023", "."],
        "$1,872 million": ["equals", "Research expense", "2024", "."],
        "$733 million": [LACKS],
        "2024": [NAME],
    }
    assert [outcomes(one) for one in found[:2]] == [[True], [True, True]]


def write_words(folder, texts):
    """A tokenizer of whole words, and random vectors for them."""
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "7", "2000"]
    pieces = dict.fromkeys([*pieces, *(word.text.lower() for text in texts for word in words(text))])
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.save(str(folder / "tokenizer.json"))
    table = np.random.default_rng(0).integers(-127, 128, (len(pieces), 32)).astype(np.int8)
    np.savez(
        folder / "vectors.npz",
        table=table,
        scales=np.ones(len(pieces), np.float32),
        words=np.zeros(0, np.uint8),
    )
    return len(pieces)


def test_a_small_network_learns_and_its_graphs_write_the_same_programs(tmp_path, stock, monkeypatch):
    table = grid("Shop|Sales;Hill|410;Dale|380")
    lines = [
        "Hill sold [410: Hill & Sales].",
        "Dale sold [380: Dale & Sales].",
        "Hill sold most. => top(Hill, Sales)",
    ]
    statements = [taught(table, unmark(line)) for line in lines]
    lessons = [lesson_of(one) for one in statements]
    torch.manual_seed(0)
    model = Parser(write_words(tmp_path, ["Shop", *lines]), 1)
    batch = collate([sample_of(lesson, encoder_in(tmp_path), random.Random(0)) for lesson in lessons])

    def loss():
        with torch.no_grad():
            return float(model.eval()(batch)[0].sum())

    # The recipe's own loop, for a few steps, and then plain ones until the three are known by heart.
    monkeypatch.setattr(training, "POOL", 8)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(training.os, "cpu_count", lambda: 1)
    before = loss()
    training.train(
        model, training.Course({"own": lessons}, {"own": 1.0}, {}, stock), tmp_path, steps=4, batch=4
    )
    assert loss() < before
    optimizer = torch.optim.Adam(model.parameters(), 5e-4)
    for _ in range(50):
        optimizer.zero_grad()
        model(batch)[0].sum().backward()
        optimizer.step()
    assert loss() < before / 20

    report = export_parser(model, tmp_path, lessons)
    assert report["fp32_probability_error"] < 1e-3
    parser = reading.Parser(open_member(write_member(tmp_path, "reasoner", weights={})))
    for one in statements:
        parts = parser.read(table, read_text(one.text), read_text("")).parts
        assert [(part.figure, list(part.candidates[0].steps)) for part in parts] == programs(one)


def test_a_judge_learns_outcomes_that_its_features_tell(tmp_path, monkeypatch):
    monkeypatch.setattr(judges, "STEPS", 200)
    points = np.random.default_rng(0).choice([-1, 1], (400, 2)) * np.random.default_rng(1).uniform(
        0.3, 1, (400, 2)
    )
    cases = [Case({"x": x, "y": y}, 2 * (x > 0) + (x * y > 0)) for x, y in points.tolist()]
    judges.train_judge(cases[:300], tmp_path / "judge.npz")
    beliefs = Judge(tmp_path / "judge.npz").beliefs([case.features for case in cases[300:]])
    assert min(belief[case.outcome] for belief, case in zip(beliefs, cases[300:], strict=True)) > 0.8
