"""An audit as one page that loads nothing. html_report.css and html_report.js are written into it."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tabverify.audit import Claim, Report
from tabverify.output.html import SIGNS, escape, table_html
from tabverify.output.text import counted
from tabverify.output.window import rows_around
from tabverify.readers import Passage

_WHOLE_TABLE = 200  # rows; of a longer table, those with evidence and their neighbours are shown


def page(report: Report) -> str:
    style, script = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".css", ".js"))
    # Should users' text ever get past `escape`, the browser would still run and fetch nothing for it.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:"
    )
    counts = report.counts
    filters = "".join(
        f'<label class="{label}"><input type="checkbox" value="{label}" checked> '
        f"{SIGNS[label]} {counts[label]:,} {label}</label>"
        for label in ("refuted", "entailed", "unknown")
    )
    title = escape(Path(report.name).name or "Audit")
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
<p><b>{title}</b> {counted(len(report.claims), "claim")}, {counted(len(report.tables), "table")}</p>
<div role="group" aria-label="Verdicts to show">{filters}</div>
<button id="theme" type="button">Light or dark</button>
</header>
<main>
{"".join(f'<p class="unread">{escape(note)}</p>' for note in report.unread)}
{chr(10).join(_prose(report))}
</main>
<aside aria-label="Evidence">
<div id="verdicts" aria-live="polite">
<p id="hint">Choose a marked claim to see its cells and its calculation.
<kbd>n</kbd> and <kbd>p</kbd> go to the next and the previous one.</p>
{chr(10).join(_verdict(number, claim) for number, claim in enumerate(report.claims))}
</div>
{chr(10).join(_tables(report))}
</aside>
<script>{script}</script>
</body>
</html>
"""


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _prose(report: Report) -> Iterator[str]:
    by_part: dict[int, list[tuple[int, Claim]]] = defaultdict(list)
    for number, claim in enumerate(report.claims):
        by_part[claim.part].append((number, claim))
    for order, part in enumerate(report.parts):
        if isinstance(part, Passage):
            name = f"h{part.level}" if part.role == "heading" else "p"
            content = "".join(_marked(report, part.text, by_part[order]))
            yield f'<{name} class="{part.role}">{content}</{name}>'
        else:
            name = escape(report.table_name(part))
            yield f'<p><button type="button" data-table="{part}">Show {name}</button></p>'


def _marked(report: Report, text: str, claims: list[tuple[int, Claim]]) -> Iterator[str]:
    done = 0
    for number, claim in claims:
        yield escape(text[done : claim.span[0]])
        done = claim.span[1]
        data = ""
        if claim.table is not None:
            origin = report.tables[claim.table].origin
            cells = (
                "{}-{}:{}".format(*origin(cell.row, cell.col), cell.role) for cell in claim.result.evidence
            )
            data = f' data-table="{claim.table}" data-cells="{" ".join(cells)}"'
        yield (
            f'<span class="claim {claim.label}" role="button" tabindex="0" aria-controls="v{number}" '
            f'data-label="{claim.label}"{data}>{escape(claim.text)}'
            f'<span class="sign" role="img" aria-label="{claim.label}">{SIGNS[claim.label]}</span></span>'
        )
    yield escape(text[done:])


def _verdict(number: int, claim: Claim) -> str:
    result = claim.result
    return (
        f'<section id="v{number}" class="verdict {claim.label}" hidden>'
        f"<p><b>{SIGNS[claim.label]} {claim.label.capitalize()}</b> <small>line {claim.line}</small></p>"
        f"<p>{'<small>Read as</small> ' * claim.reworded}{escape(result.statement)}</p>"
        f'<p class="calculation">{escape(result.explanation)}</p></section>'
    )


def _tables(report: Report) -> Iterator[str]:
    lit: dict[int | None, set[tuple[int, int]]] = defaultdict(set)
    for claim in report.claims:
        lit[claim.table].update((cell.row, cell.col) for cell in claim.result.evidence)
    for index, table in enumerate(report.tables):
        cells = {table.origin(*cell) for cell in lit[index]}
        focus = sorted({row for row, _ in cells})
        rows = rows_around(table, focus, most=_WHOLE_TABLE)
        grid = table_html(
            table,
            sorted({*rows, *focus}),
            (col for _, col in cells),
            lambda row, col, cells=cells: f' data-cell="{row}-{col}"' if (row, col) in cells else "",  # type: ignore[misc]
        )
        name = report.table_name(index)
        caption = "" if name == table.caption else escape(table.caption)
        legend = f"<small>{escape(table.legend)}</small>" if table.legend else ""
        yield (
            f'<figure id="t{index}"><figcaption><b>{escape(name)}</b> {caption}</figcaption>'
            f'<div class="grid">{grid}</div>{legend}</figure>'
        )
