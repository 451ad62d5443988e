"""The `class_weight` and `costs` of a config."""

from dataclasses import replace

from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles.class_weights import read_class_weight
from c45ens.ensembles.costs import Costs, read_costs
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.design import MethodInfo, RivalSpec
from c45ens.experiment.external.rivals import describe_rival, parameter_defaults, rival_class


def class_weight_at(document: Document, place: Place, value: object) -> ClassWeight:
    with document.catching(place):
        return read_class_weight(value)
    return None


def costs_at(document: Document, place: Place, value: object) -> Costs:
    with document.catching(place):
        return read_costs(value)
    return None


def weighed(method: MethodInfo, class_weight: ClassWeight) -> MethodInfo:
    """The method with these class weights. A rival that can balance the classes itself does so."""
    if class_weight is None:
        return method
    if isinstance(class_weight, tuple):  # their order must not reach a cell's key
        class_weight = tuple(sorted(class_weight, key=lambda pair: str(pair[0])))
    elif (
        isinstance(spec := method.settings, RivalSpec)
        and not spec.is_object
        and has_own_class_weight(method.name)
    ):
        return describe_rival(method.name, {**spec.params, "class_weight": class_weight}, spec.input)
    return replace(method, settings=replace(method.settings, class_weight=class_weight))


def has_own_class_weight(rival: str) -> bool:
    return "class_weight" in parameter_defaults(rival_class(rival))[0]
