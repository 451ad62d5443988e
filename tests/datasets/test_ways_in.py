"""One table gives one model and the same notices, whichever way it comes in."""

import html
import warnings
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c45ens import C45Classifier, NoticeWarning, load_domain, load_model, read_data, run_experiment
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.config.plan import load_plan
from tests.datasets.files import encode, encode_rows, table, told, unused, write
from tests.samples import c45ens

ROWS = 24
TARGET = ReadOptions(target="label")
VALUES = {
    "amount": st.floats(-1e6, 1e6).map(lambda x: round(x, 4) + 0.0),
    "count": st.integers(0, 5),
    "word": st.sampled_from(["red", "dark blue", "é", "x,y", "O'Neil"]),
    "flag": st.booleans(),
    "day": st.integers(0, 10**9).map(lambda seconds: datetime(1990, 1, 1) + timedelta(seconds=seconds)),
    "same": st.just("always"),
}


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(list(VALUES)), min_size=2, max_size=5))
    columns = {}
    for at, kind in enumerate(kinds):
        value = VALUES[kind] | st.none() if draw(st.booleans()) else VALUES[kind]
        columns[f"{kind}_{at}"] = [
            draw(VALUES[kind]),
            *draw(st.lists(value, min_size=ROWS - 1, max_size=ROWS - 1)),
        ]
    if draw(st.booleans()):
        columns["who"] = [f"c{row}" for row in range(ROWS)]
    classes = draw(st.sampled_from([["no", "yes"], [0, 1, 7], [False, True]]))
    labels = draw(st.lists(st.sampled_from(classes), min_size=ROWS, max_size=ROWS))
    return pd.DataFrame({**columns, "label": labels})


def meaning(data):
    """What a learner sees. A text file has no types, so labels count as they print."""
    columns = [(a.kind, list(map(str, a.levels)), a.unused) for a in data.schema.attributes]
    return columns, list(map(str, data.schema.classes)), data.y.tolist(), repr(data.X.tolist())


def saved(frame, folder):
    files = [folder / f"table.{ending}" for ending in ("csv", "xlsx", "parquet")]
    frame.to_csv(files[0], index=False)
    frame.to_excel(files[1], index=False)
    frame.to_parquet(files[2])
    return files


@settings(max_examples=25)
@given(frame=tables())
def test_every_way_in_gives_one_data_set(frame, tmp_path_factory):
    X, y = frame.drop(columns="label"), frame["label"]
    files, expected = saved(frame, tmp_path_factory.mktemp("ways")), encode(X, y)
    config = {"domain": {"data": frame, "target": "label"}, "method": "c45"}
    words = {name: "category" for name in X if name.startswith(("word", "who"))}
    for data in (
        *(load_dataset(file, TARGET) for file in files),
        load_plan(config).datasets["data"],
        encode(X.astype(words), y.tolist()),
        encode(X.astype(object), y.to_numpy()),
    ):
        assert (meaning(data), told(data)) == (meaning(expected), told(expected))
    assert meaning(encode(X.to_numpy(dtype=object), y)) == meaning(expected)

    used = [attribute.unused is None for attribute in expected.schema.attributes]
    for rows in (
        *(read_rows(file, expected.schema).X for file in files),
        encode_rows(frame.iloc[:, ::-1], expected.schema),
        encode_rows(X.to_numpy(dtype=object), expected.schema),
        np.vstack([encode_rows(X[row : row + 1], expected.schema) for row in range(ROWS)]),
    ):
        np.testing.assert_array_equal(rows[:, used], expected.X[:, used])


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
@pytest.mark.parametrize("name", ["labor", "sick"])
def test_a_domain_gives_one_tree_by_name_as_a_frame_and_as_a_file(name, tmp_path):
    X, y = load_domain(name)
    c45ens("fit", name, "-o", tmp_path / "model")
    expected = load_model(tmp_path / "model").export_rules()
    assert C45Classifier().fit(X, y).export_rules() == expected
    for file in saved(X.assign(**{y.name: y})[: len(X)], tmp_path)[::2]:
        assert C45Classifier().fit(*read_data(file)).export_rules() == expected


@pytest.mark.parametrize(
    ("values", "kind", "levels"),
    [
        (["1", "2", "10", None], "numeric", ()),
        (["01067", "80331", "80331", "01067"], "nominal", ("01067", "80331")),
        (["1.1", "1.10", "1.2", "1.1"], "nominal", ("1.1", "1.10", "1.2")),
        (["AABB", "Aabb", "aabb", "aabb"], "nominal", ("AABB", "Aabb", "aabb")),
    ],
)
def test_text_in_a_typed_source_is_a_number_only_if_no_spelling_is_lost(values, kind, levels, tmp_path):
    frame = pd.DataFrame({"v": values * 3, "label": ["a", "b"] * 6})
    frame.to_parquet(file := tmp_path / "table.parquet")
    for data in (encode(frame[["v"]], frame["label"]), load_dataset(frame), load_dataset(file)):
        assert (data.schema.attributes[0].kind, data.schema.attributes[0].levels) == (kind, levels)


