"""A config as plain values, with the line that each came from.

Scalars stay strings until a setting asks for a type. That avoids YAML 1.1's `no` as false and `1e-3` as text.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import yaml

from c45ens.common.errors import InputError
from c45ens.common.limits import check_limit
from c45ens.experiment.config.spelling import Unquoted

Place = tuple[str | int, ...]  # the keys and list positions that lead to a value

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_MOST_SHOWN = 50


@dataclass
class Document:
    """A config's values, and the mistakes found in them so far."""

    origin: str
    value: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    mistakes: list[tuple[int, str]] = field(default_factory=list)

    def complain(self, place: Place, message: str) -> None:
        # A value reached through an alias has no line of its own: the alias's is the nearest.
        line = next((self.lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in self.lines), 0)
        keys = "".join(f".{part}" if isinstance(part, str) else "" if line else f"[{part}]" for part in place)
        where = [f"line {line}" if line else "", keys.removeprefix(".")]
        self.mistakes.append((line, ": ".join([*filter(None, where), message])))

    def rename(self, old: Place, new: Place) -> None:
        if old != new and old in self.lines:
            self.lines |= {
                new + at[len(old) :]: line for at, line in self.lines.items() if at[: len(old)] == old
            }

    def raise_mistakes(self) -> None:
        messages = [message for _, message in sorted(dict.fromkeys(self.mistakes), key=lambda m: m[0])]
        if len(messages) == 1:
            raise InputError(f"{self.origin}: {messages[0]}")
        if messages:
            shown = "".join(f"\n  {message}" for message in messages[:_MOST_SHOWN])
            rest = "\n  ..." if len(messages) > _MOST_SHOWN else ""
            raise InputError(f"{self.origin} has {len(messages)} mistakes:{shown}{rest}")


def from_values(values: object, origin: str) -> Document:
    return Document(origin, _expand(values, origin))


def from_yaml(text: str, origin: str) -> Document:
    document = Document(origin)
    try:
        roots = _Builder(document, yaml.parse(text, _PARSER)).roots()
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{origin}: {_syntax_mistake(error, text)}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{origin} is not a text file. Save the config as YAML, in UTF-8.") from error
    if len(roots) > 1:
        raise InputError(f"{origin} holds several configs, divided by `---`. Give each its own file.")
    document.value = _expand(roots[0] if roots else {}, origin)
    return document


def _syntax_mistake(error: yaml.MarkedYAMLError, text: str) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    begun = error.context_mark.line if error.context_mark else line
    content = "".join(text.split("\n")[line : line + 1])
    if "\t" in content.removesuffix(content.lstrip()):
        fix = "Indent with spaces, not tabs."
    elif "\xa0" in "".join(text.split("\n")[begun : line + 1]):
        fix = "There is a no-break space, as copying from a web page leaves. Type an ordinary space."
    elif content.startswith("```"):
        fix = "Remove the ``` lines."
    elif "\\" in content:
        fix = "Put a path with backslashes in single quotes."
    else:
        fix = "Check the indentation and brackets, and quote values that hold `: ` or start with a symbol."
    lines = f"line {line + 1}" if begun == line else f"lines {begun + 1} to {line + 1}"
    return f"{lines}: this is not valid YAML ({error.problem}). {fix}"


class _Builder:
    """Builds values from the parser's events, so that depth is checked before it costs anything."""

    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self.document = document
        self.events = events
        self.anchors: dict[str, Any] = {}
        self.count = 0

    def roots(self) -> list[Any]:
        values = (self.build(event, ()) for event in self.events if isinstance(event, yaml.NodeEvent))
        return [value for value in values if value is not None]

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def spend(self, count: int, where: str) -> None:
        self.count += count
        check_limit("config values", self.count, where)

    def build(self, event: Any, place: Place) -> Any:
        line = event.start_mark.line + 1
        where = f"{self.document.origin}: line {line}"
        check_limit("levels of nesting", len(place), where)
        self.spend(1, where)
        self.document.lines.setdefault(place, line)
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InputError(f"{where}: *{event.anchor} names no earlier value. Quote it, if it is text.")
            return self.anchors[event.anchor]
        if isinstance(event, yaml.SequenceStartEvent):
            value = [self.build(child, (*place, index)) for index, child in enumerate(self.children())]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self.mapping(place)
        elif event.style or event.tag:
            value = event.value
        else:
            value = None if event.value in _NULLS else Unquoted(event.value)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def mapping(self, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        lines = self.document.lines
        for event in self.children():
            line = event.start_mark.line + 1
            where = f"{self.document.origin}: line {line}"
            if not isinstance(event, yaml.ScalarEvent):
                raise InputError(f"{where}: a key must be a word, as in `domain: sonar`.")
            key = event.value
            first, lines[*place, key] = lines.get((*place, key)), line
            if key in own:
                self.document.complain(
                    (*place, key),
                    f"is given twice, first on line {first}. Keep one; a list holds several values.",
                )
            own[key] = self.build(next(self.events), (*place, key))
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if isinstance(other, dict):
                self.spend(len(other), where)
                own = other | own
            else:
                self.document.complain((*place, "<<"), "takes the alias of a mapping, as in `<<: *base`.")
        return own


def _expand(root: object, origin: str) -> Any:
    """A copy in lists and dicts, checked as it grows: aliases and cycles can stand for any amount."""
    count = 0

    def copy(value: object, depth: int) -> Any:
        nonlocal count
        count += 1
        check_limit("config values", count, origin)
        check_limit("levels of nesting", depth, origin)
        if isinstance(value, Mapping):
            return {str(key): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
            return [copy(item, depth + 1) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    return copy(root, 0)
