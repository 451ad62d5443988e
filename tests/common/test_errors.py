"""Errors as data, which each interface words in its own way."""

import pickle

from c45ens.cli.messages import as_flag
from c45ens.common.errors import InputError, Option


def test_each_interface_spells_the_option_and_leaves_the_users_text_alone():
    fix = "Use ", Option("types", {"--zip code": "nominal"}), "."
    error = pickle.loads(pickle.dumps(InputError("{0} is odd.", *fix, place=Option("min_cases"))))
    assert str(error) == "min_cases: {0} is odd. Use `types={'--zip code': 'nominal'}`."
    assert error.words(as_flag) == "--min-cases: {0} is odd. Use --type '--zip code=nominal'."
