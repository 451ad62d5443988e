"""Excel workbooks and Parquet files, whose libraries are optional extras."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from c45ens.common.errors import InputError
from c45ens.common.names import find_name
from c45ens.common.wording import suggestion
from c45ens.datasets.formats.delimited import parse_delimited
from c45ens.datasets.formats.frames import to_table
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Hints, RawTable, check_size


def read_excel(path: Path, options: ReadOptions, hints: Hints) -> RawTable:
    """A sheet goes the way of a CSV file, since people lay both out alike."""
    with _opening(path, "an Excel workbook", "excel"), warnings.catch_warnings(), path.open("rb") as file:
        import openpyxl

        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # some programs record the wrong size
        titles = [
            title
            for title, sheet in sheets.items()
            if sheet.sheet_state == "visible" and any(len(row) - row.count(None) > 1 for row in sheet.values)
        ]
        title = _pick_sheet(path, options.sheet, list(sheets), titles)
        rows = list(sheets[title].values)
    width = max(map(len, rows), default=0)
    check_size(len(rows), width, str(path))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows((*row, *[None] * (width - len(row))) for row in rows)
    dialect = options.model_copy(update={"delimiter": ",", "decimal": "."})
    return parse_delimited(text.getvalue().replace("\r", ""), f"{path}, sheet {title!r}", dialect, hints)


def _pick_sheet(path: Path, wanted: str | None, titles: list[str], with_tables: list[str]) -> str:
    if wanted is not None:
        if (position := find_name(wanted, titles)) is None:
            raise InputError(f"{path}: there is no sheet {wanted!r}. {suggestion(wanted, titles)}")
        return titles[position]
    if len(with_tables) > 1:
        raise InputError(
            f"{path}: several sheets hold tables. Pick one with --sheet: {', '.join(with_tables)}."
        )
    return (with_tables or titles)[0]


def read_parquet(path: Path) -> RawTable:
    with _opening(path, "a Parquet file", "parquet"):
        from pyarrow import parquet

        if path.is_file():  # or else a folder of parts
            metadata = parquet.read_metadata(path)
            check_size(metadata.num_rows, metadata.num_columns, str(path))
        frame: pd.DataFrame = parquet.read_table(path).to_pandas()
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return to_table(frame, str(path))


@contextmanager
def _opening(path: Path, what: str, extra: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except ImportError as error:
        raise InputError(f"{path}: to read {what}, run: pip install 'c45ens[{extra}]'") from error
    except Exception as error:  # a damaged file can raise anything in these libraries
        raise InputError(f"{path}: this cannot be read as {what} ({error}). Save it again.") from error
