"""The significance test that a run asks for."""

from pathlib import Path
from typing import get_args

import pytest
import yaml

from c45ens.analysis.significance import TESTS
from c45ens.cli.commands.init import STARTER
from c45ens.common.errors import InputError
from c45ens.experiment import design
from c45ens.experiment.config.plan import bundled_configs, load_plan
from c45ens.experiment.folder.results import Results
from tests.experiment.support import run

ROOT = Path(__file__).parents[2]
ONE = {"domain": "iris", "method": "c45"}


def test_the_test_is_stored_and_is_no_part_of_a_key():
    assert run(ONE).config.evaluation.test == "corrected-t"
    again = run(ONE | {"evaluation": {"test": "paper"}})
    assert (again.config.evaluation.test, again.computed) == ("paper", 0)
    assert set(get_args(design.TestName)) == set(TESTS)


def test_an_earlier_folder_keeps_the_papers_test():
    assert Results(ROOT / "tests/experiment/fixtures/results-v1").config.evaluation.test == "paper"


def test_each_published_study_asks_for_the_test_that_it_shows():
    for name, path in bundled_configs().items():
        if (folder := ROOT / "results" / name).is_dir():
            asked = yaml.safe_load(path.read_text())["evaluation"]["test"]
            assert asked == Results(folder).config.evaluation.test


def test_the_starters_last_lines_give_the_papers_protocol():
    lines = yaml.safe_load("\n".join(line[2:] for line in STARTER.splitlines()[-4:]))
    ours, papers = load_plan({"domain": "iris", **lines}).design, load_plan("paper", ["iris"]).design
    assert (ours.settings, ours.methods) == (papers.settings, papers.methods)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"evaluation": {"test": "5x2cv-t"}}, "evaluation.test: 5x2cv-t needs 2 folds"),
        ({"evaluation": {"test": "mcnemar", "repeats": 2}}, "write `evaluation: {test: corrected-t}`"),
        ({"test": "paper"}, "Write `evaluation: {test: paper}`"),
    ],
)
def test_a_test_that_cannot_run_is_refused_before_any_fit(config, expected):
    with pytest.raises(InputError) as caught:
        load_plan(ONE | config)
    assert expected in str(caught.value)
