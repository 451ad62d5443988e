"""A learner as plain data."""

import subprocess
import sys

from c45ens.ensembles import make_learner
from c45ens.models.description import LearnerDescription


class Revised(LearnerDescription):
    revision: int = 0


def test_an_optional_field_appears_only_once_it_is_set():
    plain, weighted = make_learner("c45"), make_learner("c45", class_weight="balanced")
    assert list(Revised.of(plain).as_json()) == ["method", "options", "tree", "size"]
    assert list(Revised.of(weighted, revision=1).as_json())[4:] == ["class_weight", "revision"]


def test_it_loads_no_method():
    code = "import sys, c45ens.models.description; sys.exit('c45ens.ensembles' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
