"""An audit as one page that loads nothing. html_report.css and html_report.js are written into it."""

from __future__ import annotations

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from tabverify.output.findings import (
    STATUS_OF,
    STATUSES,
    Finding,
    figure_span,
    findings,
    findings_of,
    not_checked,
)
from tabverify.output.html import SIGNS
from tabverify.output.html_evidence import finding_html, tables_html
from tabverify.output.text import counted, escape
from tabverify.readers import Passage

if TYPE_CHECKING:
    from tabverify.audit import Claim, Report
    from tabverify.guard import Verdict

_GUARDED = {
    "pass": ("confirmed", "Pass: the tables confirm the answer."),
    "fail": ("refuted", "Fail: the tables refute the answer."),
    "unverified": (
        "untraced",
        "Unverified: nothing is refuted, but the tables do not confirm all of the answer.",
    ),
}


def page(report: Report, verdict: Verdict | None = None, question: str = "") -> str:
    """`verdict` and `question` are those of a guard whose answer the report is about."""
    style, script = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".css", ".js"))
    # Should users' text ever get past `escape`, the browser would still run and fetch nothing for it.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:"
    )
    found = findings(report.claims)
    title = escape(Path(report.name).name or "Audit")
    n_figures = sum(finding.figure is not None for finding in found)
    sizes = {"figure": n_figures, "claim": len(report.claims), "table": len(report.tables)}
    size = ", ".join(counted(number, noun) for noun, number in sizes.items())
    notes = [*not_checked(report), "Unmarked text was not checked."]
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title} · tabverify</title>
<style>{style}</style>
</head>
<body>
<header>
<p><b>{_badge(verdict) if verdict else ""}{title}</b> {size}</p>
<div id="counts" role="group" aria-label="Verdicts to show">{"".join(_counts(found))}</div>
<div id="tools"><button id="print" type="button">Print</button>
<button id="theme" type="button" aria-label="Light or dark" title="Light or dark">◐</button></div>
</header>
<main>
{_guarded(verdict, question) if verdict else ""}
<div id="unchecked"><b>Not checked</b><ul>{"".join(f"<li>{escape(note)}</li>" for note in notes)}</ul></div>
{chr(10).join(_body(report, list(tables_html(report, found))))}
</main>
<aside aria-label="Evidence">
<nav><button id="previous" type="button">Previous <kbd>p</kbd></button>
<button id="next" type="button">Next <kbd>n</kbd></button> <small id="position"></small></nav>
<p id="hint">Choose a marked figure or claim to see its cells and its calculation.</p>
<div id="evidence" aria-live="polite"></div>
</aside>
<script>{script}</script>
</body>
</html>
"""


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _counts(found: Sequence[Finding]) -> Iterator[str]:
    figures = Counter(finding.status for finding in found if finding.figure)
    claims = Counter(finding.status for finding in found if not finding.figure)
    for status in STATUSES:
        others = f" <small>+ {counted(claims[status], 'claim')}</small>" if claims[status] else ""
        number = f"{figures[status]:,} {status}{others}" if figures else f"{claims[status]:,} {status}"
        box = f'<input type="checkbox" value="{status}" checked>'
        yield f'<label class="{status}">{box} {SIGNS[status]} {number}</label>'


def _badge(verdict: Verdict) -> str:
    return f'<span id="status" class="{_GUARDED[verdict.status][0]}">{verdict.status.capitalize()}</span> '


def _guarded(verdict: Verdict, question: str) -> str:
    status, meaning = _GUARDED[verdict.status]
    facts = {"Question": question, "Corrected": verdict.corrected, "Feedback": verdict.feedback}
    lines = (f"<p><small>{name}</small> {escape(text)}</p>" for name, text in facts.items() if text)
    return f'<div id="guard" class="{status}"><b>{SIGNS[status]} {meaning}</b>{"".join(lines)}</div>'


def _body(report: Report, tables: list[str]) -> Iterator[str]:
    """The document in its own order, then the tables given beside it."""
    by_part: dict[int, list[Claim]] = defaultdict(list)
    for claim in report.claims:
        by_part[claim.part].append(claim)
    ids = (f"f{number}" for number in count())
    for order, part in enumerate(report.parts):
        if not isinstance(part, Passage):
            yield tables[part]
        elif by_part[order] or part.table is None:  # a caption or note is shown with its table
            yield _passage(report, part, by_part[order], ids)
    own = {part for part in report.parts if not isinstance(part, Passage)}
    yield from (table for index, table in enumerate(tables) if index not in own)


def _passage(report: Report, passage: Passage, claims: list[Claim], ids: Iterator[str]) -> str:
    pieces, sections, done = [], [], 0
    for claim in sorted(claims, key=lambda one: one.span):
        named = [(next(ids), finding) for finding in findings_of(claim)]
        pieces += [escape(passage.text[done : claim.span[0]]), _claim(report, claim, named)]
        sections += [finding_html(report, finding, id) for id, finding in named]
        done = claim.span[1]
    tag = f"h{min(max(passage.level, 1), 6)}" if passage.role == "heading" else "p"
    if passage.role == "item":
        pieces.insert(0, f'<span class="number">{escape(passage.number or "•")} </span>')
    text = "".join(pieces) + escape(passage.text[done:])
    return f'<{tag} class="{passage.role}">{text}</{tag}>{"".join(sections)}'


def _claim(report: Report, claim: Claim, named: list[tuple[str, Finding]]) -> str:
    pieces, done = [], 0
    for id, finding in named:
        figure = finding.figure
        start, end = figure_span(report.source, claim, figure, done) if figure else (len(claim.text),) * 2
        sign = f'<span class="sign" role="img" aria-label="{finding.word}">{SIGNS[finding.word]}</span>'
        pieces += [
            escape(claim.text[done:start]),
            f'<span class="mark {"figure " * bool(figure)}{finding.status}" role="button" tabindex="0" '
            f'data-status="{finding.status}" data-finding="{id}">',
            f"{escape(claim.text[start:end])}{sign}</span>",
        ]
        done = end
    kind = "claim" if named[-1][1].figure else f"claim judged {STATUS_OF[claim.label]}"
    return f'<span class="{kind}">{"".join(pieces)}{escape(claim.text[done:])}</span>'
