import csv
import gzip
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest

from c45ens import load_domain
from c45ens.common.errors import InputError
from c45ens.common.files import bundled
from c45ens.datasets.domains.catalogue import DOMAINS, is_domain
from c45ens.datasets.domains.text_table import DomainTable, phoneme_table, raw_table
from c45ens.datasets.encoding.training import encode_with_target
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import DEFAULTS
from tests.datasets.domains.phoneme_words import words_of

# Rows, test rows, numeric and nominal attributes, classes and unknown values, in Table 1's order.
# But for the stand-ins, these are the counts of UCI's files after the paper's recoding.
SHAPES = {
    "sonar": (208, 0, 60, 0, 2, 0),
    "letter": (20000, 0, 16, 0, 26, 0),
    "splice": (3190, 0, 0, 60, 3, 0),
    "segment": (2310, 0, 19, 0, 7, 0),
    "glass": (214, 0, 9, 0, 6, 0),
    "soybean": (307, 0, 0, 35, 19, 712),
    "autos": (205, 0, 15, 10, 22, 59),
    "satimage": (6435, 2000, 36, 0, 6, 0),
    "annealing": (898, 0, 6, 32, 5, 0),
    "krk": (28056, 0, 6, 0, 18, 0),
    "heart-v": (200, 0, 6, 7, 2, 698),
    "heart-c": (303, 0, 6, 7, 2, 6),
    "breast-y": (286, 0, 9, 0, 2, 9),
    "phoneme": (15604, 7872, 188, 0, 48, 0),
    "voting": (435, 0, 0, 15, 2, 381),
    "vehicle": (846, 0, 18, 0, 4, 0),
    "lymph": (148, 0, 3, 15, 4, 0),
    "breast-w": (699, 0, 9, 0, 2, 16),
    "credit-g": (1000, 0, 7, 13, 2, 0),
    "primary": (339, 0, 0, 17, 21, 225),
    "shuttle": (58000, 14500, 9, 0, 7, 0),
    "heart-s": (123, 0, 6, 7, 2, 273),
    "iris": (150, 0, 4, 0, 3, 0),
    "sick": (3808, 0, 7, 22, 2, 6100),
    "hepatitis": (155, 0, 6, 13, 2, 167),
    "credit-a": (690, 0, 6, 9, 2, 67),
    "waveform": (5000, 0, 21, 0, 3, 0),
    "horse-colic": (368, 0, 7, 15, 2, 1927),
    "heart-h": (294, 0, 6, 7, 2, 782),
    "labor": (57, 0, 8, 8, 2, 326),
    "krkp": (3196, 0, 0, 36, 2, 0),
    "audiology": (226, 0, 0, 69, 24, 317),
    "hypo": (3808, 0, 7, 22, 4, 6100),
}

domain = cache(load_dataset)


def test_the_domains_are_numbered_as_in_table_1():
    assert [(each.index, each.name) for each in DOMAINS.values()] == list(enumerate(SHAPES, 1))


@pytest.mark.parametrize("name", SHAPES)
def test_shape(name):
    data, listed = domain(name), DOMAINS[name]
    kinds = Counter(attribute.kind for attribute in data.schema.attributes)
    counts = (kinds["numeric"], kinds["nominal"], data.n_classes, np.isnan(data.X).sum())
    assert (len(data), data.n_test, *counts) == SHAPES[name]
    listed_counts = (listed.n_numeric, listed.n_nominal, listed.n_classes, listed.n_unknown)
    assert (listed.rows, listed.n_test, *listed_counts) == SHAPES[name]


@pytest.mark.parametrize("name", SHAPES)
def test_what_is_declared_occurs_and_only_constant_columns_are_unused(name):
    data = domain(name)
    assert np.unique(data.y).tolist() == list(range(data.n_classes))
    for attribute, column in zip(data.schema.attributes, data.X.T, strict=True):
        values = np.unique(column[~np.isnan(column)]).tolist()
        assert (attribute.unused is not None) == (len(values) < 2)
        if attribute.kind == "nominal":
            assert values == list(range(len(attribute.levels)))


