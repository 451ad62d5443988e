"""Reading a config: what it may say, and how its mistakes are named."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c45ens.common.errors import InputError, Option
from c45ens.experiment.config.document import from_yaml
from c45ens.experiment.config.plan import bundled_configs, load_plan
from c45ens.experiment.spelling import as_key, config_text
from tests.experiment.support import command, write, write_data


def design(text):
    return load_plan(write("study.yaml", text)).design


def refusal(text):
    with pytest.raises(InputError) as caught:
        design(text)
    return str(caught.value)


def test_only_the_domain_is_required():
    found = design("domain: iris")
    sizes = {label: method.size for label, method in found.methods.items()}
    assert sizes == {"c45": None, "randomization": 200, "bagging": 200, "boosting": 100}
    assert (found.settings.pruning, found.settings.tree.variant, found.n_cells) == ("pruned", "release8", 40)


def test_no_is_a_column_name_not_false():
    write_data("d.csv")
    assert design("domain: {path: d.csv, target: no}").domains["d"].source["target"] == "no"


@pytest.mark.parametrize(
    ("text", "rates"), [("1e-3", (0.001,)), ("5%", (0.05,)), ("[0.7 %, .2, 20%, -0]", (0.0, 0.007, 0.2))]
)
def test_noise_as_people_write_it(text, rates):
    assert design(f"domain: iris\nnoise: {text}").domains["iris"].noise == rates


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("noise: 5", "line 2: noise: 5 is not a share below 1. Write 5% or 0.05."),
        ("noise: 0,05", "line 2: noise: '0,05' is not a rate"),
        ("noise: nan", "line 2: noise: nan is out of range"),
        ("noise: []", "line 2: noise: the list is empty"),
        ("domain: sonar", "line 2: domain: is given twice, first on line 1. Keep one"),
        ("Domain: sonar", "repeats 'domain'"),
        ("nosie: 0.1", "line 2: nosie: there is no such option here. Did you mean 'noise'?"),
        ("folds: 5", "line 2: folds: belongs under `evaluation`. Write `evaluation: {folds: 5}`."),
        (
            "tree: {confidance: 0.1}",
            "tree.confidance: there is no such option here. Did you mean 'confidence'?",
        ),
        ("tree: classic", "line 2: tree: needs keys and values"),
        ("evaluation:\n  folds: 1", "line 3: evaluation.folds: should be greater than or equal to 2"),
        ("evaluation: {folds: 151}", "iris has 150 rows, too few for 151 folds"),
        ("pruning: yes", "line 2: pruning: should be 'pruned', 'unpruned', 'inner-cv' or 'best-on-test'"),
        ("method: baging", "line 2: method: there is no method 'baging'. Did you mean 'bagging'?"),
        ("method: c45, bagging", "Put a list in brackets: [c45, bagging]."),
        ("method: [bagging, {name: bagging, ensemble_size: 3}]", "Give one a `label`"),
        ("method: {name: c45, ensemble_size: 3}", "c45 takes none"),
        ("method: {name: c45, confidence: 0.1}", "Write `tree: {confidence: 0.1}`."),
        ("method: {label: x}", "names no method"),
        ("method: {name: randomization, options: {pol: 3}}", "method.pol: there is no such option here"),
        ("method: loss-ratio", "line 2: method: on iris:"),
        ("ensemble_size: 0", "line 2: ensemble_size: should be a whole number from 1 up, not '0'."),
        ("tree:\n\tvariant: classic", "Indent with spaces, not tabs."),
        ("method: [c45\nseed: 1", "lines 2 to 3: this is not valid YAML"),
        ("seed:\xa01\nnoise: 0", "There is a no-break space"),
        ("seed: *other", "line 2: this is not valid YAML (found undefined alias). A word after `*`"),
        ("seed: &a 1\nnoise: &a 0", "Give each `&` a name of its own."),
        ("? [a]\n: 1", "line 2: a key must be a word"),
        ("method: {name: loss-ratio, positive: x}", "line 2: method: on iris: A loss ratio needs two"),
        ("---\ndomain: sonar", "holds several configs"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_fix(line, expected):
    assert expected in refusal(f"domain: iris\n{line}\n")


def test_every_mistake_is_named_at_once_and_nothing_is_written():
    write_data("d.csv")
    write_data("few.csv", n_rows=5)
    lines = [
        "domain:",
        "  - sonnar",
        "  - {path: d.csv, target: colur}",
        "  - few.csv",
        "  - absent.csv",
        "method: {name: randomization, pool: 0}",
        "noise: 5",
        "sed: 1",
        "noise: 7",
    ]
    result = command("run", write("study.yaml", "\n".join(lines)))
    assert result.exit_code == 1
    expected = {2: "'sonar'", 3: "'colour'", 4: "10 folds", 5: "no file", 6: "pool", 8: "'seed'", 9: "twice"}
    for line, words in expected.items():
        assert any(f"line {line}:" in said and words in said for said in result.stderr.splitlines()), line
    assert not Path("results").exists()


@pytest.mark.parametrize("text", ["", "# nothing\n", "seed: 1", "- iris", "iris", "domain:"])
def test_a_config_without_a_domain_shows_one(text):
    assert "`domain: sonar`" in refusal(text)


CLEAN = "# Études\ndomain: [iris]\nmethod: [c45, bagging]\nensemble_size: 5\ntree:\n  variant: classic\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "  \r\n\r\n").encode(),
        CLEAN.upper().replace("C45", "C4.5").encode(),
        CLEAN.replace("ensemble_size: 5", "Ensemble-Size: '5'\nnoise:").encode(),
        f"---\n{CLEAN}---\n".encode(),
    ],
)
def test_a_config_as_people_save_it(content):
    expected = design(CLEAN)
    Path("study.yaml").write_bytes(content)
    assert load_plan("study.yaml").design == expected


def test_entries_override_the_shared_settings_and_lists_form_a_grid():
    found = design("""
        domain: [iris, {name: labor, label: work, noise: [10%]}]
        noise: [0, 20%]
        ensemble_size: [5, 10]
        tree: {variant: classic}
        method:
          - c45
          - bagging
          - &top {name: randomization, label: top, pool: 5, ensemble_size: 7, tree: {min_cases: 4}}
          - {<<: *top, label: other, pool: 3}
    """)
    assert {label: domain.noise for label, domain in found.domains.items()} == {
        "iris": (0, 0.2),
        "work": (0.1,),
    }
    assert list(found.methods) == ["c45", "bagging-5", "bagging-10", "top", "other"]
    other = found.methods["other"].settings
    assert (other.size, other.options["pool"]) == (7, 3)
    assert (other.tree.variant, other.tree.min_cases) == ("classic", 4)
    assert found.n_cells == 3 * 5 * 10


def test_paths_are_relative_to_the_config():
    write_data("sub/train.csv")
    write_data("sub/test.csv", n_rows=9)
    plan = load_plan(write("sub/study.yaml", "domain: {path: train.csv, test: test.csv}"))
    assert (plan.design.domains["train"].design, plan.datasets["train"].n_test) == ("holdout", 9)


def test_the_resolved_config_reads_back_as_the_same_design():
    write_data("d.csv")
    text = """
        domain: [iris, {path: d.csv, target: no, ignore: colour, label: 'null', noise: 1e-5}]
        method: [c45, boosting, {name: tests.experiment.toy_rivals.Majority, cue: ['None', '1e3', 1e-7, ~]}]
        tree: {min_gap: 1e-5}
    """
    plan = load_plan(write("study.yaml", text))
    assert plan.design.methods["Majority"].settings.params == {"cue": ["None", "1e3", 1e-7, None]}
    assert design(config_text(plan.design)) == plan.design


def test_a_dict_may_hold_numpy_values_and_names_mistakes_by_key():
    config = {"domain": ("iris",), "noise": np.array([0, 0.1]), "ensemble_size": np.int64(3)}
    assert load_plan(config).design.domains["iris"].noise == (0, 0.1)
    with pytest.raises(InputError, match=r"method\[1\]\.pool: should be"):
        load_plan({"domain": "iris", "method": ["c45", {"name": "randomization", "pool": 0}]})


def alias_bomb(pattern):
    levels = [f"a{n}: &a{n} {pattern.format(', '.join([f'*a{n - 1}'] * 9))}" for n in range(1, 15)]
    return "\n".join(["a0: &a0 {x: [1, 2]}", *levels])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ensemble_size: 100001", "ensemble members is past the limit"),
        ("evaluation: {repeats: 30000}", "1,200,000 experiment cells is past the limit"),
        (f"evaluation: {{repeats: {10**15}}}", "experiment cells is past the limit"),
        (f"ensemble_size: {list(range(1, 1200))}", "methods is past the limit"),
        ("seed: " + "[" * 50, "levels of nesting is past the limit"),
        ("seed: " + "[" * 100_000, "nesting"),
        (alias_bomb("[{}]"), "config values is past the limit"),
        (alias_bomb("{{<<: [{}]}}"), "is past the limit"),
        ("seed: &loop [*loop]", "levels of nesting is past the limit"),
        ("seed: " + "{? " * 100_000, "nesting"),
        ("seed: [" + "0," * 400_000 + "]", "line 2: 50,001 config values"),
        ("#" * 1_000_001, "config bytes is past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_config_past_a_limit_is_refused(text, expected):
    assert expected in refusal(f"domain: iris\n{text}")


def test_a_dict_that_holds_itself_is_refused():
    config = {"domain": []}
    config["domain"].append(config)
    with pytest.raises(InputError, match="levels of nesting"):
        load_plan(config)


VOCABULARY = """domain method noise ensemble_size tree evaluation seed name label path options params pool
    test types folds iris bagging randomization 3 0.1 5% << . a.b"""
WORDS = st.sampled_from(VOCABULARY.split())
VALUES = st.recursive(
    WORDS | st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.sampled_from(["domain", "method", "noise", "ensemble_size", "tree", "evaluation", "seed"]), VALUES)
def test_any_value_gives_a_plan_or_a_clear_refusal(key, value):
    try:
        assert load_plan({"domain": "iris", key: value}).design.n_cells > 0
    except InputError as error:
        assert str(error).startswith("config")


def test_the_papers_design():
    found = load_plan("paper").design
    noisy = {label for label, domain in found.domains.items() if domain.noise == (0, 0.05, 0.1, 0.2)}
    assert " ".join(sorted(noisy)) == "audiology hypo krkp satimage segment sick splice vehicle waveform"
    assert [domain.index for domain in found.domains.values()] == list(range(1, 34))
    assert [method.size for method in found.methods.values()] == [None, 200, 200, 100]
    tree = found.settings.tree
    assert (tree.variant, tree.confidence, tree.min_gap) == ("classic", 0.1, 1e-5)
    assert (found.settings.pruning, found.settings.seed) == ("best-on-test", 0)
    assert found.n_cells == 4 * ((30 + 8 * 3) * 10 + 3 + 3)


def test_an_unknown_config_or_domain_gets_a_suggestion():
    assert {"paper", "quick"} <= set(bundled_configs())
    assert "Did you mean 'quick'?" in command("run", "quik").stderr
    assert "Did you mean 'sonar'?" in command("run", "quick", "--domain", "sonr").stderr
    assert "is data, not a config" in command("run", write_data("d.csv")).stderr


def test_init_writes_a_config_that_runs_and_never_overwrites():
    assert command("init").exit_code == 0
    result = command("run", "experiment.yaml", "--dry-run")
    assert "80 cells: 0 stored" in result.stdout
    assert not Path("results").exists()
    write("experiment.yaml", "mine")
    assert command("init").exit_code == 1
    assert Path("experiment.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("option", "spelt"),
    [
        (Option("dates", "day-first"), "`domain: {path: ..., dates: day-first}`"),
        (Option("types", {"a, b": "nominal"}), "`domain: {path: ..., types: {'a, b': nominal}}`"),
        (Option("decimal", ","), "`domain: {path: ..., decimal: ','}`"),
        (Option("target"), "`domain: {path: ..., target: ...}`"),
        (Option("test", None), "the domain's `test`"),
        (Option("subsets", True), "`tree: {subsets: true}`"),
        (Option("ensemble_size", 5), "`ensemble_size: 5`"),
    ],
)
def test_an_option_is_spelt_where_it_goes(option, spelt):
    assert as_key(option) == spelt


def test_keys_are_in_the_configs_words_and_the_runs_options_in_its_callers():
    write("d.csv", "x,y\n" + "".join(f"{i},{i / 7}\n" for i in range(100)))
    said = refusal("domain: d.csv")
    assert "`domain: {path: ..., target: ...}`" in said and "--" not in said
    assert command("run", "study.yaml").stderr == f"Error: {said}\n"
    assert "--domain: study.yaml has no domain 'e'" in command("run", "study.yaml", "--domain", "e").stderr
    with pytest.raises(InputError, match=r"^domains: study\.yaml has no domain 'e'"):
        load_plan("study.yaml", ["e"])


@pytest.mark.parametrize("second", ["  - path:\xa0 a.csv\n    target: y", "\xa0\xa0path: a.csv"])
def test_a_no_break_space_in_a_config_is_named_at_its_line(second):
    with pytest.raises(InputError, match=r"line 2: .* no-break space"):
        from_yaml(f"domain:\n{second}\n", "a.yaml")
