"""Methods that are not ours: added to `METHODS`, or named by the import path of their `Method`."""

from c45ens.common.errors import InputError
from c45ens.ensembles import METHODS, Learner, Method, methods
from c45ens.experiment.design import LearnerSpec, MethodInfo
from c45ens.experiment.external.modules import find_object, fingerprint, not_a_method
from c45ens.experiment.external.rivals import rival_class, rival_version


def find_method(name: str) -> Method | str:
    """As `make_learner` takes it."""
    if name in METHODS or "." not in name:
        return name
    if not isinstance(found := find_object(name), Method):
        raise not_a_method(name)
    return found


def source_of(learner: Learner) -> str | None:
    """A digest of the code of the method and its base learners. None if all of it is ours."""
    used = [learner.declared, *(METHODS.get(base) for base in getattr(learner.options, "bases", ()))]
    own = [one for one in used if one and not any(one is ours for ours in vars(methods).values())]
    return fingerprint([(method.fitter, method.options) for method in own]) if own else None


def check_source(method: MethodInfo) -> None:
    """Refuse to compute a cell with other code than its key names: on a worker, or long after the run."""
    spec = method.settings
    if isinstance(spec, LearnerSpec):
        here, there = source_of(spec.learner), spec.source
    elif not spec.is_object:
        here, there = rival_version(rival_class(method.name)), spec.version
    elif spec.estimator is None:
        raise InputError(f"results do not keep a {method.title} object.", "Run the experiment again.")
    else:
        return
    if here != there:
        raise InputError(f"{method.name} is version {here} here, not {there}.")
