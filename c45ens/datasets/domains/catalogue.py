"""The paper's 33 domains, which ship in data/. Listing them loads no numerical library."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from c45ens.common.files import bundled


@dataclass(frozen=True)
class Domain:
    """What the catalogue says of a domain, without its data being read."""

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
    n_unknown: int  # values


CATALOGUE: dict[str, dict[str, Any]] = json.loads((bundled("data") / "catalogue.json").read_bytes())

DOMAINS: Mapping[str, Domain] = {
    name: Domain(**{field.name: entry[field.name] for field in fields(Domain)})
    for name, entry in CATALOGUE.items()
}

# The UCI data that `c45ens data fetch` gets, and the stand-in that each replaces.
ORIGINALS: Mapping[str, str] = {"sick-uci": "sick", "hypo-uci": "hypo", "phoneme-uci": "phoneme"}

# A bundled domain as Freund and Schapire (1996) split it: its name, and how many last rows are the test set.
SPLITS: Mapping[str, tuple[str, int]] = {"letter-split": ("letter", 4000)}

DOMAIN_NAMES = (*DOMAINS, *ORIGINALS, *SPLITS)


def is_domain(name: str) -> bool:
    return name in DOMAIN_NAMES
