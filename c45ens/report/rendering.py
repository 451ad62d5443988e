"""A table as text, Markdown, LaTeX or CSV. Whatever an entry says stays text.

rich and pandas could write two of these, but would still need our blocks and escapes, and are much slower.
"""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import product, zip_longest

from rich.cells import cell_len, chop_cells

from c45ens.common.spreadsheet import csv_lines
from c45ens.common.wording import printable
from c45ens.report.table import Strong, Table

SUFFIXES = {"text": ".txt", "markdown": ".md", "latex": ".tex", "csv": ".csv"}
WIDTH = 110  # of text that does not go to a terminal
GUTTER = "  "
NARROWEST_PROSE = 12
# What fits the page of a plain article, in points and in lines of footnote size.
LATEX_WIDTH, LATEX_GUTTER, LATEX_LINES = 338, 6, 50  # the page is 345 wide, but widths are estimates
LATEX_WIDEST = 105  # a column of names; longer ones wrap
SCRIPT_SIZE = 0.94  # the width of its letters, against footnote size


def render(table: Table, form: str, width: int = WIDTH) -> str:
    """`width` is for text: a wider table is wrapped, or continued in blocks of columns."""
    writers = {"markdown": _markdown, "latex": _latex, "csv": _csv}
    return _text(table, width) if form == "text" else writers[form](table)


def _entries(table: Table) -> list[list[str]]:
    return [[printable(entry) for entry in row] for row in (table.header, *table.rows)]


