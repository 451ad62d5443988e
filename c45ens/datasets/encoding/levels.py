"""Cells as the levels of an attribute, or as classes."""

from collections import defaultdict

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.wording import listed_values
from c45ens.datasets import numerals
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.cells import Reading, Strangers, as_nominal
from c45ens.datasets.labels import Label, LabelIndex, are_answers, as_labels, fold, in_order, natural, plain
from c45ens.datasets.raw import Coded, RawColumn
from c45ens.datasets.schema import Attribute

SLIP_SHARE = 0.25  # a letter case that is used this rarely beside the usual one is a slip
_MANY_CELLS = 10  # fewer may all be unseen by chance
_TICKS = frozenset("xX")
_ANSWER_WORDS = frozenset(("yes", "no", "true", "false", "male", "female", "ok"))


def collect_levels(reading: Reading, name: str, cells: Coded, *, merge: bool) -> Coded:
    """Tidy cells, with their labels in order as the values. With `merge`, slips join the usual spelling."""
    cells = cells.respell(as_labels(cells.values))
    if not reading.table.as_spelt:
        cells = _without_slips(reading, name, cells) if merge else cells
        cells = Coded(cells.codes, natural(cells.values))
    if (ordered := list(in_order(cells.values))) == cells.values:
        return cells
    position = LabelIndex(ordered).exact
    return Coded(cells.spread([position[value] for value in cells.values], -1), ordered)


def _without_slips(reading: Reading, name: str, cells: Coded) -> Coded:
    answers = are_answers(cells.values) or (_TICKS.issuperset(cells.values) and (cells.codes < 0).any())
    alike: dict[Label, list[int]] = defaultdict(list)
    for code, value in enumerate(cells.values):
        alike[fold(str(value), bool(answers))].append(code)
    if len(alike) == len(cells.values):
        return cells
    counts, values = cells.counts().tolist(), cells.values.copy()
    merged: list[Label] = []
    apart: list[Label] = []
    for meaning, codes in alike.items():
        usual, *others = sorted(codes, key=lambda code: (-counts[code], str(values[code])))
        for code in others:
            is_rare = counts[code] <= max(1, SLIP_SHARE * counts[usual])
            if answers or meaning in _ANSWER_WORDS or is_rare or plain(values[code]) == plain(values[usual]):
                merged.append(values[code])
                values[code] = values[usual]
            else:
                apart += [values[usual], values[code]]
    if merged:
        problem = f"{name!r}: merged {listed_values(merged)} with the same value in another spelling."
        reading.note(problem, "To keep them apart, use ", as_nominal(name), ".")
    if apart:
        shown = listed_values(list(dict.fromkeys(apart)))
        reading.note(f"{name!r}: kept {shown} apart. They are spelt nearly alike, but each is common.")
    return cells.respell(values)


def find_labels(index: LabelIndex, cells: Coded) -> Ints:
    """Each of the cells' values in `index`; -1 where it is not there."""
    return np.array([index.find(label) for label in as_labels(cells.values)], dtype=np.int32)


def encode_levels(reading: Reading, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """A column as indices into the attribute's levels. A level that it lacks is unknown."""
    cells = reading.tidy(column)
    if attribute.blank is None and tuple(cells.values) == attribute.levels:
        copy_codes(np.ascontiguousarray(cells.codes), into)
        return
    if (declared := column.declared) and declared.levels and reading.table.declared:
        for value in cells.values:
            if declared.index.find(value) < 0:
                problem = f"is not among its declared values, {listed_values(declared.levels)}."
                raise reading.mistake(declared.name, cells, value, problem, "Correct or declare it.")
    found = [attribute.index.find(label) for label in as_labels(cells.values)]
    blank = -1 if attribute.blank is None else attribute.index.find(attribute.blank)
    if -1 in found:
        used = cells.counts().tolist()  # a Categorical lists levels that no row has
        unseen = [value for value, at, n in zip(cells.values, found, used, strict=True) if at < 0 < n]
        if unseen := [value for value in as_labels(unseen) if value not in numerals.UNKNOWN]:
            reading.note(f"{column.name!r}: not seen in training, so unknown: {listed_values(unseen)}.")
            if sum(used) >= _MANY_CELLS and not any(n for at, n in zip(found, used, strict=True) if at >= 0):
                reading.strangers.append(Strangers(column.name, unseen, attribute.levels))
        if blank >= 0:
            pairs = zip(cells.values, found, strict=True)
            found = [blank if at < 0 and value in numerals.UNKNOWN else at for value, at in pairs]
    into[:] = np.array([np.nan if at < 0 else at for at in (*found, blank)]).take(cells.codes)