def test_a_file_is_ordinary_csv():
    data = domain("autos")
    with gzip.open(bundled("data") / "autos.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    assert [row["class"] for row in rows] == [data.schema.classes[label] for label in data.y]
    for attribute, column in zip(data.schema.attributes, data.X.T, strict=True):
        value = attribute.levels.index if attribute.levels else float
        values = [np.nan if row[attribute.name] == "?" else value(row[attribute.name]) for row in rows]
        np.testing.assert_array_equal(column, values)


@pytest.mark.parametrize(
    ("name", "label", "count"),
    [
        ("sick", "sick", 231),
        ("hypo", "primary hypothyroid", 94),
        ("hypo", "compensated hypothyroid", 194),
        ("heart-s", "healthy", 8),
        ("horse-colic", "surgical", 232),
        ("hepatitis", "die", 32),
        ("glass", "headlamp", 29),
        ("autos", "toyota", 32),
    ],
)
def test_class_counts(name, label, count):
    data = domain(name)
    assert (data.y == data.schema.classes.index(label)).sum() == count


def test_segment_has_four_significant_digits():
    assert all(value == float(f"{value:.3e}") for value in np.unique(domain("segment").X))


def test_voting_lacks_the_vote_that_gives_the_party_away():
    assert "physician-fee-freeze" not in [attribute.name for attribute in domain("voting").schema.attributes]


def test_waveform_follows_breiman():
    data = domain("waveform")
    wave = np.array([0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1, *[0] * 9])
    early, middle, late = wave, np.roll(wave, 4), np.roll(wave, 8)
    for label, (one, other) in enumerate([(early, late), (early, middle), (middle, late)]):
        X = data.X[data.y == label]
        np.testing.assert_allclose(X.mean(axis=0), (one + other) / 2, atol=0.2)
        np.testing.assert_allclose(X.var(axis=0), 1 + (one - other) ** 2 / 12, rtol=0.15)
    np.testing.assert_array_equal(data.X, data.X.round(2))


def test_phoneme_has_a_thousand_words_on_each_side_and_none_on_both():
    words = words_of(domain("phoneme"))
    assert Counter(is_test for _, _, is_test in words) == {False: 1000, True: 1000}
    sounds = {spelling: " ".join(phonemes) for spelling, phonemes, _ in words}
    assert len(sounds) == 2000
    assert sounds["hoax"] == "HH OW - K+S"
    assert sounds["brother"] == "B R AH DH - - ER"


def test_a_window_is_centred_on_its_letter():
    *inputs, (_, sounds) = phoneme_table({"phone": "f-on-"}).columns.items()
    windows = ["".join(name[-1] for name, values in inputs if values[row] == "1") for row in range(5)]
    assert windows == ["___phon", "__phone", "_phone_", "phone__", "hone___"]
    assert "".join(sounds) == "f-on-"
    assert dict(inputs)["letter=h"] == list("01000")


def test_letter_split_is_letter_with_its_last_rows_as_a_test_set():
    whole, split = domain("letter"), domain("letter-split")
    np.testing.assert_array_equal(split.X, whole.X)
    assert split.y.tolist() == whole.y.tolist()
    assert (whole.n_test, split.n_test) == (0, 4000)


def test_columns_of_text_are_encoded_by_their_types():
    table = DomainTable({"size": ["10", "?", "2"], "code": ["2", "10", "?"], "class": list("bab")}, ["size"])
    data = encode_with_target(raw_table(table.columns, table.schema(), "table"), DEFAULTS)
    np.testing.assert_array_equal(data.X, [[10, 1], [np.nan, 0], [2, np.nan]])
    assert data.y.tolist() == [1, 0, 1]


def test_the_stand_ins_are_marked():
    assert {name for name in DOMAINS if DOMAINS[name].stand_in} == {"sick", "hypo", "waveform", "phoneme"}


def test_the_readme_gives_each_credit_and_its_terms():
    readme = (bundled("data") / "README.md").read_text()
    found = {}
    for names, value in re.findall(r"^\| (.+?) \| (.+) \|$", readme, re.M):
        credit, _, terms = value.partition(". Terms: ")
        for name in names.split(", "):
            usual = "CC BY 4.0" + "; acknowledge the source in publications" * name.endswith("§")
            found[name.rstrip("§")] = credit, terms or usual
    for each in DOMAINS.values():
        assert found[each.name] == (each.credit, each.terms)


def test_an_unknown_name_gets_a_suggestion():
    assert is_domain("sonar") and is_domain("sick-uci") and not is_domain("Sonnar")
    with pytest.raises(InputError, match="Did you mean 'sonar'"):
        load_domain("Sonnar")


def test_listing_the_domains_loads_no_numpy():
    code = "import sys, c45ens.datasets.domains.catalogue; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
