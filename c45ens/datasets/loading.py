"""The way in for data: a bundled domain by name, a data frame, or a file in any format.

A reader in `formats` or `domains` gives a `RawTable`, and `encoding` makes of that a `Dataset` to train on
(`load_dataset`) or `Rows` to classify (`read_rows`).
"""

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
from c45ens.datasets.encoding.rows import encode_rows, find_target
from c45ens.datasets.encoding.training import add_test_rows, encode_with_target
from c45ens.datasets.formats.c45 import companion
from c45ens.datasets.formats.dispatch import read_table, suffix
from c45ens.datasets.formats.frames import to_table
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
    """The data to train on, followed by its test set if it has one.

    A string that names a bundled domain means that domain, even if there is a file of that name.
    """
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
    every_row: bool = True,
) -> Rows:
    """Rows to classify, whose columns may come in any order, with or without the target.

    `keep` names the columns to return as they are spelt; None keeps all. Without `every_row`, what looks like
    a total or a note is left out, as it is in training.
    """
    options = options.model_copy(update={"unknown": [*schema.unknown, *options.unknown]})
    if isinstance(source, str) and is_domain(source):
        table, _n_test = domain_table(source)
    else:
        hints = replace(_hints_of(schema, keep), every_row=every_row)
        table = read_table(_existing(source), options, hints)
    if options.target is not None:
        schema = replace(schema, target=table.names[table.position(options.target)])
    X, notices = encode_rows(table, schema, options)
    target = find_target(table, schema)
    if target and target == len(table.columns) - 1 and len(short := table.short_rows):
        # A row may lack the last field if that is the target, so it is short only if it lacks the one before.
        table = replace(table, short_rows=short[blanks(table.columns[target - 1].values)[short]])
    table.check_complete()
    labels = None
    y: Ints = np.full(len(table), -1, dtype=np.int32)
    if target is not None:
        target_only = without_markers(replace(table, columns=[table.columns[target]]), options.unknown)
        values = target_labels(EncodingContext(target_only, options), target_only.columns[0])
        labels = values.expand(np.array(values.uniques, dtype=object), None)
        y = find_labels(schema.classes, values)
    return Rows(X, labels, y, tuple(notices), kept=_kept_columns(table, keep), float32=table.float32)


def _kept_columns(table: RawTable, keep: Collection[str] | None) -> pd.DataFrame:
    kept = table.columns if keep is None else [table.columns[at] for at in table.positions(keep)]
    spelt = {column.name: as_spelt(column) for column in kept}
    for name in spelt.keys() & table.float32:  # 0.1, not 0.10000000149011612
        spelt[name] = spelt[name].astype(np.float32).astype(str).astype(np.float64)
    return pd.DataFrame(spelt)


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
        - "group" or "order": the codes or ranks of that option's column, which is not in X. An id that
          repeats with one class is the group too. Give the codes to `fit` as `groups`.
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
    read_options = checked(ReadOptions, {"target": target, **options})
    data = _load_file(_existing(path), read_options)
    X, y = to_frame(data)
    notices = list(data.notices)
    if data.weights is not None:
        X.attrs["weights"] = data.weights.tolist()  # pandas cannot compare or save an array there
        notices.append(Message("The rows have weights.", *_how_to_fit_weights(data)))
    if data.fold_column:
        X.attrs[data.fold_column.role] = data.fold_column.codes.tolist()
    warn(notices)
    X.attrs["notices"] = list(map(str, notices))
    return X, y


def _how_to_fit_weights(data: Dataset) -> tuple[str | Option, ...]:
    """The weighting is named only if an estimator would not find it: "counts" also lets rows be split."""
    fix = "Fit with `sample_weight=X.attrs['weights']`"
    if data.weighting_is_given or data.weighted_as("auto").weighting != data.weighting:
        return fix, " and ", Option("weighting", data.weighting), "."
    return fix, "."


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
        path = _existing(source)
        names = _names_file(path)
        rows = companion(path, ".data") if names else None
        found = [path, names, rows, _test_file(path, options)]
    return list(dict.fromkeys(file.expanduser() for file in found if file))