def test_a_categorical_with_a_level_per_row_is_an_id(tmp_path):
    frame = pd.DataFrame({"v": pd.Categorical(list("abcdefghijkl")), "x": [1, 2] * 6, "label": [0, 1] * 6})
    frame.to_parquet(file := tmp_path / "table.parquet")
    for data in (encode(frame[["v", "x"]], frame["label"]), load_dataset(frame), load_dataset(file)):
        assert unused(data) == {"v": "id"}


def test_a_notice_reaches_every_interface_in_its_own_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"dose": range(20), "label": ["a", "b"] * 10})
    frame.to_csv("table.csv", index=False)
    config = {"domain": {"path": "table.csv", "target": "label"}, "method": "c45"}

    def warned(call, *arguments):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            call(*arguments)
        assert {(each.category, each.filename) for each in caught} == {(NoticeWarning, __file__)}
        return " ".join(str(each.message) for each in caught)

    start = "'dose' rises or falls with the rows, like a row number. If it is an id, use "
    assert start + "--ignore dose." in c45ens("fit", "table.csv", "-o", "model").stderr
    assert warned(read_data, "table.csv", "label") == start + "`ignore=['dose']`."
    assert (
        warned(C45Classifier().fit, frame[["dose"]], frame["label"]) == start + "`X.drop(columns=['dose'])`."
    )
    assert warned(run_experiment, config).startswith(
        f"table: {start}`domain: {{path: ..., ignore: [dose]}}`."
    )
    assert (
        "rises or falls with the rows, like a row number"
        in (tmp_path / c45ens("report").stdout.strip()).read_text()
    )


def test_rows_to_classify_warn_as_the_command_does():
    tree = C45Classifier().fit(pd.DataFrame({"colour": ["red", "blue"] * 5}), [0, 1] * 5)
    with pytest.warns(NoticeWarning, match="'colour': not seen in training, so unknown: 'green'") as caught:
        tree.predict(pd.DataFrame({"colour": ["green", "red"]}))
    assert caught[0].filename == __file__
    with pytest.warns(NoticeWarning, match="took the columns to be 'colour'"):
        tree.predict([["red"]])


def save(frame, path):
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".arff":
        kinds = {"who": "{ann,bob}", "n": "real", "y": "{p,q}"}
        header = "".join(f"@attribute {name} {kinds[name]}\n" for name in frame)
        path.write_text(f"{header}@data\n{frame.to_csv(index=False, header=False)}")
    elif path.suffix == ".data":
        path.with_suffix(".names").write_text("p, q.\nwho: ann, bob.\nn: continuous.\n")
        frame.to_csv(path, index=False, header=False)
    else:
        frame.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet", ".arff", ".data"])
@pytest.mark.parametrize("seed", range(6))
def test_rows_are_conserved_through_every_format(tmp_path, suffix, seed):
    random = np.random.default_rng(seed)
    size = random.integers(5, 40)
    frame = pd.DataFrame(
        {"who": random.choice(["ann", "bob"], size), "n": random.integers(9, size=size) + 0.5}
    )
    frame["y"] = random.choice(["p", "q"], size)
    frame = frame.mask(random.random(frame.shape) < 0.25)
    frame.loc[[0, size - 1, random.integers(size)]] = None
    frame.loc[[1, 2]] = [["ann", 1.5, "p"], ["bob", 2.5, "q"]]
    data, labelled = load_dataset(save(frame, tmp_path / f"all{suffix}")), frame.y.notna()
    np.testing.assert_array_equal(data.X[:, 1], frame.n[labelled])
    assert f"Left out {size - labelled.sum()} rows" in " ".join(told(data))
    for new in (frame, frame[["who", "n"]]):
        rows = read_rows(save(new, tmp_path / f"new{suffix}"), data.schema)
        np.testing.assert_array_equal(rows.X, np.c_[frame.who.map({"ann": 0, "bob": 1}), frame.n])


def test_a_run_and_its_report_name_the_target(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arff = "@relation r\n@attribute x real\n@attribute soil {a,b}\n@data\n" + "1,a\n2,b\n" * 10
    write(tmp_path, arff, "plots.arff")
    write(tmp_path, "domain: plots.arff\nmethod: c45\n", "study.yaml")
    assert "plots: predicting 'soil'." in c45ens("run", "study.yaml", "--jobs", "1").stderr
    page = (tmp_path / c45ens("report").stdout.strip()).read_text()
    assert "The target of plots is 'soil'." in html.unescape(page)


@pytest.mark.parametrize(
    "labels", [("2024-01-31", "2024-02-29"), ("2024-01-31 00:00:00", "2024-01-31 09:30:00")]
)
def test_dates_as_classes_have_one_spelling(tmp_path, labels):
    frame = pd.DataFrame({"x": [1, 2], "c": pd.to_datetime(labels)})
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (frame, tmp_path / "a.xlsx", write(tmp_path, table(**frame))):
        assert load_dataset(source).schema.classes == labels
