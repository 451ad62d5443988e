"""UCI's own sick, hypo and phoneme, read from the files that `c45ens data fetch` cached."""

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.fetch import read_cached
from c45ens.datasets.domains.table import DomainTable, by_column, encode_columns, phoneme_table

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


def read_original(name: str) -> Dataset:
    text = b"\n".join(read_cached(name)).decode()
    table = nettalk_table(text) if name == "phoneme-uci" else thyroid_table(text)
    return encode_columns(table.columns, table.schema(), table.n_test)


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
