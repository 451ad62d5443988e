"""The way in for data: a bundled domain by name, or a file in any format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import ValidationError

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Message
from c45ens.common.names import find_name
from c45ens.common.wording import suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains import catalogue as domains
from c45ens.datasets.encoding.columns import ColumnReader
from c45ens.datasets.encoding.frames import decode, to_frame, to_table
from c45ens.datasets.encoding.matching import check_complete, encode_table, find_target, target_cells
from c45ens.datasets.encoding.training import add_test_rows, build_dataset
from c45ens.datasets.formats.c45 import companion
from c45ens.datasets.formats.files import read_table, suffix
from c45ens.datasets.labels import LabelIndex
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Coded, Hints, RawColumn, RawTable, blanks
from c45ens.datasets.schema import Attribute, Schema

__all__ = ["ReadOptions", "Rows", "data_files", "load_dataset", "load_domain", "read_data", "read_rows"]

Source = str | PathLike[str]
DEFAULTS = ReadOptions()


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a file, encoded as a model's training rows were."""

    X: Floats
    labels: NDArray[np.object_] | None  # the target as spelt, None where blank; None if there is no target
    y: Ints  # indices into the model's classes; -1 where blank, unseen or absent
    notices: tuple[Message, ...]
    _as_spelt: Callable[[], RawTable] = field(repr=False)

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The file's own columns, for printing rows back."""
        return pd.DataFrame({column.name: _spelt(column) for column in self._as_spelt().columns})


def load_dataset(name_or_path: Source | pd.DataFrame, options: ReadOptions = DEFAULTS) -> Dataset:
    """A string that names a bundled domain means that domain. A test set is the last `n_test` rows."""
    if isinstance(name_or_path, pd.DataFrame):
        data = build_dataset(to_table(name_or_path, "the data frame"), options)
        return _with_test_rows(data, options.test, options, None)
    if isinstance(name_or_path, str) and domains.is_domain(name_or_path):
        return _load_domain(name_or_path, options)
    path = _existing(name_or_path)
    data = build_dataset(read_table(path, options, _labels_in_training(options)), options)
    return _with_test_rows(data, _test_file(path, options), options, _names_file(path))


def read_rows(path: Source, schema: Schema, options: ReadOptions = DEFAULTS) -> Rows:
    """Rows to classify: columns in any order, with or without the target."""
    if isinstance(path, str) and domains.is_domain(path):
        table = _domain_table(domains.read_domain(path))
        return _rows(table, schema, options, lambda: table)
    file = _existing(path)
    if not file.is_file():  # a pipe can be read only once
        table = read_table(file, options, Hints(names=schema.names))
        return _rows(table, schema, options, lambda: table)
    table = read_table(file, options, _labels_of(schema))
    return _rows(table, schema, options, lambda: read_table(file, options, Hints(names=schema.names)))


