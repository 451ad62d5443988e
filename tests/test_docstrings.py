"""What `help()` shows of the public names is complete and true."""

import doctest
import inspect
import re
from pathlib import Path
from typing import Literal, get_args

import matplotlib
import matplotlib.pyplot as plt
import pytest
from pydantic import Field
from sklearn.base import BaseEstimator

import c45ens
from c45ens import ensembles
from c45ens.common.docstrings import field_entries, fill_docstring
from c45ens.common.options import Options
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles.options import Combiner
from c45ens.ensembles.task import Task

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(c45ens, name) for name in c45ens.__all__}
ESTIMATORS = [
    thing for thing in PUBLIC.values() if isinstance(thing, type) and issubclass(thing, BaseEstimator)
]
# The options that a function takes through `**kwargs`.
KEYWORD_OPTIONS = {"read_data": set(ReadOptions.model_fields), "EnsembleClassifier.set_params": {"params"}}
# What docs/extending.md shows. These need no numpydoc sections, but their examples must run.
EXTENDING = {
    "Task": Task,
    **{
        name: getattr(ensembles, name)
        for name in re.findall(r"\w+", (ROOT / "docs/extending.md").read_text(encoding="utf-8"))
        if inspect.isclass(getattr(ensembles, name, None))
        or inspect.isfunction(getattr(ensembles, name, None))
    },
}


def public_methods(things):
    """The public methods that our own code defines for the classes among `things`, each once."""
    methods = {}
    for owner in filter(inspect.isclass, things):
        for name, method in inspect.getmembers(owner, inspect.isroutine):
            if not name.startswith("_") and (getattr(method, "__module__", None) or "").startswith("c45ens."):
                methods[method.__qualname__] = method
    return methods


DOCUMENTED = PUBLIC | public_methods(PUBLIC.values())
WITH_EXAMPLES = {
    name: thing
    for name, thing in (DOCUMENTED | EXTENDING | public_methods(EXTENDING.values())).items()
    if ">>>" in (thing.__doc__ or "")
}


def sections(thing):
    """The text under each underlined heading of the docstring."""
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(thing), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def entries(thing, heading):
    """The type of each name in a section. Every entry must have a type and a description."""
    text = sections(thing).get(heading, "")
    found = re.findall(r"^([*\w]+) : (.+)\n {4}\S", text, flags=re.MULTILINE)
    assert len(dict(found)) == len(re.findall(r"^\S", text, flags=re.MULTILINE)), text
    return dict(found)


def parameters(name):
    thing = DOCUMENTED[name]
    if inspect.isclass(thing) and not inspect.isfunction(thing.__init__):  # a warning with nothing of its own
        return set()
    names = set()
    for parameter in inspect.signature(thing).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            names |= KEYWORD_OPTIONS[name]
        elif parameter.name != "self":
            names.add(parameter.name)
    return names


@pytest.mark.parametrize("name", DOCUMENTED)
def test_the_parameters_listed_are_those_taken(name):
    assert {entry.lstrip("*") for entry in entries(DOCUMENTED[name], "Parameters")} == parameters(name)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_there_is_a_summary_and_no_part_is_left_unfilled(name):
    text = inspect.getdoc(DOCUMENTED[name])
    assert text.split("\n\n")[0].endswith(".")
    assert not re.search(r"^ *\$\w+ *$", text, flags=re.MULTILINE)


@pytest.mark.parametrize("name", [name for name, thing in DOCUMENTED.items() if inspect.isroutine(thing)])
def test_a_function_says_what_it_returns(name):
    returns_nothing = inspect.signature(DOCUMENTED[name]).return_annotation in (None, "None")
    assert returns_nothing or "Returns" in sections(DOCUMENTED[name])


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_defaults_listed_are_the_true_ones(estimator):
    listed = entries(estimator, "Parameters")
    for name, default in estimator().get_params().items():
        assert listed[name].endswith(f", default={default!r}".replace("'", '"'))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_fitted_attributes_listed_are_those_that_exist(estimator):
    model = estimator()
    wanted = {"n_estimators": 10, "oob_score": True}
    model.set_params(**{name: value for name, value in wanted.items() if hasattr(model, name)})
    model.fit(*c45ens.load_domain("iris"))
    fitted = {name for name in dir(model) if name.endswith("_") and not name.startswith("_")}
    assert set(entries(estimator, "Attributes")) == fitted


def test_every_combiner_is_described():
    text = inspect.getdoc(c45ens.BaggedC45Classifier)
    assert all(f'"{combiner}"' in text for combiner in get_args(Combiner))


def test_every_public_name_and_every_method_of_an_estimator_has_an_example():
    assert {*PUBLIC, *public_methods(ESTIMATORS)} <= set(WITH_EXAMPLES)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(WITH_EXAMPLES[name]), {}, name, None, None)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    runner.run(example, out=report.append)
    plt.close("all")
    assert not report, "".join(report)


def test_a_missing_docstring_is_left_alone():
    """As all are under `python -OO`."""
    assert fill_docstring(part="text")(lambda: None).__doc__ is None


class Example(Options):
    size: int = Field(description="Required.")
    quote: Literal['"', "none"] | None = Field(default=None, description="A choice.")
    types: dict[str, Literal["nominal"]] = Field(default={}, description="A mapping.")
    files: list[Path] = Field(default=[], description="A list.")
    name: str = Field(default="tab", description="A word.")


def test_a_field_gives_its_type_default_and_description():
    @fill_docstring(options=field_entries(Example))
    def function():
        """Costs $options.

        $options
        """

    assert function.__doc__.splitlines() == [
        "Costs $options.",
        "",
        "size : int",
        "    Required.",
        """quote : {'"', "none"} or None, default=None""",
        "    A choice.",
        'types : dict of str to {"nominal"}, default={}',
        "    A mapping.",
        "files : list of path-like, default=[]",
        "    A list.",
        'name : str, default="tab"',
        "    A word.",
    ]
