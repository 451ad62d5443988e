"""A model file brings back its model whole, and any other file is refused with a message."""

import io
import json
import pickle
import re
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    RandomizedC45Classifier,
    load_model,
    save_model,
)
from c45ens.ensembles import METHODS
from c45ens.inspection.summary import as_data, describe
from c45ens.inspection.trees.export import to_dot
from c45ens.inspection.trees.leaf_rules import to_rules
from c45ens.models.archive import read_archive, write_archive
from c45ens.models.storage import read_model
from tests.samples import AWKWARD, awkward, chain, mixed

FIXTURES = Path(__file__).parent / "version-1"
VERSION_1 = json.loads((FIXTURES / "expected.json").read_text())


def small(method):
    return EnsembleClassifier(method, n_estimators=METHODS[method].default_size and 3, subsets=True)


def reloaded(estimator, folder):
    save_model(estimator, folder / "model")
    return load_model(folder / "model")


def rezipped(content, change=lambda header: None, compression=zipfile.ZIP_STORED):
    """The archive, with right checksums, after `change` has edited its header."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w", compression) as new:
        header = json.loads(old.read("model.json"))
        change(header)
        for name in old.namelist():
            new.writestr(name, json.dumps(header) if name == "model.json" else old.read(name))
    return buffer.getvalue()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The bytes of a model file for each kind of classifier."""
    path, files = tmp_path_factory.mktemp("models") / "model", {}
    for method in METHODS:
        estimator = small(method).fit(*mixed(60, noise=0.1))
        save_model(estimator, path)
        files.setdefault(estimator.model_.classifier.kind, path.read_bytes())
    return files


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "model"


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError) as raised:
        load_model(path)
    assert str(raised.value).startswith(str(path))
    return str(raised.value)


@pytest.mark.parametrize(
    "estimator",
    [
        C45Classifier(variant="classic", confidence=0.1, prune=False, class_weight={np.str_("no"): 2}),
        BaggedC45Classifier(4, oob_score=True, n_jobs=2, random_state=7, class_weight="balanced"),
        BoostedC45Classifier(4, min_cases=5),
        RandomizedC45Classifier(4, pool=3, draw="gain"),
        EnsembleClassifier("bagging", {"combiner": "likelihood"}, n_estimators=4),
        *map(small, METHODS),
    ],
    ids=lambda estimator: getattr(estimator, "method", type(estimator).__name__),
)
def test_an_estimator_comes_back_whole(estimator, tmp_path):
    X, y = mixed(noise=0.1)
    loaded = reloaded(estimator.fit(X, y), tmp_path)
    assert type(loaded) is type(estimator)
    assert loaded.get_params() == estimator.get_params()
    assert loaded.record_ == estimator.record_
    assert loaded.export_text() == estimator.export_text()
    np.testing.assert_array_equal(loaded.predict_proba(X), estimator.predict_proba(X))


def test_a_drawn_seed_is_kept(tmp_path):
    X, y = mixed(noise=0.1)
    bagged = BaggedC45Classifier(3, random_state=np.random.RandomState(0)).fit(X, y)
    refitted = clone(reloaded(bagged, tmp_path)).fit(X, y)
    np.testing.assert_array_equal(refitted.predict_proba(X), bagged.predict_proba(X))


def test_awkward_text_stays_intact(tmp_path):
    X, y = awkward()
    loaded = reloaded(C45Classifier().fit(X, y), tmp_path)
    assert loaded.feature_names_in_.tolist() == ["a:b|c"]
    assert loaded.predict(X[:6]).tolist() == AWKWARD


@pytest.mark.parametrize("labels", [[0, 7], [False, True], [1.0, 2.0], ["1", "01"], [2**70, "x"]])
def test_labels_and_levels_keep_their_type(labels, tmp_path):
    column = pd.Categorical(labels * 5)
    loaded = reloaded(C45Classifier().fit(pd.DataFrame({"x": column}), column), tmp_path)
    assert list(map(repr, loaded.predict(pd.DataFrame({"x": column[:2]})).tolist())) == list(
        map(repr, labels)
    )