def read_data(
    path: Source, target: str | None = None, **options: Any
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """A file's attributes and classes, with nominal columns as Categoricals.

    The other options are those of `ReadOptions`. Rows of a test file are added only if `test` names one.
    """
    for name in options:
        if name not in ReadOptions.model_fields:
            raise InputError(f"There is no option {name!r}. {suggestion(name, ReadOptions.model_fields)}")
    try:
        checked = ReadOptions(target=target, **options)
    except ValidationError as error:
        raise InputError("; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors())) from error
    file = _existing(path)
    data = build_dataset(read_table(file, checked, _labels_in_training(checked)), checked)
    data = _with_test_rows(data, checked.test, checked, _names_file(file))
    X, y = to_frame(data)
    X.attrs["notices"] = list(map(str, data.notices))
    return X, y


def load_domain(name: str) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """A bundled domain's attributes and classes. If it has a test set, those rows come last."""
    if not domains.is_domain(name):
        raise InputError(f"There is no domain {name!r}. {suggestion(name, domains.DOMAINS)}")
    return to_frame(domains.read_domain(name))


def data_files(path: Path, options: ReadOptions = DEFAULTS) -> list[Path]:
    """Every file that `load_dataset` reads for `path`, so that a command can avoid writing over one."""
    names = _names_file(path)
    found = [path, names, names and companion(path, ".data"), _test_file(path, options)]
    return list(dict.fromkeys(filter(None, found)))


def _existing(source: Source) -> Path:
    path = Path(source).expanduser()
    if not path.exists() and path.name and (names := path.with_name(f"{path.name}.names")).exists():
        return names  # C4.5's users name a problem by its stem
    if not path.exists():
        hint = suggestion(path.name, domains.DOMAINS) if str(source) == path.stem else "Check the path."
        raise InputError(
            f"{source}: there is no such file{' or domain' * (str(source) == path.stem)}. {hint}"
        )
    return path


def _names_file(path: Path) -> Path | None:
    return companion(path, ".names") if suffix(path) in (".names", ".data", ".test") else None


def _test_file(path: Path, options: ReadOptions) -> Path | None:
    if options.test is None and suffix(path) != ".test" and _names_file(path):
        return companion(path, ".test")
    return options.test


def _with_test_rows(data: Dataset, test: Path | None, options: ReadOptions, names: Path | None) -> Dataset:
    if test is None:
        return data
    return add_test_rows(data, read_table(_existing(test), options, _labels_of(data.schema), names), options)


def _labels_in_training(options: ReadOptions) -> Hints:
    def choose(names: list[str]) -> set[str]:
        def named(wanted: list[str]) -> list[str]:
            return [names[at] for name in wanted if (at := find_name(name, names)) is not None]

        ignored = named(options.ignore)
        last = [name for name in names if name not in ignored][-1:]
        target = last if options.target is None else named([options.target])
        return {*target, *named([name for name, kind in options.types.items() if kind != "numeric"])}

    return Hints(choose)


def _labels_of(schema: Schema) -> Hints:
    def choose(names: list[str]) -> set[str]:
        # Only what is known to be a number, and not spelt in a way of its own, may be read in bulk.
        numbers = {a.name for a in schema.attributes if a.kind == "numeric" and a.spelling != ","}
        return set(names) - numbers

    return Hints(choose, schema.names)


def _rows(table: RawTable, schema: Schema, options: ReadOptions, as_spelt: Callable[[], RawTable]) -> Rows:
    if options.target is not None:
        schema = replace(schema, target=table.names[table.position(options.target)])
    reader = ColumnReader(table, options.decimal, options.dates)
    X = encode_table(reader, schema)
    target = find_target(table, schema)
    if target and target == len(table.columns) - 1 and len(short := table.short_rows):
        # A row may stop just short of the target that it is asking for.
        table = replace(table, short_rows=short[blanks(table.columns[target - 1].cells)[short]])
    check_complete(table)
    labels, y = None, np.full(len(table), -1, dtype=np.int32)
    if target is not None:
        cells = target_cells(reader, table.columns[target])
        classes = LabelIndex(schema.classes)
        labels = cells.spread(np.array(cells.values, dtype=object), None)
        y = cells.spread([classes.find(value) for value in cells.values], -1).astype(np.int32)
    return Rows(X, labels, y, (*table.notices, *map(Message, reader.notices)), as_spelt)


def _spelt(column: RawColumn) -> Any:
    if isinstance(column.cells, Coded):
        return pd.Series(column.cells.spread(np.array(column.cells.values, dtype=object), None), dtype=object)
    return decode(column.declared or Attribute(column.name), column.cells)


def _load_domain(name: str, options: ReadOptions) -> Dataset:
    data = domains.read_domain(name)
    if options.test is not None and data.n_test:
        raise InputError(f"{name} has a test set of its own. Leave out the test file.")
    if options.target is not None or options.types or options.ignore:
        table, split = replace(_domain_table(data), source=name), len(data) - data.n_test
        data = build_dataset(table.take(np.arange(split)), options)
        if split < len(table):
            data = add_test_rows(data, table.take(np.arange(split, len(table))), options)
    return _with_test_rows(data, options.test, options, None)


def _domain_table(data: Dataset) -> RawTable:
    X, y = to_frame(data)
    return replace(to_table(pd.concat([X, y], axis=1), "the domain"), declared=True)
