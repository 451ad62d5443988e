"""What a method declares about itself. Configs, flags, estimators, figures and tests all read it."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

from c45ens.common.errors import InputError, Option
from c45ens.common.names import canonical
from c45ens.common.wording import quoted, suggestion
from c45ens.ensembles.assembly import Fitter
from c45ens.ensembles.options import MethodOptions


@dataclass(frozen=True)
class Method:
    """A way to train a classifier, with all that the interfaces need to know of it.

    Parameters
    ----------
    name : str
        What configs, flags and model files call it.
    title : str
        What tables and figures call it.
    summary : str
        One sentence, for help texts.
    fitter : callable
        The method's function, wrapped in `concurrent`, `sequential` or `standalone`.
    options : type, default=MethodOptions
        Its options, as the fields of a subclass of `MethodOptions`. `concurrent` and `sequential` need a
        subclass of `EnsembleOptions`.
    default_size : int or None, default=None
        The number of members, unless the user gives one. None means that it takes no size.
    reweights : bool, default=False
        Whether it boosts the case weights, and records the share on the watched rows as "watched_weight".
    asks_labels : bool, default=False
        Whether it learns actively, so that its stages count labels, not members.
    is_base : bool, default=False
        Whether it may be a base learner of stacking and grading.
    is_baseline : bool, default=False
        Whether it ignores the attributes. An experiment's class weights and tree settings then pass it by.
    is_one_tree : bool, default=False
        Whether it grows one tree on all the cases and nothing else, so that its growth can be traced.
    revision : int, default=0
        Raise it whenever this method alone would give other predictions. Its cells are then computed again.
    former_options : type or None, default=None
        The options that an earlier revision took in place of `options`. Its stored models still open, and
        their record has the values that were not the defaults.

    Examples
    --------
    >>> from c45ens.ensembles import EnsembleOptions, Method, concurrent, make_learner
    >>> def bootstrap(task, options):
    ...     return lambda t: task.grow(task.sample(t))
    >>> summary = "Each tree learns from a sample."
    >>> fitter = concurrent(bootstrap, bags=True)
    >>> method = Method("bootstrap", "Bootstrap", summary, fitter, EnsembleOptions, 50)
    >>> make_learner(method).size
    50
    """

    name: str
    title: str
    summary: str
    fitter: Fitter
    options: type[MethodOptions] = MethodOptions
    default_size: int | None = None
    _: KW_ONLY
    reweights: bool = False
    asks_labels: bool = False
    is_base: bool = False
    is_baseline: bool = False
    is_one_tree: bool = False
    revision: int = 0
    former_options: type[MethodOptions] | None = None


METHODS: dict[str, Method] = {}  # by name; the `methods` package fills it


def method_name(spelt: str) -> str:
    """The key of `METHODS` that a user means, as by "C4.5" or "Bagging"; `spelt` itself if there is none."""
    if spelt in METHODS:
        return spelt
    name = canonical(spelt.replace("4.5", "45"), METHODS)
    return name if name in METHODS else spelt


def find_method(spelt: object) -> Method:
    """The method that a user means by a name. If there is none, the InputError suggests one."""
    if isinstance(spelt, str) and (name := method_name(spelt)) in METHODS:
        return METHODS[name]
    fix = suggestion(str(spelt), METHODS)
    raise InputError(f"there is no method {quoted(spelt)}.", fix, place=Option("method"))


class RecordKey(NamedTuple):
    """What a key of `Classifier.record` means to whoever shows it."""

    title: str
    # "value": a number, a text or a list of them. "rows": positions in the training data, from 0.
    # "detail": too much for a summary, which leaves it out.
    holds: Literal["value", "rows", "detail"] = "value"


_RECORD_KEYS: dict[str, RecordKey] = {}


def declare_key(key: str, meaning: RecordKey) -> str:
    """Say what a key of the record means, in the module that writes it. Returns `key`.

    A method may record any value that JSON can hold. It declares the key only if the default will not do.
    """
    _RECORD_KEYS[key] = meaning
    return key


def meaning_of(key: str) -> RecordKey:
    """What was declared for `key`; by default, a plain value whose title is the key in words."""
    return _RECORD_KEYS.get(key) or RecordKey(key.replace("_", " ").capitalize())