def _load_file(path: Path, options: ReadOptions) -> Dataset:
    data = encode_with_target(read_table(path, options, _training_hints(options)), options)
    return _with_test_file(data, options, _names_file(path))


def _load_domain(name: str, options: ReadOptions) -> Dataset:
    table, n_test = domain_table(name)
    options = options.model_copy(update={"units": "rows"})  # the literature has plain folds
    if n_test and options.test is not None:
        raise InputError(f"{name} has a test set of its own.", "Leave out the test file.")
    if not n_test or not options.changes_schema:
        # The domain declares its whole schema, so its test rows decide nothing and need not be held back.
        return _with_test_file(replace(encode_with_target(table, options), n_test=n_test), options)
    training, test = map(table.take, np.split(np.arange(len(table)), [-n_test]))
    return add_test_rows(encode_with_target(training, options), test, options)


def _with_test_file(data: Dataset, options: ReadOptions, names: Path | None = None) -> Dataset:
    """`data` with the rows of `options.test`, if any, and with the meaning of its weights settled.

    `names` is the C4.5 .names file that declared the training rows.
    """
    if options.test is not None:
        table = read_table(_existing(options.test), options, _hints_of(data.schema), names)
        data = add_test_rows(data, table, options)
    data = data.weighted_as(options.weighting)
    if options.weighting == "auto" and options.weight is None and data.weighting != "counts":
        return replace(data, weighting="counts")  # weights from no column are ARFF's, which train as counts
    return data


def _existing(source: Source) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if path.name and (names := path.with_name(f"{path.name}.names")).exists():
        return names  # C4.5's users name a problem by its stem
    if is_domain(str(source)):
        fix = "Give a path. The domain of that name is loaded in Python by `load_domain`."
        raise InputError("there is no such file.", fix, place=str(source))
    if str(source) == path.stem:
        raise InputError(
            "there is no such file or domain.", suggestion(path.name, DOMAINS), place=str(source)
        )
    raise InputError("there is no such file.", "Check the path.", place=str(source))


def _names_file(path: Path) -> Path | None:
    """The .names file that goes with `path`, if that is one of C4.5's three files."""
    return companion(path, ".names") if suffix(path) in (".names", ".data", ".test") else None


def _test_file(path: Path, options: ReadOptions) -> Path | None:
    """The user's test file, or else the .test file that goes with a C4.5 problem."""
    if options.test is None and suffix(path) != ".test" and _names_file(path):
        return companion(path, ".test")
    return options.test


def _meant(wanted: Collection[str], names: list[str]) -> set[str]:
    """Those of a file's `names` that a user means by `wanted`. One that means none is passed over."""
    index = NameIndex(names)
    return {names[at] for name in wanted if (at := index.find(name)) is not None}


def _training_hints(options: ReadOptions) -> Hints:
    """In training, the target and the columns that the options make labels stay as they are spelt."""

    def choose(names: list[str]) -> set[str]:
        if options.target is None:
            others = _meant(options.non_target_columns, names)
            target = [name for name in names if name not in others][-1:]
        else:
            target = [options.target]
        return _meant([*target, *options.verbatim_columns], names)

    return Hints(choose)


def _hints_of(schema: Schema, keep: Collection[str] | None = ()) -> Hints:
    """In later rows, the reader converts only the columns that were plain numbers and are not to be kept."""
    numbers = [
        attribute.name
        for attribute in schema.attributes
        if attribute.kind == "numeric" and attribute.spelling != "," and not attribute.unit
    ]

    def choose(names: list[str]) -> set[str]:
        converted = _meant(numbers, names) - _meant(names if keep is None else keep, names)
        return set(names) - converted

    return Hints(choose, schema.names)
