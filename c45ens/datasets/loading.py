"""The way in for data: a bundled domain by name, a data frame, or a file in any format."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.common.docstrings import field_entries, fill_docstring
from c45ens.common.errors import InputError, Message, Option, warn
from c45ens.common.names import NameIndex
from c45ens.common.options import checked
from c45ens.common.wording import suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import DOMAINS, is_domain
from c45ens.datasets.domains.raw_tables import domain_table
from c45ens.datasets.encoding.context import EncodingContext, without_markers
from c45ens.datasets.encoding.decoding import as_spelt, to_frame
from c45ens.datasets.encoding.levels import find_labels
from c45ens.datasets.encoding.roles import target_labels
from c45ens.datasets.encoding.rows import check_complete, encode_rows, find_target
from c45ens.datasets.encoding.training import add_test_rows, encode_with_target
from c45ens.datasets.formats.c45 import companion
from c45ens.datasets.formats.dispatch import read_table, suffix
from c45ens.datasets.formats.frames import to_table
from c45ens.datasets.labels import LabelIndex
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.raw import Hints, RawTable, blanks
from c45ens.datasets.schema import Schema

Source = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a file, encoded as a model's training rows were."""

    X: Floats
    labels: NDArray[np.object_] | None  # the target as spelt, None where blank; None if there is no target
    y: Ints  # indices into the model's classes; -1 where blank, unseen or absent
    notices: tuple[Message, ...]
    kept: pd.DataFrame  # the columns that were asked for, as the file spells them
    float32: tuple[str, ...] = ()  # the columns that have that type in the file

    def __len__(self) -> int:
        return len(self.X)


def load_dataset(source: Source | pd.DataFrame, options: ReadOptions = DEFAULTS) -> Dataset:
    """A string that names a bundled domain means that domain. A test set is the last `n_test` rows."""
    if isinstance(source, pd.DataFrame):
        return _with_test_file(encode_with_target(to_table(source, "the data frame"), options), options)
    if isinstance(source, str) and is_domain(source):
        return _load_domain(source, options)
    path = _existing(source)
    return _load_file(path, options.model_copy(update={"test": _test_file(path, options)}))


def read_rows(
    source: Source,
    schema: Schema,
    options: ReadOptions = DEFAULTS,
    keep: Collection[str] | None = (),
    *,
    every_row: bool = True,  # False leaves out totals and notes, as training does
) -> Rows:
    """Rows to classify: columns in any order, with or without the target. A `keep` of None keeps all."""
    options = options.model_copy(update={"unknown": [*schema.unknown, *options.unknown]})
    if isinstance(source, str) and is_domain(source):
        table = domain_table(source)[0]
    else:
        table = read_table(_existing(source), options, replace(_hints_of(schema, keep), every_row=every_row))
    if options.target is not None:
        schema = replace(schema, target=table.names[table.position(options.target)])
    X, notices = encode_rows(table, schema, options)
    target = find_target(table, schema)
    if target and target == len(table.columns) - 1 and len(short := table.short_rows):
        # A row may stop just short of the target that it is asking for.
        table = replace(table, short_rows=short[blanks(table.columns[target - 1].values)[short]])
    check_complete(table)
    labels, y = None, np.full(len(table), -1, dtype=np.int32)
    if target is not None:
        alone = without_markers(replace(table, columns=[table.columns[target]]), options.unknown)
        values = target_labels(EncodingContext(alone, options), alone.columns[0])
        labels = values.expand(np.array(values.uniques, dtype=object), None)
        y = values.expand(find_labels(LabelIndex(schema.classes), values), -1).astype(np.int32)
    kept = table.columns if keep is None else [table.columns[at] for at in table.positions(keep)]
    spelt = {column.name: as_spelt(column) for column in kept}
    for name in spelt.keys() & table.float32:  # 0.1, not 0.10000000149011612
        spelt[name] = spelt[name].astype(np.float32).astype(str).astype(np.float64)
    return Rows(X, labels, y, tuple(notices), pd.DataFrame(spelt), table.float32)