def test_equal_models_are_equal_bytes(tmp_path):
    for name in "ab":
        save_model(BaggedC45Classifier(3).fit(*mixed()), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.filterwarnings("ignore:.*rises or falls:c45ens.NoticeWarning")
def test_a_tree_thousands_of_levels_deep(tmp_path):
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2
    loaded = reloaded(chain(3000), tmp_path)
    assert loaded.tree_.depths.max() > 2000
    assert loaded.predict(X).tolist() == y.tolist()
    np.testing.assert_allclose(loaded.predict_proba([[np.nan]]), [[1 / 2.01, 1.01 / 2.01]])
    text, rules = loaded.export_text(), loaded.export_rules()
    assert (
        len(re.findall(r": \d \(", text)) == rules.count("then") == loaded.export_dot().count("box") == 3000
    )
    assert max(map(len, (text + rules).splitlines())) < 100
    assert len(json.loads(json.dumps(as_data(loaded.model_)))["nodes"]) == 5999


@pytest.mark.parametrize("name", VERSION_1["models"])
def test_version_1_files_still_open(name):
    """Never rewrite these files: they stand for the ones that users keep."""
    loaded, expected = load_model(FIXTURES / f"{name}.zip"), VERSION_1["models"][name]
    X = pd.DataFrame(VERSION_1["rows"]).astype({"since": "datetime64[s]"})
    assert loaded.predict(X).tolist() == expected["prediction"]
    np.testing.assert_allclose(loaded.predict_proba(X)[:, 1], expected["yes"], atol=1e-6)
    assert expected["parameters"].items() <= loaded.get_params().items()
    assert loaded.record_ == expected["record"]


@pytest.mark.parametrize(
    "path",
    sorted(FIXTURES.parent.glob("version-[23]/*.zip")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
@pytest.mark.filterwarnings("ignore:.*not seen in training:c45ens.NoticeWarning")
def test_later_versions_files_still_open(path):
    """They hold implied leaves, a tick box, float32 training, costs, calibration, a rule set and a blend."""
    loaded, stored = load_model(path), json.loads(path.with_name("expected.json").read_text())
    X, expected = pd.DataFrame(stored["rows"]), stored["models"][path.stem]
    assert loaded.predict(X).tolist() == expected["prediction"]
    np.testing.assert_allclose(loaded.predict_proba(X)[:, 1], expected["yes"], atol=1e-6)


def test_an_option_that_a_method_no_longer_takes_moves_to_the_record(scratch):
    content = (FIXTURES.with_name("version-2") / "robust.zip").read_bytes()
    scratch.write_bytes(rezipped(content, lambda header: header["learner"]["options"].update(keep=7)))
    loaded = load_model(scratch)
    assert loaded.record_["keep"] == 7 and "combiner" not in loaded.record_
    assert reloaded(loaded, scratch.parent).record_ == loaded.record_


def test_every_truncation_is_refused(saved, scratch):
    content = saved["tree"]
    for end in range(4, len(content), 37):
        assert "cut short" in refusal(scratch, content[:end])


def test_a_newer_file_asks_for_an_upgrade(saved, scratch):
    content = rezipped(saved["tree"], lambda header: header.update(version=99, arrays="anything"))
    assert "Upgrade c45ens" in refusal(scratch, content)


def test_a_files_method_must_be_spelt_exactly(saved, scratch):
    content = rezipped(saved["tree"], lambda header: header["learner"].update(method="C4.5"))
    assert "its method, 'C4.5', is not installed" in refusal(scratch, content)


def test_a_child_index_out_of_range_is_refused(tmp_path):
    tree = C45Classifier().fit(*mixed())
    save_model(tree, tmp_path / "model")
    header, arrays = read_archive(tmp_path / "model")
    children = tree.tree_.to_arrays()["first_child"]
    pool = arrays[children.dtype.name]
    pool[pool.tobytes().index(children.tobytes()) // pool.itemsize] = 10**6
    write_archive(tmp_path / "model", header, arrays)
    assert "damaged" in refusal(tmp_path / "model", (tmp_path / "model").read_bytes())


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_other_files_are_refused_and_never_unpickled(tmp_path):
    archive = io.BytesIO()
    np.savez(archive, objects=np.array([Trap(tmp_path / "sprung")]))
    for content in (b"", b"a,b\n1,2\n", pickle.dumps(Trap(tmp_path / "sprung")), archive.getvalue()):
        assert "not a c45ens model" in refusal(tmp_path / "model", content)
    assert not (tmp_path / "sprung").exists()


def test_huge_claims_are_refused_without_the_memory(saved, scratch):
    content = saved["committee"]
    directory = content.rindex(b"PK\x01\x02")
    inflated = content[: directory + 20] + struct.pack("<II", 2**31, 2**31) + content[directory + 28 :]
    claims = [
        inflated,
        rezipped(content, lambda header: header["arrays"]["float64"].update(shape=[2**39])),
        rezipped(content, lambda header: header["arrays"]["float64"].update(shape=[2**39, 2**39, 0])),
        rezipped(content, lambda header: header["arrays"]["float64"].update(dtype="|O8")),
        rezipped(
            content, lambda header: header["state"]["classifier"].update(votes={"array": ["float64", 2**39]})
        ),
        rezipped(content, lambda header: header.update(padding=" " * 20_000_000), zipfile.ZIP_DEFLATED),
    ]
    tracemalloc.start()
    try:
        assert all("damaged" in refusal(scratch, claim) for claim in claims)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_endless_nesting_is_refused(scratch):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("model.json", "[" * 100_000)
    assert "damaged" in refusal(scratch, buffer.getvalue())


def refused_or_usable(path):
    try:
        model = read_model(path)
    except InputError:
        return
    values = np.array([np.nan, -1e9, 0, 1, 2, 3, 1e300])
    X = values[:, None].repeat(len(model.schema.attributes), axis=1)
    assert set(model.classifier.predict(X).tolist()) <= set(range(len(model.schema.classes)))
    assert model.classifier.predict_proba(X).shape == (len(X), len(model.schema.classes))
    describe(model)
    json.dumps(as_data(model))
    for tree in model.classifier.trees[:2]:
        assert to_rules(tree, model.schema)
        assert to_dot(tree, model.schema)


def places(value):
    """Each (container, key) inside a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD_NUMBERS = [-1, 0, 1, 2, 3, 5, 100, 2**31 - 1, -(2**31)]
ODD_VALUES = [*ODD_NUMBERS, 10**400, 0.5, float("nan"), None, True, "", "date", "nominal", [], [[]], {}]
FUZZ = settings(max_examples=200)


@FUZZ
@given(st.randoms(use_true_random=True))
def test_any_damage_to_the_bytes(saved, scratch, random):
    content = bytearray(saved["tree"])
    for _ in range(random.randint(1, 3)):
        # The zip's own records are at the ends; a checksum guards what lies between.
        content[random.choice([random.randrange(40), -random.randrange(300)])] = random.randrange(256)
    scratch.write_bytes(content)
    refused_or_usable(scratch)


@FUZZ
@given(st.randoms(use_true_random=True))
def test_any_edit_of_the_header(saved, scratch, random):
    def edit(header):
        container, key = random.choice(list(places(header)))
        if random.random() < 0.2:
            del container[key]
        else:
            container[key] = random.choice(ODD_VALUES)

    scratch.write_bytes(rezipped(random.choice(list(saved.values())), edit))
    refused_or_usable(scratch)


@FUZZ
@given(st.randoms(use_true_random=True))
def test_any_edit_of_the_arrays(saved, scratch, random):
    scratch.write_bytes(random.choice(list(saved.values())))
    header, arrays = read_archive(scratch)
    array = random.choice([array for array in arrays.values() if array.size])
    odd = [*ODD_NUMBERS, np.nan, np.inf, 1e308] if array.dtype.kind == "f" else ODD_NUMBERS
    array[random.randrange(array.size)] = np.array(random.choice(odd)).astype(array.dtype)
    write_archive(scratch, header, arrays)
    refused_or_usable(scratch)
