"""Values as the levels of an attribute, or as classes."""

from collections import defaultdict

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.context import EncodingContext, UnseenLevels, as_nominal
from c45ens.datasets.labels import Label, LabelIndex, are_answers, as_labels, fold, in_order, natural, plain
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import Factorized, RawColumn
from c45ens.datasets.schema import Attribute

SLIP_SHARE = 0.25  # a letter case that is used this rarely beside the usual one is a slip
_MANY_ROWS = 10  # fewer may all be unseen by chance
_TICKS = frozenset("xX")
_ANSWER_WORDS = frozenset(("yes", "no", "true", "false", "male", "female", "ok"))


def collect_levels(context: EncodingContext, name: str, values: Factorized, *, merge: bool) -> Factorized:
    """Tidy cells, with their labels in order as the values. With `merge`, slips join the usual spelling."""
    values = values.map_values(as_labels(values.uniques))
    if not context.table.origin.as_spelt:
        values = _without_slips(context, name, values) if merge else values
        values = Factorized(values.codes, natural(values.uniques))
    if (ordered := list(in_order(values.uniques))) == values.uniques:
        return values
    position = LabelIndex(ordered).exact
    return Factorized(values.expand([position[value] for value in values.uniques], -1), ordered)


def _without_slips(context: EncodingContext, name: str, values: Factorized) -> Factorized:
    answers = are_answers(values.uniques) or (_TICKS.issuperset(values.uniques) and (values.codes < 0).any())
    alike: dict[Label, list[int]] = defaultdict(list)
    for code, value in enumerate(values.uniques):
        alike[fold(str(value), bool(answers))].append(code)
    if len(alike) == len(values.uniques):
        return values
    counts, spellings = values.counts().tolist(), values.uniques.copy()
    merged: list[Label] = []
    apart: list[Label] = []
    for meaning, codes in alike.items():
        usual, *others = sorted(codes, key=lambda code: (-counts[code], str(spellings[code])))
        for code in others:
            is_rare = counts[code] <= max(1, SLIP_SHARE * counts[usual])
            if (
                answers
                or meaning in _ANSWER_WORDS
                or is_rare
                or plain(spellings[code]) == plain(spellings[usual])
            ):
                merged.append(spellings[code])
                spellings[code] = spellings[usual]
            else:
                apart += [spellings[usual], spellings[code]]
    if merged:
        problem = f"{name!r}: merged {listed_values(merged)} with the same value in another spelling."
        context.note(problem, "To keep them apart, use ", as_nominal(name), ".")
    if apart:
        shown = listed_values(list(dict.fromkeys(apart)))
        context.note(f"{name!r}: kept {shown} apart. They are spelt nearly alike, but each is common.")
    return values.map_values(spellings)


def find_labels(index: LabelIndex, values: Factorized) -> Ints:
    """Each of the cells' values in `index`; -1 where it is not there."""
    return np.array([index.find(label) for label in as_labels(values.uniques)], dtype=np.int32)


def encode_levels(context: EncodingContext, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """A column as indices into the attribute's levels. A level that it lacks is unknown."""
    values = context.tidy(column)
    if attribute.blank is None and tuple(values.uniques) == attribute.levels:
        copy_codes(np.ascontiguousarray(values.codes), into)
        return
    if (declared := column.declared) and declared.levels and context.table.origin.declared:
        for value in values.uniques:
            if declared.index.find(value) < 0:
                problem = f"is not among its declared values, {listed_values(declared.levels)}."
                raise context.mistake(declared.name, values, value, problem, "Correct or declare it.")
    found = [attribute.index.find(label) for label in as_labels(values.uniques)]
    blank = -1 if attribute.blank is None else attribute.index.find(attribute.blank)
    if -1 in found:
        used = values.counts().tolist()  # a Categorical lists levels that no row has
        unseen = [value for value, at, n in zip(values.uniques, found, used, strict=True) if at < 0 < n]
        if unseen := [value for value in as_labels(unseen) if value not in numerals.UNKNOWN]:
            context.note(f"{column.name!r}: not seen in training, so unknown: {listed_values(unseen)}.")
            if sum(used) >= _MANY_ROWS and not any(n for at, n in zip(found, used, strict=True) if at >= 0):
                context.unseen_levels.append(UnseenLevels(column.name, unseen, attribute.levels))
        if blank >= 0:
            pairs = zip(values.uniques, found, strict=True)
            found = [blank if at < 0 and value in numerals.UNKNOWN else at for value, at in pairs]
    into[:] = np.array([np.nan if at < 0 else at for at in (*found, blank)]).take(values.codes)
