"""Guesses from the first rows of a text file or a sheet: where the table starts, and if it has a header.

People put titles and notes above a table. The guesses rest on two signs. Words above a column of numbers or
dates are names. And a level recurs further down its column, while a name does not.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from c45ens.datasets.parsing import dates, numerals

MAX_TITLE_ROWS = 30
MAX_HEADER_ROWS = 5
_JUDGED_ROWS = 20  # so many of a sample's last rows show which columns are numeric
_ROWS_TO_SHOW_LEVELS = 8  # with fewer, there is no telling whether a column's words recur
# A header may have this share of words that recur below it. If its last word recurs, as a class would, it is
# more likely to be data.
_RECURRING_SHARE = 0.8
_RECURRING_SHARE_WITH_LAST = 0.5


@dataclass(frozen=True)
class Record:
    """A row as it looks, to judge the layout by."""

    line: int  # where it starts, from 1
    start: int  # its offset in the file, or its index in the sheet
    fields: list[str]  # without padding

    @property
    def n_filled(self) -> int:
        return len(self.fields) - self.fields.count("")

    @property
    def is_row(self) -> bool:
        """False only for a line with neither text nor a separator."""
        return len(self.fields) > 1 or any(self.fields)

    def field(self, column: int) -> str:
        """The field in a column, or "" if the row stops short of it."""
        return self.fields[column] if column < len(self.fields) else ""


def is_numeric(field: str) -> bool:
    """Whether a field is a number or a date."""
    return numerals.is_number(field) or dates.is_date(field)


def _is_word(field: str) -> bool:
    """Whether a field could be a name or a level: it is no number, date, blank or mark for unknown."""
    return field not in numerals.UNKNOWN and not is_numeric(field)


def count_title_rows(rows: list[Record]) -> int:
    """How many rows of title or notes come before the table. `rows` are the first that are not blank."""
    # The lower half of the sample is taken to be data, and shows the shape of the table.
    lower = rows[len(rows) // 2 :]
    width = len({column for row in lower for column, field in enumerate(row.fields) if field})
    numeric = _numeric_columns(lower)
    first = _header_after_gap(rows, width, numeric)
    if first is None and numeric:
        first = _header_over_numbers(rows, width, numeric)
    if first is None:
        first = _first_dense_row(rows, width)
    return first


def _header_after_gap(rows: list[Record], width: int, numeric: list[int]) -> int | None:
    """A full row of words after a blank line, if neither it nor the row above is like anything below.

    It is for a preamble as wide as the table, such as this one of two rows:

        Exported by,Ann
        Region,North

        colour,class
        red,yes
        blue,no
        red,no
        blue,no
    """
    for at, (above, row) in enumerate(pairwise(rows[: min(MAX_TITLE_ROWS, len(rows) - 2)]), 1):
        follows_gap = row.line > above.line + 1
        if not (follows_gap and row.n_filled >= width and _has_only_words(row)):
            continue
        below = rows[at + 1 :]
        is_unlike_data = not any(_recurs(row, below)) and (numeric or _has_few_levels(row, below))
        if is_unlike_data and above.fields != row.fields and not any(_recurs(above, below)):
            return at
    return None


def _header_over_numbers(rows: list[Record], width: int, numeric: list[int]) -> int | None:
    """The first full row that has words above all the `numeric` columns.

    It is for a preamble with no gap after it, which may hold numbers of its own:

        Year,2024
        name,age,class
        Ann,31,yes
        Bob,45,no
        Eve,28,no
    """
    for at, row in enumerate(rows[:-1][:MAX_TITLE_ROWS]):
        over_numbers = [field for field in map(row.field, numeric) if field]
        if not over_numbers:
            continue
        if not all(map(_is_word, over_numbers)):
            if row.n_filled >= width > 2:
                return None  # a whole row of data, so no header is further down
            continue
        # A comment, or a row of another shape, gives way to a row of words right under it.
        is_odd = row.n_filled < width or len(row.fields) != len(rows[-1].fields) or row.fields[0][:1] == "#"
        if not _is_full(row, width) or (is_odd and _has_only_words(rows[at + 1])):
            continue
        # Further down, a row whose words recur is data with a typo in place of a number.
        if at == 0 or not any(_recurs(row, rows[at + 1 :])):
            return at
    return None


def _first_dense_row(rows: list[Record], width: int) -> int:
    """The first row that is neither a comment nor mostly empty. The last resort, which always answers.

    It is for a table of words alone, or one with no header:

        # From the survey of 2024
        Mushrooms,,
        red,tall,yes
        blue,tall,no
        red,short,yes
    """
    for at, row in enumerate(rows[:-1]):
        first = row.fields[0]
        is_comment = first.startswith(("# ", "sep=")) and len(row.fields) != len(rows[-1].fields)
        is_sparse = not _is_full(row, width) and row.n_filled <= max(1, width // 2) and not is_numeric(first)
        if not (is_comment or is_sparse):
            return at
    return len(rows) - 1


def is_header(row: Record, below: list[Record]) -> bool:
    """Whether the first row of a table holds names rather than data."""
    if any(_is_word(row.field(column)) for column in _numeric_columns(below)):
        return True
    filled = [field for field in row.fields if field]
    if len(filled) > 2 and filled == [str(number) for number in range(len(filled))]:
        return True  # pandas numbers the columns that have no names
    recurs = _recurs(row, below)
    if not any(map(is_numeric, row.fields)):
        if not recurs:
            return True
        share = _RECURRING_SHARE_WITH_LAST if recurs[-1] else _RECURRING_SHARE
        return sum(recurs) <= share * len(recurs)
    # Numbers over numbers are names, such as years, if the words beside them are not levels either.
    return bool(below) and bool(recurs) and not any(recurs) and _has_few_levels(row, below)


def count_subheader_rows(rows: list[Record], unknown: Collection[str]) -> int:
    """How many of the `rows` under the names look like more of the header, such as units or questions.

    Such a row has only words, and none of them is found further down its column:

        name,height,weight
        text,cm,kg
        Ann,170,62
        Bob,181,80
    """
    n_candidates = min(MAX_HEADER_ROWS, len(rows) // 2)
    data = rows[n_candidates:]
    count = 0
    for at, row in enumerate(rows[:n_candidates]):
        if not row.n_filled:
            continue
        words = {column: field for column, field in enumerate(row.fields) if field not in unknown}
        if any(map(is_numeric, words.values())):
            break
        # A word may well recur within the header, as "kg" does beside "kg", but not among the data.
        if any(other.field(column) == word for other in data for column, word in words.items()):
            break
        evidence_needed = 1 if count else 2  # once one such row is found, another is likelier
        if sum(_evidence_of_header(column, data) for column in words) < evidence_needed:
            break
        count = at + 1
    return count


def _evidence_of_header(column: int, data: list[Record]) -> int:
    """How odd a new word is above these rows: 2 over numbers or dates, 1 over levels that recur, else 0."""
    fields = [row.field(column) for row in data if row.field(column) not in numerals.UNKNOWN]
    counts = Counter(fields)
    if len(fields) > 1 and all(map(is_numeric, counts)):
        return 2
    n_singletons = list(counts.values()).count(1)
    if len(fields) >= _ROWS_TO_SHOW_LEVELS and len(counts) > 1 and 10 * n_singletons < len(fields):
        return 1
    return 0


def _numeric_columns(rows: list[Record]) -> list[int]:
    """The columns that hold more numbers or dates than words."""
    lead: Counter[int] = Counter()
    for row in rows[-_JUDGED_ROWS:]:
        for column, field in enumerate(row.fields):
            if field not in numerals.UNKNOWN:
                lead[column] += 1 if is_numeric(field) else -1
    return [column for column, count in lead.items() if count > 0]


def _is_full(row: Record, width: int) -> bool:
    """Whether a row could name all of `width` columns. One may go unnamed, as an index often does."""
    may_lack_one = row.fields[0] == "" or width > 2
    return row.n_filled >= (width - 1 if may_lack_one else width)


def _has_only_words(row: Record) -> bool:
    return all(_is_word(field) for field in row.fields if field)


def _recurs(row: Record, below: list[Record]) -> list[bool]:
    """For each field of the row that is not blank or numeric, whether its column has it again below."""
    others = [other for other in below if other.fields != row.fields]
    # A few copies of the whole row may be the header again, in files that were joined end to end.
    n_copies = len(below) - len(others)
    if n_copies > max(1, len(below) // 10):
        others.append(row)
    return [
        any(other.field(column) == field for other in others)
        for column, field in enumerate(row.fields)
        if field and not is_numeric(field)
    ]


def _has_few_levels(row: Record, below: list[Record]) -> bool:
    """Whether some word of the row heads a column with so few levels that one of them would have recurred."""
    for column, field in enumerate(row.fields):
        if _is_word(field):
            under = [other.fields[column] for other in below if column < len(other.fields)]
            if 2 * len(set(under)) <= len(under):
                return True
    return False
