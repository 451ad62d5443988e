"""The paper's four methods, each with an option that settles the open points of C4.5 another way."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field, create_model

from c45ens.ensembles import METHODS, Classifier, Method, Task
from c45ens.tree.interpretation import Interpretation
from c45ens.tree.settings import InterpretedSettings


def interpreted(method: Method) -> Method:
    def fitter(task: Task, options: Any, prunings: Sequence[bool]) -> list[Classifier]:
        if options.interpretation is not None:
            settings = InterpretedSettings(**task.settings.model_dump(), other=options.interpretation)
            task = replace(task, settings=settings)
        return method.fitter(task, options, prunings)

    option: Any = Interpretation | None, Field(default=None, description="None means ours.")
    options = create_model("InterpretedOptions", __base__=method.options, interpretation=option)
    return replace(method, name=f"interpreted-{method.name}", fitter=fitter, options=options)


C45 = interpreted(METHODS["c45"])
RANDOMIZATION = interpreted(METHODS["randomization"])
BAGGING = interpreted(METHODS["bagging"])
BOOSTING = interpreted(METHODS["boosting"])
