"""A config as plain values, with the line that each came from and the mistakes found in them.

Scalars stay strings until a setting asks for a type. That avoids YAML 1.1's `no` as false and `1e-3` as text.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import yaml

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.experiment.spelling import Unquoted, as_key

Place = tuple[str | int, ...]  # the keys and list positions that lead to a value

_NULLS = {"", "~", "null", "Null", "NULL"}
_BARE = "!bare"  # our tag for a scalar with neither quotes nor a tag
_MOST_SHOWN = 50
_ODD_SPACE = re.compile(r"(?:^ *|^[^#]*?[-:,])[\xa0\u2007\u202f]")  # where YAML needs an ordinary one
_RETYPE = "There is a no-break space, as copying from a web page leaves. Type an ordinary space."


class Document:
    """Made from Python's values or YAML's nodes. Its mistakes are in the config's words, whoever reads it."""

    def __init__(self, root: object, origin: str) -> None:
        self.origin = origin
        self.lines: dict[Place, int] = {}
        self.mistakes: list[tuple[int, Message]] = []
        self._count = 0
        self.value = self._plain(root, ())

    def complain(self, place: Place, problem: str, *fix: str | Option, within: str = "") -> None:
        line = next((self.lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in self.lines), 0)
        keys = "".join(f".{part}" if isinstance(part, str) else "" if line else f"[{part}]" for part in place)
        where = f"{self.origin}, line {line}" if line else self.origin
        where = ": ".join(filter(None, [where, keys.removeprefix("."), within]))
        self.mistakes.append((line, Message(problem, Message("", *fix).words(as_key), place=where)))

    @contextmanager
    def catching(self, place: Place, within: str = "") -> Iterator[None]:
        """Note an InputError as mistakes at `place`, or at the keys there that it names, and go on."""
        try:
            yield
        except InputError as error:
            for message in error.messages:
                at = message.place
                keys, inner = ((*place, at.name), within) if isinstance(at, Option) else (place, at or within)
                self.complain(keys, message.problem, *message.fix, within=inner)

    def rename(self, old: Place, new: Place) -> None:
        if old != new and old in self.lines:
            self.lines |= {new + at[len(old) :]: n for at, n in self.lines.items() if at[: len(old)] == old}

    def raise_mistakes(self) -> None:
        messages = [message for _, message in sorted(dict.fromkeys(self.mistakes), key=lambda m: m[0])]
        if len(messages) > _MOST_SHOWN:
            messages[_MOST_SHOWN:] = [Message(f"... and {len(messages) - _MOST_SHOWN:,} more.")]
        if messages:
            raise InputError(messages)

    def _plain(self, value: object, place: Place) -> Any:
        """A copy in lists and dicts, checked as it grows: aliases and cycles can stand for any amount."""
        self._count += 1
        check_limit("config values", self._count, self.origin)
        check_limit("levels of nesting", len(place), self.origin)
        if isinstance(value, yaml.Node):
            self.lines.setdefault(place, value.start_mark.line + 1)
            if isinstance(value, yaml.MappingNode):
                return self._mapping(value, place)
            if value.tag == _BARE:
                return None if value.value in _NULLS else Unquoted(value.value)
            value = value.value
        if isinstance(value, Mapping):
            return {str(key): self._plain(item, (*place, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
            return [self._plain(item, (*place, index)) for index, item in enumerate(value)]
        return value.item() if isinstance(value, np.generic) else value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                where = f"{self.origin}, line {line}"
                raise InputError("a key must be a word, as in `domain: sonar`.", place=where)
            if not key.style and _ODD_SPACE.match(key.value):
                raise InputError("this is not valid YAML.", _RETYPE, place=f"{self.origin}, line {line}")
            at = (*place, key.value)
            first, self.lines[at] = self.lines.get(at), line
            if key.value in own:
                fix = "Keep one; a list holds several values."
                self.complain(at, f"is given twice, first on line {first}.", fix)
            own[key.value] = self._plain(item, at)
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if isinstance(other, dict):
                own = other | own
            else:
                self.complain((*place, "<<"), "takes the alias of a mapping, as in `<<: *base`.")
        return own


def from_yaml(text: str, origin: str) -> Document:
    class Loader(yaml.CBaseLoader):
        """The composer recurses in C, so the limits are checked in the hooks that it calls at each node."""

        depth = count = 0

        def descend_resolver(self, parent: yaml.Node | None, index: object) -> None:
            where = f"{origin}, line {parent.start_mark.line + 1}" if parent else origin
            check_limit("levels of nesting", self.depth, where)
            check_limit("config values", self.count, where)
            self.depth += 1
            self.count += index is not None  # a key has no index

        def ascend_resolver(self) -> None:
            self.depth -= 1

        def resolve(self, kind: type[yaml.Node], value: object, implicit: Any) -> str:
            return _BARE if kind is yaml.ScalarNode and implicit[0] else "!"

    try:
        roots = (n for n in yaml.compose_all(text, Loader) if not (n.tag == _BARE and n.value in _NULLS))
        root, another = next(roots, None), next(roots, None)
    except yaml.MarkedYAMLError as error:
        raise _syntax_mistake(error, text, origin) from error
    except yaml.YAMLError as error:
        raise InputError("this is not text.", "Save the config as YAML, in UTF-8.", place=origin) from error
    if another:
        raise InputError(
            "it holds several configs, divided by `---`.", "Give each its own file.", place=origin
        )
    return Document(root or {}, origin)


def _syntax_mistake(error: yaml.MarkedYAMLError, text: str, origin: str) -> InputError:
    line = error.problem_mark.line if error.problem_mark else 0
    begun = error.context_mark.line if error.context_mark else line
    problem, content = error.problem, "".join(text.split("\n")[line : line + 1])
    # YAML reads on past such a space, and stumbles on a later line.
    odd = [at for at, earlier in enumerate(text.split("\n")[: line + 1]) if _ODD_SPACE.match(earlier)]
    if odd:
        begun, line, fix = odd[-1], odd[-1], _RETYPE
    elif problem == "found undefined alias":
        fix = "A word after `*` names an earlier value. Quote it, if it is text."
    elif isinstance(error, yaml.composer.ComposerError):
        problem, fix = error.context, "Give each `&` a name of its own."
    elif "\t" in content.removesuffix(content.lstrip()):
        fix = "Indent with spaces, not tabs."
    elif "\xa0" in "".join(text.split("\n")[begun : line + 1]):
        fix = _RETYPE
    elif content.startswith("```"):
        fix = "Remove the ``` lines."
    elif "\\" in content:
        fix = "Put a path with backslashes in single quotes."
    else:
        fix = "Check the indentation and brackets, and quote values that hold `: ` or start with a symbol."
    lines = f"line {line + 1}" if begun == line else f"lines {begun + 1} to {line + 1}"
    return InputError(f"this is not valid YAML ({problem}).", fix, place=f"{origin}, {lines}")
