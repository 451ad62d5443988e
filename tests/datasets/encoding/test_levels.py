"""Which spellings are one level, in training and after."""

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier, NoticeWarning
from c45ens.common.errors import InputError
from tests.datasets.files import (
    decoded,
    encode,
    known,
    load,
    new_rows,
    table,
    told,
)


def test_digit_text_is_numeric_and_cased_levels_stay_apart():
    X = pd.DataFrame({"hp": ["9", "10", "?", "100"], "gene": ["CCDD", "Ccdd", "ccdd", "ccdd"]})
    data = encode(X.replace("?", np.nan), [0, 1, 0, 1])
    assert known(data.X) == [[9, 0], [10, 1], [None, 2], [100, 2]]


def test_a_code_is_not_found_by_its_number(tmp_path):
    data = load(tmp_path, "k,c\n007,a\n3.5,b\nE11,a\nF20,b\n")
    assert known(new_rows(tmp_path, "k\n007\n0007\n3.50\n3.5\n", data).X) == [[0], [None], [None], [1]]


def test_unseen_levels_warn_and_other_codes_stop():
    X = pd.DataFrame({"size": ["small", "large"] * 6, "x": [1, 2, 3] * 4})
    tree = C45Classifier().fit(X, [0, 1] * 6)
    with pytest.warns(NoticeWarning, match="not seen in training"):
        tree.predict(X.assign(size=["S"] * 11 + ["large"]))
    with pytest.raises(InputError, match="'size' has no value that training had"):
        tree.predict(X.assign(size=["S", "L"] * 6))


def test_unseen_levels_may_fill_the_range_of_an_int8():
    tree = C45Classifier().fit(pd.DataFrame({"k": pd.Categorical([0, 1] * 6)}), ["a", "b"] * 6)
    with pytest.warns(NoticeWarning, match="not seen in training"):
        predicted = tree.predict(pd.DataFrame({"k": np.arange(128, dtype=np.int8)}))
    assert predicted[:2].tolist() == ["a", "b"]


def test_odd_names_and_levels_stay_intact(tmp_path):
    levels = ["x,y", "O'Neil", "<=50K", "é", "5%_&", "=1+1"]
    data = load(tmp_path, table(**{"a:b|c": levels * 2, "c": ["p", "q"] * 6}))
    assert decoded(data)["a:b|c"] == levels * 2


LABELS = ["a"] * 10 + ["b"] * 10


def test_numbers_with_a_common_word_are_levels(tmp_path):
    data = load(tmp_path, table(doors=["2", "3", "4", "5more"] * 5, c=LABELS))
    assert data.schema.attributes[0].levels == ("2", "3", "4", "5more")
    assert "'5more'" in told(data)[0]


def test_words_merge_across_letter_case_but_codes_do_not(tmp_path):
    data = load(tmp_path, "gene,ok,c\nAA,y,Yes\nAa,Y,yes\naa,N,YES\nAA,Y,yes\nAa,n,no\n")
    assert [len(attribute.levels) for attribute in data.schema.attributes] == [3, 2]
    assert data.schema.classes == ("no", "yes")
