'''Builds numpydoc docstrings from shared parts, so that a parameter is described in one place.

A docstring names a part on a line of its own, and `fill_docstring` puts the part there:

    @fill_docstring(options=field_entries(ReadOptions))
    def read(path, **options):
        """Read a table.

        Parameters
        ----------
        path : str
            The file.
        $options
        """
'''

import json
import re
from collections.abc import Callable
from inspect import cleandoc
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

Documented = TypeVar("Documented", bound=Callable[..., Any])

_PLACEHOLDER = re.compile(r"^\$(\w+)$", re.MULTILINE)


def fill_docstring(**parts: str) -> Callable[[Documented], Documented]:
    """A decorator of a function or class. It replaces each line `$name` of the docstring by `parts[name]`.

    A part may be indented as a docstring is. The function or class is returned itself, not wrapped.
    """

    def fill(target: Documented) -> Documented:
        if target.__doc__ is not None:  # `python -OO` drops docstrings
            target.__doc__ = _PLACEHOLDER.sub(lambda line: cleandoc(parts[line[1]]), cleandoc(target.__doc__))
        return target

    return fill


def field_entries(model: type[BaseModel]) -> str:
    """A part for `fill_docstring`: an entry for each field of `model`, with its type, default and help."""
    entries = [_entry(name, field) for name, field in model.model_fields.items()]
    # Like a docstring that starts on its second line, this keeps its indentation through `cleandoc`.
    return "\n" + "\n".join(entries)


def _entry(name: str, field: FieldInfo) -> str:
    heading = f"{name} : {_type_text(field.annotation)}"
    if not field.is_required():
        heading += f", default={_value_text(field.get_default(call_default_factory=True))}"
    return f"{heading}\n    {field.description}"


def _type_text(annotation: Any) -> str:
    """A type as scikit-learn's docstrings write it, such as `list of str` or `{"a", "b"} or None`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type_text(arguments[0])
    if origin is Literal:
        return "{" + ", ".join(map(_value_text, arguments)) + "}"
    if origin in (Union, UnionType):
        return " or ".join(map(_type_text, arguments))
    if origin is dict:
        return f"dict of {_type_text(arguments[0])} to {_type_text(arguments[1])}"
    if origin is not None:
        return f"{origin.__name__} of {_type_text(arguments[0])}"
    if annotation is NoneType:
        return "None"
    if annotation is Path:
        return "path-like"
    return str(annotation.__name__)


def _value_text(value: object) -> str:
    """A value as Python code, with a string in double quotes unless it holds one."""
    if isinstance(value, str) and '"' not in value:
        return json.dumps(value)
    return repr(value)
