"""What a model file says, and the checks that it passes before it becomes a `Model`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from c45ens.common.errors import InputError
from c45ens.common.limits import check_limit
from c45ens.common.options import Options, mistakes
from c45ens.common.wording import quoted
from c45ens.datasets.schema import Label, Schema
from c45ens.ensembles import METHODS, from_state, to_state
from c45ens.ensembles.costs import cost_matrix
from c45ens.models.archive import damaged, read_archive, write_archive
from c45ens.models.description import LearnerDescription
from c45ens.models.model import Model


class _Header(Options):
    """The fields of `Model`. `table` is its schema, and `state` its classifier, as `to_state` gives it."""

    table: Schema
    learner: LearnerDescription
    pruned: bool
    seed: int
    n_rows: int = Field(ge=1)
    estimator: dict[str, Any]
    state: dict[str, Any]


def write_model(model: Model, path: Path) -> None:
    """Equal models give equal bytes. A file that is not a model is never replaced."""
    state, arrays = to_state(model.classifier)
    header = {
        "table": asdict(model.schema),
        "learner": LearnerDescription.of(model.learner).as_json(),
        "pruned": model.pruned,
        "seed": model.seed,
        "n_rows": model.n_rows,
        "estimator": model.estimator,
        "state": state,
    }
    write_archive(path, header, arrays)


def read_model(path: Path) -> Model:
    """Raises InputError unless the whole file is sound. Its method's name must be exact."""
    stored, arrays = read_archive(path)
    try:
        header = _Header.model_validate(stored)
    except ValidationError as error:
        raise damaged(path, str(mistakes(error)[0])) from error
    if (method := header.learner.method) not in METHODS:  # a file never decides what is imported
        fix = "Add it to `c45ens.ensembles.METHODS` before loading the model, or upgrade c45ens."
        raise InputError(f"its method, {quoted(method)}, is not installed.", fix, place=path)
    try:
        _check_schema(header.table)
        description, former_options = _without_former_options(header.learner)
        learner = description.build()
        cost_matrix(learner.costs, header.table.classes)
        classifier = from_state(header.state, arrays, header.table)
        classifier.record.update(former_options)
    except ValidationError as error:
        raise damaged(path, str(mistakes(error)[0])) from error
    except InputError as error:
        raise damaged(path, str(error)) from error
    schema = _with_units_as_stored(header.table, stored["table"]["attributes"])
    return Model(schema, classifier, learner, header.pruned, header.seed, header.n_rows, header.estimator)


def _without_former_options(stored: LearnerDescription) -> tuple[LearnerDescription, dict[str, Any]]:
    """The learner without the options that its method no longer takes, and those of them that were set."""
    former = METHODS[stored.method].former_options
    if former is None or stored.options.keys() != former.model_fields.keys():
        return stored, {}
    changed = former.model_validate(stored.options).model_dump(mode="json", exclude_defaults=True)
    return stored.model_copy(update={"options": {}}), changed


def _with_units_as_stored(schema: Schema, stored: list[dict[str, Any]]) -> Schema:
    """Version 1 stored no units. Its numbers may have been percentages, so their unit is unknown."""
    attributes = tuple(
        attribute if "unit" in fields else replace(attribute, unit=None)
        for attribute, fields in zip(schema.attributes, stored, strict=True)
    )
    return replace(schema, attributes=attributes)


def _check_schema(schema: Schema) -> None:
    """The checks that the types of its fields do not make."""
    check_limit("columns", len(schema.attributes), "its table")
    check_limit("classes", len(schema.classes), "its table")
    _check_distinct(schema.classes, "the classes")
    _check_distinct(tuple(attribute.name for attribute in schema.attributes), "the column names")
    if not schema.classes:
        raise InputError("it has no classes")
    for attribute in schema.attributes:
        check_limit("levels", len(attribute.levels), repr(attribute.name))
        _check_distinct(attribute.levels, f"the levels of {attribute.name!r}")
        if attribute.levels and attribute.kind != "nominal":
            raise InputError(f"{attribute.name!r} is {attribute.kind}, yet has levels")
        if attribute.blank is not None and attribute.blank not in attribute.levels:
            raise InputError(f"{attribute.name!r} lacks the level of its unknown values")
        if attribute.spelling not in (None, "day-first", "month-first", ".", ","):
            raise InputError(f"{attribute.name!r} has an unknown spelling")


def _check_distinct(labels: tuple[Label, ...], what: str) -> None:
    if len(set(labels)) < len(labels):
        raise InputError(f"{what} are not distinct")
