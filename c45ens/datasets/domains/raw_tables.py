"""A domain as a raw table: a bundled one, or one of UCI's originals from the files that were fetched."""

import gzip

from c45ens.common.errors import InputError
from c45ens.common.files import bundled
from c45ens.common.wording import suggestion
from c45ens.datasets.domains.catalogue import CATALOGUE, DOMAIN_NAMES, ORIGINALS, SPLITS
from c45ens.datasets.domains.text_table import DomainTable, by_column, phoneme_table, raw_table
from c45ens.datasets.raw import RawTable
from c45ens.datasets.schema import Attribute, Schema

# The columns of UCI's thyroid files, which have no header.
_HISTORY = (
    "on-thyroxine",
    "query-on-thyroxine",
    "on-antithyroid-medication",
    "sick",
    "pregnant",
    "thyroid-surgery",
    "I131-treatment",
    "query-hypothyroid",
    "query-hyperthyroid",
    "lithium",
    "goitre",
    "tumor",
    "hypopituitary",
    "psych",
)
_ASSAYS = ("TSH", "T3", "TT4", "T4U", "FTI", "TBG")
THYROID_NUMERIC = ("age", *_ASSAYS)
THYROID_ATTRIBUTES = (
    "age",
    "sex",
    *_HISTORY,
    *(name for assay in _ASSAYS for name in (f"{assay}-measured", assay)),
    "referral-source",
)


def domain_table(name: str) -> tuple[RawTable, int]:
    """The table, and how many of its last rows are a test set."""
    if name in ORIGINALS:
        from c45ens.datasets.domains.fetch import read_cached  # slow to load

        text = b"\n".join(read_cached(name)).decode()
        table = nettalk_table(text) if name == "phoneme-uci" else thyroid_table(text)
        return raw_table(table.columns, table.schema(), name), table.n_test
    if name in SPLITS:
        whole, n_test = SPLITS[name]
        return domain_table(whole)[0], n_test
    if name not in CATALOGUE:
        raise InputError(f"There is no domain {name!r}.", suggestion(name, DOMAIN_NAMES))
    entry = CATALOGUE[name]
    attributes = tuple(
        Attribute(column, unused=entry["unused"].get(column))
        if levels == "numeric"
        else Attribute(column, "nominal", tuple(levels), entry["unused"].get(column))
        for column, levels in entry["attributes"].items()
    )
    schema = Schema(attributes, tuple(entry["classes"]), entry["target"])
    return raw_table(read_columns(name), schema, name), entry["n_test"]


def read_columns(name: str) -> dict[str, list[str]]:
    """A bundled domain's values as spelt. The build sees to it that none needs quoting."""
    text = gzip.decompress((bundled("data") / f"{name}.csv.gz").read_bytes()).decode()
    header, _, body = text.rstrip("\n").partition("\n")
    names, values = header.split(","), body.replace("\n", ",").split(",")
    return {column: values[position :: len(names)] for position, column in enumerate(names)}


def thyroid_table(text: str) -> DomainTable:
    """Each line ends in `.|` and the patient's number."""
    rows = [line.partition(".|")[0].split(",") for line in text.splitlines() if line]
    return DomainTable(by_column((*THYROID_ATTRIBUTES, "class"), rows), THYROID_NUMERIC)


def nettalk_table(text: str) -> DomainTable:
    """Below ten lines of terms, each line has a word and one phoneme per letter. Some words come twice."""
    sounds: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()[10:]):
        word, phonemes, *_ = line.split()
        sounds.setdefault(word, phonemes)
    return phoneme_table(sounds)
