"""Values become the levels of a nominal attribute, or classes: collected in training, and looked up after."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.context import EncodingContext, UnseenLevels, as_nominal
from c45ens.datasets.parsing import numerals
from c45ens.datasets.parsing.labels import (
    BLANK_LEVEL,
    Label,
    LabelIndex,
    are_answers,
    as_integers_if_whole,
    as_labels,
    fold_case,
    in_order,
    plain_spelling,
)
from c45ens.datasets.raw import Factorized, RawColumn
from c45ens.datasets.schema import Attribute

RARE_SPELLING_SHARE = 0.25  # a spelling that is used this rarely beside the usual one is a typo
_MANY_ROWS = 10  # fewer may all have unseen levels by chance
_TICKS = frozenset("xX")
_ANSWER_WORDS = frozenset(("yes", "no", "true", "false", "male", "female", "ok"))  # the same in any case


def collect_levels(
    context: EncodingContext, name: str, values: Factorized, *, merge_typos: bool
) -> Factorized:
    """Tidy values, factorized again so that their `uniques` are the column's levels, in order."""
    values = values.map_values(as_labels(values.uniques))
    if not context.table.origin.as_spelt:
        if merge_typos:
            values = _merge_typos(context, name, values)
        values = Factorized(values.codes, as_integers_if_whole(values.uniques))
    levels = list(in_order(values.uniques))
    if levels == values.uniques:
        return values
    position = LabelIndex(levels).exact
    return Factorized(values.expand([position[value] for value in values.uniques], -1), levels)


def _merge_typos(context: EncodingContext, name: str, values: Factorized) -> Factorized:
    """Give the usual spelling to values that differ from it only by accident, such as "YES" among "Yes"."""
    is_tick_box = _TICKS.issuperset(values.uniques) and bool((values.codes < 0).any())
    ignores_case = are_answers(values.uniques) or is_tick_box
    codes_by_meaning: dict[Label, list[int]] = defaultdict(list)
    for code, value in enumerate(values.uniques):
        codes_by_meaning[fold_case(str(value), ignores_case)].append(code)
    if len(codes_by_meaning) == len(values.uniques):
        return values

    counts, spellings = values.counts().tolist(), values.uniques.copy()
    merged: list[Label] = []
    kept_apart: list[Label] = []
    for meaning, codes in codes_by_meaning.items():
        usual, *others = sorted(codes, key=lambda code: (-counts[code], str(spellings[code])))
        for code in others:
            is_rare = counts[code] <= max(1, RARE_SPELLING_SHARE * counts[usual])
            has_same_case = plain_spelling(spellings[code]) == plain_spelling(spellings[usual])
            if ignores_case or meaning in _ANSWER_WORDS or is_rare or has_same_case:
                merged.append(spellings[code])
                spellings[code] = spellings[usual]
            else:
                kept_apart += [spellings[usual], spellings[code]]
    if merged:
        problem = f"{name!r}: merged {listed_values(merged)} with the same value in another spelling."
        context.note(problem, "To keep them apart, use ", as_nominal(name), ".")
    if kept_apart:
        shown = listed_values(list(dict.fromkeys(kept_apart)))
        context.note(f"{name!r}: kept {shown} apart. They are spelt nearly alike, but each is common.")
    return values.map_values(spellings)


def with_blank_level(attribute: Attribute, encoded: Floats) -> Attribute:
    """A nominal attribute whose unknown values are a level. Its column of X is changed to match."""
    levels = tuple(dict.fromkeys((*attribute.levels, BLANK_LEVEL)))
    encoded[np.isnan(encoded)] = levels.index(BLANK_LEVEL)
    return replace(attribute, levels=levels, blank=BLANK_LEVEL)


def find_labels(labels: tuple[Label, ...], values: Factorized) -> Ints:
    """Each row's position among `labels`; -1 where its value is blank or is not among them."""
    index = LabelIndex(labels)
    positions = np.array([index.find(label) for label in as_labels(values.uniques)], dtype=np.int32)
    return values.expand(positions, -1).astype(np.int32)


def encode_levels(context: EncodingContext, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """Write a column as indices into the attribute's levels. A level that it lacks is unknown."""
    values = context.tidy(column)
    if attribute.blank is None and tuple(values.uniques) == attribute.levels:  # as with most Categoricals
        copy_codes(np.ascontiguousarray(values.codes), into)
        return
    if column.declared and column.declared.levels and context.table.origin.declared:
        _check_declared(context, column.declared, values)
    positions = [attribute.index.find(label) for label in as_labels(values.uniques)]
    blank = -1 if attribute.blank is None else attribute.index.find(attribute.blank)
    if -1 in positions:
        _note_unseen(context, column.name, attribute, values, positions)
        if blank >= 0:  # words such as "NA" join the level of the blanks
            pairs = zip(values.uniques, positions, strict=True)
            positions = [blank if at < 0 and value in numerals.UNKNOWN else at for value, at in pairs]
    # A blank's code is -1, which takes the last entry.
    into[:] = np.array([np.nan if at < 0 else at for at in (*positions, blank)]).take(values.codes)


def _check_declared(context: EncodingContext, declared: Attribute, values: Factorized) -> None:
    """Refuse a value that its own file does not declare."""
    for value in values.uniques:
        if declared.index.find(value) < 0:
            problem = f"is not among its declared values, {listed_values(declared.levels)}."
            raise context.mistake(declared.name, values, value, problem, "Correct or declare it.")


def _note_unseen(
    context: EncodingContext, name: str, attribute: Attribute, values: Factorized, positions: list[int]
) -> None:
    """Name the values that training did not have: those whose entry in `positions` is -1."""
    unseen = []
    n_seen_rows = 0
    counts = values.counts().tolist()
    for value, position, count in zip(values.uniques, positions, counts, strict=True):
        if position >= 0:
            n_seen_rows += count
        elif count:  # a Categorical lists levels that no row has
            unseen.append(value)
    unseen = [label for label in as_labels(unseen) if label not in numerals.UNKNOWN]
    if not unseen:
        return
    context.note(f"{name!r}: not seen in training, so unknown: {listed_values(unseen)}.")
    if n_seen_rows == 0 and sum(counts) >= _MANY_ROWS:
        context.unseen_levels.append(UnseenLevels(name, found=unseen, trained=attribute.levels))