def _widths(rows: Iterable[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def _is_left(table: Table, column: int) -> bool:
    return table.prose or column < table.labels


def _pad(entry: str, width: int, left: bool) -> str:
    space = " " * (width - cell_len(entry))
    return entry + space if left else space + entry


def _layout(table: Table, widths: list[int], gutter: int, room: int) -> tuple[list[int], list[list[int]]]:
    """The columns' widths, and their blocks, each of which fits `room` with a gutter after every column.

    Prose is one block, with its widest columns cut down. Numbers continue in blocks that repeat the labels.
    """
    if table.prose:
        cap = max(widths)
        while cap > NARROWEST_PROSE and sum(min(width, cap) + gutter for width in widths) > room:
            cap -= 1
        return [min(width, cap) for width in widths], [list(range(len(widths)))]
    labels = list(range(table.labels))
    blocks = [labels.copy()]
    for column in range(table.labels, len(widths)):
        if blocks[-1] != labels and sum(widths[one] + gutter for one in (*blocks[-1], column)) > room:
            blocks.append(labels.copy())
        blocks[-1].append(column)
    return widths, blocks


def _wrap(text: str, width: int) -> list[str]:
    lines = textwrap.wrap(printable(text), max(width, 1), break_on_hyphens=False)
    if text.isascii():
        return lines
    return [part for line in lines for part in chop_cells(line, max(width, 2))]  # some letters are two wide


def _text(table: Table, width: int) -> str:
    rows = _entries(table)
    widths, blocks = _layout(table, _widths(rows), len(GUTTER), width + len(GUTTER))
    rows.insert(1, ["-" * one for one in widths])
    if table.prose:
        rows = [list(line) for row in rows for line in zip_longest(*map(_wrap, row, widths), fillvalue="")]
    parts = [[line for sentence in table.lead for line in _wrap(sentence, width)], _wrap(table.title, width)]
    for block in blocks:
        padded = ([_pad(row[at], widths[at], _is_left(table, at)) for at in block] for row in rows)
        parts.append([GUTTER.join(row).rstrip() for row in padded])
    parts.append([line for note in table.notes for line in _wrap(note, width)])
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _escape_markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", printable(text))
    # Also escape what would start a list or heading, and what GitHub would turn into a link.
    escaped = re.sub(r"^[#+-]|:(?=//)|@|(?<=www)\.", r"\\\g<0>", escaped)
    return f"**{escaped.strip()}**" if isinstance(text, Strong) else escaped


def _markdown(table: Table) -> str:
    rows = [list(map(_escape_markdown, row)) for row in (table.header, *table.rows)]
    left = [_is_left(table, column) for column in range(len(table.header))]
    rows.insert(1, [":--" if one else "--:" for one in left])
    widths = [0] * len(left) if table.prose else _widths(rows)
    body = "\n".join(f"| {' | '.join(map(_pad, row, widths, left))} |" for row in rows)
    notes = map(_escape_markdown, table.styled_notes)
    return "\n\n".join([*map(_escape_markdown, [*table.lead, Strong(table.title)]), body, *notes]) + "\n"


_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*-`"},  # else read as an argument of \\, or as a ligature
        **{mark: f"${mark}$" for mark in "<>|"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "±": r"$\pm$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "×": r"$\times$",
        "–": "--",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "κ": r"$\kappa$",
    }
)


def _escape_latex(text: str) -> str:
    # A lone hyphen needs no braces, so it is hidden from the translation as NUL, which `printable` escapes.
    escaped = re.sub(r"(?<!-)-(?!-)", "\0", printable(text)).translate(_LATEX).replace("\0", "-")
    return rf"\textbf{{{escaped}}}" if isinstance(text, Strong) else escaped


def _points(entry: str) -> int:
    """About how wide it is in Computer Modern at footnote size, erring on the wide side."""
    narrow, wide = len(re.findall(r"[ .,:;'()fijlrt-]", entry)), len(re.findall(r"[A-Zmw±%<=>+&#@]", entry))
    return math.ceil(
        (4.4 * cell_len(entry) - 1.4 * narrow + 2.8 * wide) * (1.12 if isinstance(entry, Strong) else 1)
    )


def _lines(entry: str, width: int) -> int:
    """How many lines it takes in a column of `width` points."""
    if (needed := _points(entry)) <= width:
        return 1
    return len(_wrap(entry, len(entry) * width // needed))


def _pages(table: Table, widths: Sequence[int]) -> list[list[int]]:
    """The rows, in runs that each fit a page with the notes, once their entries wrap to `widths`."""
    room = max(LATEX_LINES - sum(_lines(note, LATEX_WIDTH) for note in table.styled_notes), LATEX_LINES // 4)
    pages: list[list[int]] = [[]]
    used = 0
    for at, row in enumerate(table.rows):
        height = max(map(_lines, row, widths))
        if pages[-1] and used + height > room:
            pages.append([])
            used = 0
        pages[-1].append(at)
        used += height
    return pages


def _fits(widths: Sequence[int]) -> bool:
    return sum(widths) + LATEX_GUTTER * (len(widths) - 1) <= LATEX_WIDTH


def _heading_lines(heading: str, room: int) -> list[str]:
    """A heading that is wider than `room`, broken once at the space or hyphen that makes it narrowest."""
    ways = [
        [heading[: at.end()].rstrip(), heading[at.end() :]] for at in re.finditer(r"(?<=.)[ -](?=.)", heading)
    ]
    best = min([[heading], *ways], key=lambda lines: max(map(_points, lines)))
    return best if _points(heading) > room and max(map(_points, best)) <= LATEX_WIDEST else [heading]


def _latex_columns(table: Table) -> tuple[list[list[str]], list[int]]:
    """The lines of each heading, and the width that each column needs."""
    bodies = [max((_points(row[at]) for row in table.rows), default=0) for at in range(len(table.header))]
    headings = [[heading] for heading in table.header]
    if not (table.prose or _fits(list(map(max, bodies, map(_points, table.header))))):
        headings = list(map(_heading_lines, table.header, bodies))
    return headings, [max(body, *map(_points, lines)) for body, lines in zip(bodies, headings, strict=True)]


def _latex(table: Table) -> str:
    """Floats that need only the booktabs package: one, unless the table is too wide or long for a page."""
    headings, needed = _latex_columns(table)
    capped = needed if table.prose else [min(width, LATEX_WIDEST) for width in needed]
    small = not (table.prose or _fits(capped))
    room = int(LATEX_WIDTH / (SCRIPT_SIZE if small else 1)) + LATEX_GUTTER
    widths, blocks = _layout(table, capped, LATEX_GUTTER, room)

    def entry(text: str, column: int) -> str:
        if _points(text) <= widths[column]:
            return _escape_latex(text)
        return rf"\parbox[t]{{{widths[column]}pt}}{{\raggedright {_escape_latex(text)}\strut}}"

    def align(column: int) -> str:
        return "l" if _is_left(table, column) else "r"

    def heading(column: int) -> str:
        if len(headings[column]) == 1:
            return entry(table.header[column], column)
        first, second = map(_escape_latex, headings[column])
        return rf"\shortstack[{align(column)}]{{{first}\strut\\{second}}}"

    title = _escape_latex(re.sub(r"^Table \d+\. ", "", table.title))  # LaTeX does the numbering
    label = "-".join(re.findall(r"[a-z0-9.]+", (table.key or table.title).lower()))
    size = r"\scriptsize" if small else r"\footnotesize"
    lines: list[str] = []
    for block, page in product(blocks, _pages(table, widths)):
        header = " & ".join(map(heading, block)) + r" \\"
        rows = [" & ".join(entry(table.rows[at][column], column) for column in block) + r" \\" for at in page]
        caption = [rf"\caption{{{title}{' (continued)' if lines else ''}}}"]
        if not lines:
            caption.append(rf"\label{{tab:{label}}}")
        lines += [r"\begin{table}[htbp]", *caption]
        lines.append(rf"\smallskip\centering{size}\setlength{{\tabcolsep}}{{{LATEX_GUTTER // 2}pt}}")
        columns = "".join(map(align, block))
        lines += [rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}", r"\toprule", header, r"\midrule", *rows]
        lines += [r"\bottomrule", r"\end{tabular}\par\smallskip", r"\end{table}"]
    # The notes go in the last float, before its end.
    lines[-1:-1] = [r"\raggedright", *(_escape_latex(note) + r"\par" for note in table.styled_notes)]
    return "\n".join([*(_escape_latex(sentence) + r"\par" for sentence in table.lead), *lines]) + "\n"


def _csv(table: Table) -> str:
    if table.data is None:
        return csv_lines([table.header, *table.rows])
    return csv_lines([table.data.columns, *(map(_field, row) for row in table.data.itertuples(index=False))])


def _field(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.10g}"
    return value
