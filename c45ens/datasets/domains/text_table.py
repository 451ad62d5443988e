"""A domain as columns of text, the form in which the paper's data is built, shipped and fetched."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from c45ens.datasets.raw import DOMAIN, Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Schema

UNKNOWN = "?"
Columns = Mapping[str, Sequence[str]]  # by name, the class last

# In the phoneme domain, a row is a window of letters, and its class is the sound of the middle one.
WINDOW = ("left-3", "left-2", "left-1", "letter", "right-1", "right-2", "right-3")
BLANK = "_"  # beyond the ends of a word
WORDS_PER_SET = 1000


@dataclass(frozen=True)
class DomainTable:
    """Columns of text, the names of those that are numeric, and how many last rows are a test set."""

    columns: Columns
    numeric: Collection[str] = ()
    n_test: int = 0

    def schema(self) -> Schema:
        """Declares the values and classes that occur, in sorted order."""
        *names, target = self.columns
        attributes = []
        for name in names:
            values = tuple(sorted(set(self.columns[name]) - {UNKNOWN}))
            unused = {0: "empty", 1: "constant"}.get(len(values))
            if name in self.numeric:
                attributes.append(Attribute(name, "numeric", unused=unused))
            else:
                attributes.append(Attribute(name, "nominal", values, unused))
        return Schema(tuple(attributes), tuple(sorted(set(self.columns[target]))), target)


def by_column(names: Iterable[str], rows: Iterable[Sequence[str]]) -> dict[str, Sequence[str]]:
    """Rows as columns, by name."""
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def raw_table(columns: Columns, schema: Schema, source: str) -> RawTable:
    """The columns as a file that declares `schema` would give them."""
    found = []
    for attribute in (*schema.attributes, Attribute(schema.target, "nominal", schema.classes)):
        factorized = Factorized.of(np.array(columns[attribute.name], dtype=object))
        factorized = factorized.map_values(
            [None if value == UNKNOWN else value for value in factorized.uniques]
        )
        values = (
            factorized
            if attribute.kind == "nominal"
            else factorized.expand(list(map(float, factorized.uniques)))
        )
        found.append(RawColumn(attribute.name, values, attribute, tidy=True))
    return RawTable(source, found, DOMAIN)


def phoneme_table(sounds: Mapping[str, Sequence[str]], seed: int = 0) -> DomainTable:
    """NETtalk's task on a draw of training and test words. `sounds` has one sound for each letter.

    As in NETtalk, there is one 0/1 input for each letter at each position of the window.
    """
    # Ordering by a hash is a shuffle that no library's release can change.
    words = sorted(sounds, key=lambda word: hashlib.sha256(f"{seed}:{word}".encode()).digest())
    training, test = words[:WORDS_PER_SET], words[WORDS_PER_SET : 2 * WORDS_PER_SET]
    margin = BLANK * (len(WINDOW) // 2)
    rows = [
        (*f"{margin}{word}{margin}"[start : start + len(WINDOW)], sound)
        for word in training + test
        for start, sound in enumerate(sounds[word])
    ]
    windows = by_column((*WINDOW, "phoneme"), rows)
    inputs = {
        f"{position}={letter}": ["1" if found == letter else "0" for found in windows[position]]
        for position in WINDOW
        for letter in sorted(set(windows[position]))
    }
    return DomainTable({**inputs, "phoneme": windows["phoneme"]}, inputs.keys(), sum(map(len, test)))
