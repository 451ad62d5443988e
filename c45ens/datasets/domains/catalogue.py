"""The paper's 33 domains, which ship in data/. Listing them loads no numerical library."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from c45ens.common.errors import InputError
from c45ens.common.files import bundled
from c45ens.common.wording import suggestion

if TYPE_CHECKING:
    from c45ens.datasets.dataset import Dataset


@dataclass(frozen=True)
class Domain:
    name: str
    index: int  # its number in the paper's Table 1
    stand_in: str | None  # how it differs, if it is not the paper's data
    credit: str
    terms: str
    rows: int  # test rows included
    n_test: int  # 0 if it is cross-validated
    n_numeric: int
    n_nominal: int
    n_classes: int
    n_unknown: int  # cells


_CATALOGUE: dict[str, dict[str, Any]] = json.loads((bundled("data") / "catalogue.json").read_bytes())

DOMAINS: Mapping[str, Domain] = {
    name: Domain(**{field.name: entry[field.name] for field in fields(Domain)})
    for name, entry in _CATALOGUE.items()
}

# The UCI data that `c45ens data fetch` gets, and the stand-in that each replaces.
ORIGINALS: Mapping[str, str] = {"sick-uci": "sick", "hypo-uci": "hypo", "phoneme-uci": "phoneme"}


def is_domain(name: str) -> bool:
    return name in DOMAINS or name in ORIGINALS


def read_domain(name: str) -> "Dataset":
    """A bundled domain, or a fetched original."""
    if name in ORIGINALS:
        from c45ens.datasets.domains.originals import read_original

        return read_original(name)
    if name not in DOMAINS:
        raise InputError(f"There is no domain {name!r}. {suggestion(name, [*DOMAINS, *ORIGINALS])}")
    return _read_bundled(name)


def read_columns(name: str) -> dict[str, list[str]]:
    """A bundled domain's cells as spelt. The build sees to it that none needs quoting."""
    text = gzip.decompress((bundled("data") / f"{name}.csv.gz").read_bytes()).decode()
    header, _, body = text.rstrip("\n").partition("\n")
    names, cells = header.split(","), body.replace("\n", ",").split(",")
    return {column: cells[position :: len(names)] for position, column in enumerate(names)}


def _read_bundled(name: str) -> "Dataset":
    from c45ens.datasets.domains.table import encode_columns
    from c45ens.datasets.schema import Attribute, Schema

    entry = _CATALOGUE[name]
    attributes = tuple(
        Attribute(column, unused=entry["unused"].get(column))
        if levels == "numeric"
        else Attribute(column, "nominal", tuple(levels), entry["unused"].get(column))
        for column, levels in entry["attributes"].items()
    )
    schema = Schema(attributes, tuple(entry["classes"]), entry["target"])
    return encode_columns(read_columns(name), schema, entry["n_test"])
