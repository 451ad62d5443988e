"""Tables that describe data: the bundled domains, and one data set's columns and classes."""

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import listed_values
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import DOMAINS, ORIGINALS, SPLITS, Domain
from c45ens.datasets.parsing.dates import to_timestamps
from c45ens.datasets.schema import Attribute
from c45ens.report.table import Table


def domains_table() -> Table:
    rows = [
        [
            f"{domain.name}*" if domain.stand_in else domain.name,
            f"{domain.rows:,}",
            f"{domain.n_test:,}" if domain.n_test else "",
            *(f"{n:,}" for n in (domain.n_numeric, domain.n_nominal, domain.n_classes, domain.n_unknown)),
        ]
        for domain in DOMAINS.values()
    ]
    notes = [
        "* A stand-in for the paper's data. `c45ens data show NAME` says how it differs, and whose it is.",
        *(
            f"{name} is {whole}, with its last {n:,} rows as a test set."
            for name, (whole, n) in SPLITS.items()
        ),
        f"`c45ens data fetch` adds {', '.join(ORIGINALS)}.",
    ]
    header = ["domain", "rows", "of which test", "numeric", "nominal", "classes", "unknown cells"]
    return Table("Bundled domains", header, rows, notes)


def columns_table(name: str, data: Dataset) -> Table:
    rows = [_column(a, data.X[:, at]) for at, a in enumerate(data.schema.attributes)]
    test = f" (the last {data.n_test:,} are a test set)" if data.n_test else ""
    weights = "" if data.weights is None else f" of total weight {data.weights.sum():g}"
    title = f"{name}: {len(data):,} rows{test}{weights}, {len(rows):,} attributes"
    return Table(title, ["column", "type", "unknown", "values"], rows, prose=True)


def target_table(data: Dataset, domain: Domain | None = None) -> Table:
    counts = np.bincount(data.y, minlength=data.n_classes).tolist()
    rows = [
        [str(label), f"{count:,}", f"{count / len(data):.1%}"]
        for label, count in zip(data.schema.classes, counts, strict=True)
    ]
    notes = list(filter(None, (domain.stand_in, domain.credit, domain.terms))) if domain else []
    return Table(f"Target: {data.schema.target}", ["class", "rows", "share"], rows, notes)


def _column(attribute: Attribute, values: Floats) -> list[str]:
    if not attribute.keeps_values:
        return [attribute.name, "", "", f"unused: {attribute.unused}"]
    known = values[~np.isnan(values)]
    if not len(known):
        summary = "unused: empty"
    elif known.min() == known.max():
        summary = "unused: constant"
    elif attribute.kind == "nominal":
        summary = listed_values(attribute.levels, 5)
    elif attribute.kind == "date":
        ends = to_timestamps(np.array([known.min(), known.max()]))
        summary = " to ".join(np.datetime_as_string(ends, unit="auto"))
    else:
        summary = f"{known.min():.10g} to {known.max():.10g}"
    return [attribute.name, attribute.kind, f"{len(values) - len(known):,}", summary]