@fill_docstring(options=field_entries(ReadOptions))
def read_data(
    path: Source, target: str | None = None, **options: Any
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """Read a data file as the commands do, and return its attributes and classes.

    The layout of the file and the type of each column are inferred. Whatever was decided or left out is
    reported as a `NoticeWarning`. Every option but `target` is given by keyword, and one that takes a list
    also takes a single value.

    Parameters
    ----------
    path : str or path-like
        A CSV, TSV, ARFF, C4.5, Excel (.xlsx) or Parquet file. A text file may be gzipped.
    $options

    Returns
    -------
    X : pandas.DataFrame
        The attributes, with nominal ones as Categoricals, and without ignored columns and ids. The rows of
        a test file come last, and only if `test` names one. `X.attrs` has these keys:

        - "notices": the text of each notice.
        - "weights": each row's weight, if the rows have any.
        - "group" or "order": the codes or ranks of that option's column, which is not in X.
    y : pandas.Series
        The class of each row, as a Categorical.

    Raises
    ------
    InputError
        If the file cannot be read, or could be read in two ways. The message names the line and the fix.

    Examples
    --------
    >>> from pathlib import Path
    >>> from c45ens import read_data
    >>> lines = ["zip;balance;left", "01067;1.204,50;yes", "80331;87,20;no", "01067;?;yes"]
    >>> _ = Path("churn.csv").write_text("\\n".join(lines))
    >>> X, y = read_data("churn.csv", target="left", types={"zip": "nominal"})
    >>> X
         zip  balance
    0  01067   1204.5
    1  80331     87.2
    2  01067      NaN
    >>> y.tolist()
    ['yes', 'no', 'yes']
    """
    reading = checked(ReadOptions, {"target": target, **options})
    data = _load_file(_existing(path), reading)
    (X, y), notices = to_frame(data), list(data.notices)
    if data.weights is not None:
        X.attrs["weights"] = data.weights.tolist()  # pandas cannot compare or save an array there
        fix = "Fit with `sample_weight=X.attrs['weights']` and ", Option("weighting", data.weighting), "."
        notices.append(Message("The rows have weights.", *fix))
    if data.fold_column:
        X.attrs[data.fold_column.role] = data.fold_column.codes.tolist()
    warn(notices)
    X.attrs["notices"] = list(map(str, notices))
    return X, y


def load_domain(name: str) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """Load one of the 33 bundled domains of Dietterich (2000).

    Parameters
    ----------
    name : str
        A name that `c45ens data list` prints, such as "iris", or one that `c45ens data fetch` has
        downloaded, such as "sick-uci".

    Returns
    -------
    X : pandas.DataFrame
        The attributes, with nominal ones as Categoricals. If the domain has a test set, its rows come last.
    y : pandas.Series
        The class of each row, as a Categorical.

    Raises
    ------
    InputError
        If there is no such domain, or its files have not been fetched.

    Examples
    --------
    >>> from c45ens import load_domain
    >>> X, y = load_domain("iris")
    >>> X.shape
    (150, 4)
    >>> y.value_counts().tolist()
    [50, 50, 50]
    """
    return to_frame(_load_domain(name, DEFAULTS))


def data_files(source: Source, options: ReadOptions = DEFAULTS) -> list[Path]:
    """Every file that `load_dataset` reads for `source`, so that a command can avoid writing over one."""
    found = [options.test]
    if not (isinstance(source, str) and is_domain(source)):
        names = _names_file(path := _existing(source))
        found = [path, names, names and companion(path, ".data"), _test_file(path, options)]
    return list(dict.fromkeys(file.expanduser() for file in found if file))


def _load_file(path: Path, options: ReadOptions) -> Dataset:
    data = encode_with_target(read_table(path, options, _training_hints(options)), options)
    return _with_test_file(data, options, _names_file(path))


def _load_domain(name: str, options: ReadOptions) -> Dataset:
    table, n_test = domain_table(name)
    if n_test and options.test is not None:
        raise InputError(f"{name} has a test set of its own.", "Leave out the test file.")
    if not n_test or not options.changes_schema:
        # All is declared, so test rows decide nothing.
        return _with_test_file(replace(encode_with_target(table, options), n_test=n_test), options)
    training, test = map(table.take, np.split(np.arange(len(table)), [-n_test]))
    return add_test_rows(encode_with_target(training, options), test, options)


def _with_test_file(data: Dataset, options: ReadOptions, names: Path | None = None) -> Dataset:
    # Weights that come from no column are ARFF's, which are counts.
    are_counts = options.weighting == "auto" and options.weight is None
    data = data if options.test is None else _add_test_file(data, options.test, options, names)
    return data.weighted_as("counts" if are_counts else options.weighting)


def _add_test_file(data: Dataset, test: Path, options: ReadOptions, names: Path | None) -> Dataset:
    table: RawTable = read_table(_existing(test), options, _hints_of(data.schema), names)
    return add_test_rows(data, table, options)


def _existing(source: Source) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if path.name and (names := path.with_name(f"{path.name}.names")).exists():
        return names  # C4.5's users name a problem by its stem
    if str(source) == path.stem:
        raise InputError(
            "there is no such file or domain.", suggestion(path.name, DOMAINS), place=str(source)
        )
    raise InputError("there is no such file.", "Check the path.", place=str(source))


def _names_file(path: Path) -> Path | None:
    return companion(path, ".names") if suffix(path) in (".names", ".data", ".test") else None


def _test_file(path: Path, options: ReadOptions) -> Path | None:
    if options.test is None and suffix(path) != ".test" and _names_file(path):
        return companion(path, ".test")
    return options.test


def _meant(wanted: Collection[str], names: list[str]) -> set[str]:
    index = NameIndex(names)
    return {names[at] for name in wanted if (at := index.find(name)) is not None}


def _training_hints(options: ReadOptions) -> Hints:
    def choose(names: list[str]) -> set[str]:
        if options.target is None:
            others = _meant(options.non_target_columns, names)
            target = [name for name in names if name not in others][-1:]
        else:
            target = [options.target]
        return _meant([*target, *options.verbatim_columns], names)

    return Hints(choose)


def _hints_of(schema: Schema, keep: Collection[str] | None = ()) -> Hints:
    def choose(names: list[str]) -> set[str]:
        # Only what is known to be a number, and not spelt in a way of its own, may be read in bulk.
        numbers = [
            a.name for a in schema.attributes if a.kind == "numeric" and a.spelling != "," and not a.unit
        ]
        return set(names) - (_meant(numbers, names) - _meant(names if keep is None else keep, names))

    return Hints(choose, schema.names)
