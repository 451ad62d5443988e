"""Compares the domains, as c45ens loads them, with UCI's files. It shares no code with the recipes."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.schema import Attribute

Value = float | str | None  # None is unknown
Rows = list[list[str]]


@dataclass(frozen=True)
class Finding:
    ok: bool
    detail: str


def _unchanged(rows: Rows, _: Path) -> Rows:
    return rows


def _bases(rows: Rows, _: Path) -> Rows:
    return [[*sequence, label] for sequence, label in rows]


def _four_digits(rows: Rows, _: Path) -> Rows:
    return [[f"{float(value):.3e}" for value in row[:-1]] + row[-1:] for row in rows]


def _unknown_is_a_value(rows: Rows, _: Path) -> Rows:
    return [[value.replace("?", "-") for value in row] for row in rows]


def _files_as_numbers(rows: Rows, _: Path) -> Rows:
    digits = str.maketrans("abcdefgh", "12345678")
    return [[value.translate(digits) for value in row[:-1]] + row[-1:] for row in rows]


def _any_disease(rows: Rows, _: Path) -> Rows:
    return [[*row[:-1], str(row[-1] != "0")] for row in rows]


def _declared_positions(rows: Rows, folder: Path) -> Rows:
    names = (folder / "breast-cancer" / "breast-cancer.names").read_text()
    section = names.partition("7. Attribute Information:")[2].partition("8. Missing")[0]
    _classes, *declared = re.split(r"\d+\. [\w-]+:", section)[1:]
    orders = [re.findall(r"[\w-]+", values) for values in declared]

    def position(value: str, order: list[str]) -> str:
        return value if value == "?" else str(order.index(value.replace("_", "-")) + 1)

    return [[*map(position, row, orders), row[-1]] for row in rows]


@dataclass(frozen=True)
class Layout:
    """Where UCI keeps a domain. Columns count from 1."""

    files: str  # a folder, then its files
    label: int | None = None  # the class column, if not the last
    drop: tuple[int, ...] = ()
    recode: Callable[[Rows, Path], Rows] = _unchanged
    reordered: bool = False  # our rows are in another order

    def read(self, folder: Path) -> tuple[Rows, int]:
        """The rows with the class last, and how many of them come from the last file."""
        subfolder, *files = self.files.split()
        parts = [(folder / subfolder / file).read_text().strip().splitlines() for file in files]
        rows = [_fields(line) for part in parts for line in part]
        label = self.label or len(rows[0])
        kept = [column for column in range(1, len(rows[0]) + 1) if column not in (label, *self.drop)]
        rows = [[row[column - 1] for column in (*kept, label)] for row in rows]
        return self.recode(rows, folder), len(parts[-1])


def _fields(line: str) -> list[str]:
    return [value.strip() for value in line.partition(".|")[0].split("," if "," in line else None)]


LAYOUTS = {
    "sonar": Layout("undocumented/connectionist-bench/sonar sonar.all-data"),
    "letter": Layout("letter-recognition letter-recognition.data", label=1),
    "splice": Layout(
        "molecular-biology/splice-junction-gene-sequences splice.data", 1, (2,), _bases, reordered=True
    ),
    "segment": Layout("statlog/segment segment.dat", recode=_four_digits, reordered=True),
    "glass": Layout("glass glass.data", drop=(1,)),
    "soybean": Layout("soybean soybean-large.data", label=1),
    "autos": Layout("autos imports-85.data", label=3),
    "satimage": Layout("statlog/satimage sat.trn sat.tst"),
    "annealing": Layout("annealing anneal.data anneal.test", recode=_unknown_is_a_value),
    "krk": Layout("chess/king-rook-vs-king krkopt.data", recode=_files_as_numbers),
    "heart-v": Layout("heart-disease processed.va.data", recode=_any_disease),
    "heart-c": Layout("heart-disease processed.cleveland.data", recode=_any_disease),
    "breast-y": Layout("breast-cancer breast-cancer.data", label=1, recode=_declared_positions),
    "voting": Layout("voting-records house-votes-84.data", label=1, drop=(5,)),
    "vehicle": Layout(f"statlog/vehicle {' '.join(f'xa{part}.dat' for part in 'abcdefghi')}"),
    "lymph": Layout("lymphography lymphography.data", label=1),
    "breast-w": Layout("breast-cancer-wisconsin breast-cancer-wisconsin.data", drop=(1,)),
    "credit-g": Layout("statlog/german german.data"),
    "primary": Layout("primary-tumor primary-tumor.data", label=1),
    "shuttle": Layout("statlog/shuttle shuttle.trn shuttle.tst"),
    "heart-s": Layout("heart-disease processed.switzerland.data", recode=_any_disease),
    "iris": Layout("iris iris.data"),
    "sick": Layout("thyroid-disease sick.data sick.test"),
    "hepatitis": Layout("hepatitis hepatitis.data", label=1),
    "credit-a": Layout("credit-screening crx.data"),
    "waveform": Layout("waveform waveform.data"),
    "horse-colic": Layout("horse-colic horse-colic.data horse-colic.test", 24, (3, 25, 26, 27, 28)),
    "heart-h": Layout("heart-disease processed.hungarian.data", recode=_any_disease),
    "labor": Layout("labor-negotiations/C4.5 labor-neg.data labor-neg.test"),
    "krkp": Layout("chess/king-rook-vs-king-pawn kr-vs-kp.data"),
    "audiology": Layout("audiology audiology.standardized.data audiology.standardized.test", drop=(70,)),
    "hypo": Layout("thyroid-disease allhypo.data allhypo.test"),
}
SHARED_THYROID_ROWS = 3759


def _decode(attribute: Attribute, encoded: float) -> Value:
    if math.isnan(encoded):
        return None
    return str(attribute.levels[int(encoded)]) if attribute.levels else encoded


def _parse(kind: str, field: str) -> Value:
    if field == "?":
        return None
    return float(field) if kind == "numeric" else field


def _our_columns(data: Dataset) -> list[list[Value]]:
    columns = [
        [_decode(attribute, encoded) for encoded in column.tolist()]
        for attribute, column in zip(data.schema.attributes, data.X.T, strict=True)
    ]
    return [*columns, [str(data.schema.classes[label]) for label in data.y.tolist()]]


def _their_columns(rows: Rows, data: Dataset) -> list[list[Value]]:
    kinds = [*(attribute.kind for attribute in data.schema.attributes), "nominal"]
    return [
        [_parse(kind, field) for field in column]
        for kind, column in zip(kinds, zip(*rows, strict=True), strict=True)
    ]


def _sort_rows(columns: list[list[Value]]) -> list[list[Value]]:
    return [list(column) for column in zip(*sorted(zip(*columns, strict=True)), strict=True)]


def _is_renaming(ours: list[Value], theirs: list[Value]) -> bool:
    """Whether two nominal columns differ only in how each value is spelt."""
    pairs = set(zip(ours, theirs, strict=True))
    alike = all(pair == (None, None) or all(isinstance(value, str) for value in pair) for pair in pairs)
    return alike and len(pairs) == len(set(ours)) == len(set(theirs))


def compare_values(data: Dataset, rows: Rows, *, reordered: bool = False) -> Finding:
    if (shape := (len(rows), len(rows[0]) - 1)) != data.X.shape:
        return Finding(False, f"{data.X.shape} rows and attributes, but UCI has {shape}")
    ours, theirs = _our_columns(data), _their_columns(rows, data)
    if reordered:
        ours, theirs = _sort_rows(ours), _sort_rows(theirs)
    names = [*(attribute.name for attribute in data.schema.attributes), data.schema.target]
    unequal = {name: (a, b) for name, a, b in zip(names, ours, theirs, strict=True) if a != b}
    if wrong := [name for name, pair in unequal.items() if not _is_renaming(*pair)]:
        return Finding(False, f"in {', '.join(wrong)}")
    renamed = f"; values renamed one to one in {len(unequal)} of {len(names)} columns" if unequal else ""
    order = "; rows in another order" if reordered else ""
    return Finding(True, f"all {len(rows) * len(names):,} cells agree{renamed}{order}")


def _count_shared_rows(data: Dataset, rows: Rows) -> Finding:
    ours = Counter(zip(*_our_columns(data), strict=True))
    shared = (ours & Counter(zip(*_their_columns(rows, data), strict=True))).total()
    detail = f"stand-in: has {shared:,} of UCI's {len(rows):,} rows, and {len(data) - shared} others"
    return Finding(shared == SHARED_THYROID_ROWS, detail)


def _compare_means(data: Dataset, rows: Rows) -> Finding:
    """Two samples of one distribution: no class's mean of an attribute may be far from UCI's."""
    table = np.array(rows, dtype=float)
    gaps = []
    for label in range(data.n_classes):
        ours, theirs = data.X[data.y == label], table[table[:, -1] == label, :-1]
        error = np.sqrt(ours.var(axis=0) / len(ours) + theirs.var(axis=0) / len(theirs))
        gaps.append(np.max(np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) / error))
    detail = f"stand-in: each class's means are within {max(gaps):.1f} standard errors of UCI's"
    return Finding(bool(max(gaps) < 4), detail)


def check_domain(name: str, folder: Path) -> Finding:
    data, layout = load_dataset(name), LAYOUTS[name]
    try:
        rows, n_last = layout.read(folder)
    except OSError as error:
        return Finding(False, f"{error.filename}: {error.strerror}")
    if name in ("sick", "hypo"):
        return _count_shared_rows(data, rows)
    if name == "waveform":
        return _compare_means(data, rows)
    if data.n_test and data.n_test != n_last:
        return Finding(False, f"{data.n_test} test rows, but UCI has {n_last}")
    return compare_values(data, rows, reordered=layout.reordered)


def check_domains(folder: Path) -> dict[str, Finding]:
    """Every domain but phoneme, which comes from another dictionary than UCI's."""
    return {name: check_domain(name, folder) for name in DOMAINS if name != "phoneme"}
