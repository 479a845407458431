"""Fresh variations of a lesson: other names and measures, and words that change its meaning or do not."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tabverify.parse.context import context_of
from tabverify.parse.grammar import LACKS, NOTHING, after
from tabverify.parse.mentions import mentions
from tabverify.parse.schema import HEADER, NAME, TEXT, Entry
from tabverify.table.index import COLS, ROWS, Label
from tabverify.text.words import terms, words
from tabverify_export.parser.lessons import REST, Lesson, places_of
from tabverify_export.parser.markup import Span

Topic = Sequence[Sequence[str]]  # distinct things, each with its label and then other phrases for it
_JOINTS = (", and ", ", and ", " and ", "; ", ", while ", ", but ", ", whereas ", ". ")
# With these words a program depends on which way the measure runs, so its name must stay.
_JUDGING = re.compile(
    r"bett|best|wors|improv|fast|slow|perform|beat|strong|weak|lead|led "
    r"|top|ahead|behind|trail|win|loss|profit",
    re.I,
)
_HEADINGS = ("", "", "", "Results", "Overview", "Summary", "Key findings", "Annual report", "Discussion")
_YEAR = re.compile(r"(?<=in )(?:19|20)\d\d\b")


@dataclass
class Stock:
    """What variations draw on."""

    harmless: dict[str, list[str]]  # phrases, by their slot
    meaningful: dict[str, list[str]]
    lookalikes: list[list[str]]  # different names that are spelled alike
    measures: list[Topic]
    headings: list[Topic]  # of rows or columns
    names: list[str]


class Variations:
    def __init__(self, stock: Stock, lessons: Sequence[Lesson], chance: random.Random) -> None:
        self._stock, self._lessons, self._chance = stock, lessons, chance
        self._by_table: dict[int, list[Lesson]] = defaultdict(list)
        for lesson in lessons:
            if not lesson.context and REST in lesson.programs and lesson.text.endswith("."):
                self._by_table[id(lesson.schema)].append(lesson)
        self._synonyms: dict[tuple[str, ...], list[Sequence[str]]] = defaultdict(list)
        for group in (group for topic in stock.measures for group in topic):
            for phrase in group[:4]:
                self._synonyms[tuple(terms(phrase))].append(group)
        # Each is tried in turn, with its chance. Only one may take the table's backing away.
        self._kept: list[tuple[float, Callable[[Lesson], object]]] = [
            (0.25, self._conjoin),
            (0.5, self._rename_rows),
            (0.25, self._rename_header),
            (0.15, self._reword_header),
            (0.12, self._paraphrase),
            (0.2, self._add_harmless),
            (0.2, self._add_context),
            (0.2, self._add_labels),
            (0.4, self._shuffle),
            (0.25, self._restyle),
        ]
        self._lost: list[tuple[float, Callable[[Lesson], object]]] = [
            (0.1, self._add_meaningful),
            (0.05, self._drop_label),
            (0.04, self._lookalike),
            (0.025, lambda lesson: self._paraphrase(lesson, wrongly=True)),
            (0.015, self._other_table),
        ]

    def vary(self, original: Lesson) -> Lesson:
        lesson, draw = original.copy(), self._chance.random()
        for share, change in self._lost if lesson.claims() else ():
            if (draw := draw - share) < 0:
                change(lesson)
                break
        for share, change in self._kept:
            if self._chance.random() < share:
                change(lesson)
        return lesson

    def _said(self, lesson: Lesson, wanted: Callable[[Entry], bool]) -> list[tuple[int, list[Span]]]:
        """The entries that the programs use and that the sentence alone names word for word, with the
        places.
        """
        used, said, around = lesson.labels(), words(lesson.text), set(terms(lesson.context))
        found = []
        for at, entry in enumerate(lesson.entries):
            if entry.label in used and wanted(entry) and entry.content.isdisjoint(around):
                longer = (x for x in lesson.entries if entry.content < x.content and x.label in used)
                if (spans := list(places_of(entry, said))) and not any(longer):
                    found.append((at, spans))
        return found

    def _put(self, lesson: Lesson, spans: Sequence[Span], text: str) -> list[Span]:
        """Write the same words in some places, and say where they then stand."""
        placed, shift = [], 0
        for start, end in spans:
            placed.append(
                lesson.replace(start + shift, end + shift, text if start else text[:1].upper() + text[1:])
            )
            shift += len(text) - (end - start)
        return placed

    def _using(self, lesson: Lesson, label: Label) -> list[int]:
        return [key for key, steps in lesson.programs.items() if label in steps]

    # The meaning stays

    def _rename_rows(self, lesson: Lesson) -> None:
        for at, _ in self._said(lesson, _is_name):
            name, entry = self._chance.choice(self._stock.names), lesson.entries[at]
            spans = list(places_of(entry, words(lesson.text)))
            if spans and lesson.text[spans[0][0]].isupper() and self._chance.random() < 0.8:
                self._put(lesson, spans, name)
                lesson.entries[at] = entry.renamed(name)

    def _rename_header(self, lesson: Lesson) -> None:
        if (found := self._said(lesson, _is_measure)) and not _JUDGING.search(lesson.text):
            at, spans = self._chance.choice(found)
            name = self._chance.choice(self._chance.choice(self._stock.measures))[0]
            if not any(set(terms(name)) & entry.content for entry in lesson.entries):
                self._put(lesson, spans, name)
                lesson.entries[at] = lesson.entries[at].renamed(name.capitalize())

    def _reword_header(self, lesson: Lesson) -> None:
        """A header in other words, or cut short."""
        for at, entry in enumerate(lesson.entries):
            if entry.role in (HEADER, NAME) and not entry.period and self._chance.random() < 0.6:
                own = [word.text for word in entry.words]
                if groups := self._synonyms.get(tuple(word.term for word in entry.words)):
                    lesson.entries[at] = entry.renamed(self._chance.choice(self._chance.choice(groups)[:3]))
                elif entry.role == HEADER and all(map(str.isalpha, own)):
                    lesson.entries[at] = entry.renamed(self._abbreviated(own))

    def _abbreviated(self, own: list[str]) -> str:
        if len(own) > 2 and self._chance.random() < 0.5:
            return "".join(word[0] for word in own).upper()
        return " ".join(
            word[: self._chance.choice((3, 4, 5, 20))] if len(word) > 6 else word for word in own
        ).lower()

    def _paraphrase(self, lesson: Lesson, wrongly: bool = False) -> None:
        """Name a label by another phrase for it, among labels of its topic; or by a phrase for one that is
        not there.
        """
        is_row = self._chance.random() < 0.3
        found = self._said(lesson, _is_name if is_row else _is_measure)
        topic = self._chance.choice(self._stock.headings if is_row else self._stock.measures)
        if not found or _JUDGING.search(lesson.text) or len(topic) < 1 + wrongly:
            return
        at, spans = self._chance.choice(found)
        entry, used = lesson.entries[at], lesson.labels()
        own, *others = self._chance.sample(topic, len(topic))
        phrase = self._chance.choice((others.pop() if wrongly else own)[:5])
        if wrongly and any(set(terms(phrase)) <= set(terms(x)) for group in (own, *others) for x in group):
            return
        if any(map(str.isdigit, phrase)) or any(set(terms(phrase)) & x.content for x in lesson.entries):
            return
        lesson.entries[at] = entry.renamed(own[0])
        for place, peer in enumerate(lesson.entries):
            if (
                (
                    others
                    and peer.label not in used
                    and (peer.role, peer.label.source) == (entry.role, entry.label.source)
                )
                and not peer.period
                and not peer.content & set(terms(lesson.text))
            ):
                lesson.entries[place] = peer.renamed(others.pop()[0])
        placed = self._put(lesson, spans, phrase)
        if wrongly:
            lesson.lacks(self._using(lesson, entry.label), placed)

    def _add_harmless(self, lesson: Lesson) -> None:
        slot = self._chance.choice(("start", "start", "end", "figure", "figure"))
        if lesson.claims():
            self._insert(lesson, slot, self._chance.choice(self._stock.harmless[slot]))

    def _insert(self, lesson: Lesson, slot: str, phrase: str) -> Span | None:
        """Put a phrase in its slot, if the sentence has one."""
        text = lesson.text
        figures = [m for m in mentions(text) if m.start in lesson.claims() and m.has_digits and not m.period]
        at: int | None = None
        if slot == "start" and text[:1].isalpha() and text.endswith("."):
            first = words(text)[0]
            if (
                not any(
                    first.text == w.text and x.role in (NAME, TEXT)
                    for x in lesson.entries
                    for w in x.words[:1]
                )
                and first.text[1:].islower()
            ):
                lesson.text = text[0].lower() + text[1:]
            return lesson.replace(0, 0, f"{phrase[0].upper()}{phrase[1:]} ")
        if slot in ("end", "extra") and text.endswith("."):
            at = len(text) - 1
        elif slot in ("figure", "unit") and figures:
            figure = self._chance.choice(figures)
            if slot == "unit" and text[figure.end :][:1] in ".,":
                at = figure.end
            elif (
                slot == "figure"
                and lesson.programs[figure.start][0] == "equals"
                and text.endswith((" was ", " of ", " at ", " by ", " had ", " to ", " is "), 0, figure.start)
            ):
                at = figure.start
        elif (
            slot == "period"
            and (year := _YEAR.search(text))
            and any(
                x.period and x.label.text == year[0] and x.label in lesson.labels() for x in lesson.entries
            )
        ):
            at = year.start()
        elif slot in ("measure", "name", "aftername") and (
            found := self._said(lesson, _is_measure if slot == "measure" else _is_name)
        ):
            at = self._chance.choice(found)[1][0][slot == "aftername"]
        if at is None:
            return None
        if slot in ("figure", "period", "measure", "name"):
            return lesson.replace(at, at, f"{phrase if at else phrase[0].upper() + phrase[1:]} ")
        return lesson.replace(at, at, phrase if phrase[0] in ",';’" else f" {phrase}")

    def _conjoin(self, lesson: Lesson) -> None:
        others = self._by_table.get(id(lesson.schema))
        if not others or lesson.context or REST not in lesson.programs or not lesson.text.endswith("."):
            return
        for _ in range(self._chance.choice((1, 1, 1, 2, 3))):
            other, joint = self._chance.choice(others).copy(), self._chance.choice(_JOINTS)
            shown = {entry.label: entry for entry in lesson.entries}
            changed = any(shown.get(x.label) != x for x in other.entries if x.label in other.labels())
            if changed or len(lesson.text) + len(other.text) > 330 or " that " in lesson.text[:40]:
                return
            first = words(other.text)[0].text
            if (
                joint != ". "
                and first[1:].islower()
                and not any(first == x.words[0].text for x in lesson.entries if x.words and x.role != HEADER)
            ):
                other.text = other.text[0].lower() + other.text[1:]
            other.replace(0, 0, lesson.text[:-1] + joint)
            rests = [steps for one in (lesson, other) for steps in _conjuncts(one.programs[REST])]
            lesson.text, lesson.programs = other.text, lesson.programs | other.programs
            lesson.programs[REST] = _conjunction(rests)
            lesson.unbacked = (
                None
                if lesson.unbacked is None or other.unbacked is None
                else lesson.unbacked + other.unbacked
            )

    def _add_context(self, lesson: Lesson) -> None:
        """Another sentence on the same table changes nothing in one that stands alone."""
        others = self._by_table.get(id(lesson.schema))
        if others and not lesson.context:
            before = [self._chance.choice(others).text for _ in range(self._chance.choice((1, 2)))]
            lesson.context = context_of(self._chance.choice(("", *_HEADINGS)), before)

    def _add_labels(self, lesson: Lesson) -> None:
        """Labels of another table that share no word with the text."""
        said = set(terms(f"{lesson.text} {lesson.context}"))
        other = self._chance.choice(self._lessons).schema.entries
        if len(lesson.entries) < 5 or (lesson.unbacked != [] and lesson.unbacked is not None):
            return
        for entry in other[:25]:
            if (
                entry.role in (NAME, TEXT)
                and not entry.period
                and not entry.total
                and said.isdisjoint(entry.content)
            ) and (
                peers := [at for at, x in enumerate(lesson.entries) if x.role == entry.role and not x.period]
            ):
                at = self._chance.choice(peers)
                label = Label(ROWS, lesson.entries[at].label.source, f"{entry.label.text} ")
                lesson.entries.insert(
                    at,
                    lesson.entries[at]._replace(
                        label=label, words=entry.words, content=entry.content, total=False
                    ),
                )

    def _shuffle(self, lesson: Lesson) -> None:
        """Another order for the texts of each column, where order means nothing."""
        if any(
            step in ("from", "to", "after", "before") for steps in lesson.programs.values() for step in steps
        ):
            return
        if any(entry.label.source == -1 for entry in lesson.entries) or re.search(
            r"first|last|final", lesson.text
        ):
            return
        places: dict[int, list[int]] = defaultdict(list)
        for at, entry in enumerate(lesson.entries):
            if entry.label.axis == ROWS and not entry.period and not entry.total:
                places[entry.label.source].append(at)
        for own in places.values():
            for at, entry in zip(
                own, self._chance.sample([lesson.entries[at] for at in own], len(own)), strict=True
            ):
                lesson.entries[at] = entry

    def _restyle(self, lesson: Lesson) -> None:
        draw = self._chance.random()
        if draw < 0.15 and len(lesson.text.lower()) == len(lesson.text):
            lesson.text = lesson.text.lower()
        elif draw < 0.4:
            lesson.text = lesson.text.removesuffix(".")
        elif draw < 0.75:
            lesson.entries = [
                x._replace(words=tuple(w._replace(text=w.text.lower()) for w in x.words))
                if x.label.axis == COLS
                else x
                for x in lesson.entries
            ]
        elif {word.term for word in lesson.schema.caption if len(word.term) > 3}.isdisjoint(
            terms(lesson.text)
        ):
            lesson.schema = lesson.schema._replace(caption=())

    # The table no longer backs it

    def _add_meaningful(self, lesson: Lesson) -> None:
        claims = lesson.claims()
        for slot in self._chance.sample(list(self._stock.meaningful), 4):
            phrase = self._chance.choice(self._stock.meaningful[slot]).strip()
            known = (
                {w.term for x in lesson.entries for w in x.words}
                | {w.term for w in lesson.schema.caption}
                | set(terms(f"{lesson.text} {lesson.context}"))
            )
            is_clear = slot == "extra" or (len(claims) == 1 and "and" not in lesson.programs[claims[0]])
            if (
                is_clear
                and all(len(term) < 4 or term not in known for term in terms(phrase))
                and (span := self._insert(lesson, slot, phrase))
            ):
                lesson.lacks([] if slot == "extra" else lesson.claims(), [span])
                if slot == "extra":
                    lesson.programs[REST] = _conjunction(
                        [*_conjuncts(lesson.programs.get(REST, [NOTHING])), [LACKS]]
                    )
                return

    def _drop_label(self, lesson: Lesson) -> None:
        if found := self._said(lesson, lambda entry: not entry.total and entry.role in (HEADER, NAME)):
            at, spans = self._chance.choice(found)
            entry = lesson.entries[at]
            if (
                not self._is_listed(lesson, entry.label)
                and sum(entry.content <= x.content for x in lesson.entries) == 1
            ) and entry.content.isdisjoint(word.term for word in lesson.schema.caption):
                lesson.lacks(self._using(lesson, entry.label), spans)
                del lesson.entries[at]

    def _is_listed(self, lesson: Lesson, label: Label) -> bool:
        """Whether a label is said to be a cell's text or to exist. Without it, the claim is false and not
        open.
        """
        return any(
            label in steps and ("is" in steps or "exists" in steps or "and" in steps)
            for steps in lesson.programs.values()
        )

    def _lookalike(self, lesson: Lesson) -> None:
        """Two names that are spelled alike: the sentence has one, and the table the other, or both."""
        if found := self._said(lesson, _is_name):
            at, spans = self._chance.choice(found)
            entry = lesson.entries[at]
            said, listed = self._chance.sample(self._chance.choice(self._stock.lookalikes), 2)
            if self._is_listed(lesson, entry.label):
                return
            placed = self._put(lesson, spans, said)
            if self._chance.random() < 0.25:
                lesson.entries[at] = entry.renamed(said)
                lesson.entries.insert(
                    at, entry.renamed(listed)._replace(label=Label(ROWS, entry.label.source, listed))
                )
            else:
                lesson.entries[at] = entry.renamed(listed)
                lesson.lacks(self._using(lesson, entry.label), placed)

    def _other_table(self, lesson: Lesson) -> None:
        other = self._chance.choice(self._lessons).schema
        said = {term for term in terms(f"{lesson.text} {lesson.context}") if len(term) > 3 and term.isalpha()}
        if len(said) > 2 and all(said.isdisjoint(entry.content) for entry in other.entries):
            lesson.lacks(lesson.claims(), None)
            lesson.schema, lesson.entries = other, list(other.entries)


def _is_name(entry: Entry) -> bool:
    is_worded = all(not word.text[0].isdigit() for word in entry.words)
    return (
        entry.role in (NAME, TEXT)
        and is_worded
        and not entry.period
        and not entry.total
        and entry.label.text[0].isupper()
    )


def _is_measure(entry: Entry) -> bool:
    return (
        entry.role == HEADER
        and entry.holds > 0
        and not entry.period
        and not entry.total
        and all(not word.text[0].isdigit() for word in entry.words)
    )


def _conjuncts(steps: Sequence) -> list[list]:
    """The tests of a program for the rest of a sentence."""
    if list(steps) == [NOTHING]:
        return []
    if steps[0] != "and":
        return [list(steps)]
    wanted, end = "T", 1
    while wanted:
        wanted, end = after(wanted, steps[end]), end + 1
    return [list(steps[1:end]), *_conjuncts(steps[end:])]


def _conjunction(tests: Sequence[list]) -> list:
    tests = [test for at, test in enumerate(tests) if test != [LACKS] or test not in tests[:at]]
    return [step for test in tests[:-1] for step in ("and", *test)] + (tests[-1] if tests else [NOTHING])
