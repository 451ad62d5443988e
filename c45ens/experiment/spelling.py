"""How a config spells things: a bare value, the option in a message, and a whole design."""

import math
import re
from typing import Any, get_args

import yaml

from c45ens.common.errors import Option
from c45ens.common.options import Options
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.design import Design, DomainInfo, Evaluation, TestName
from c45ens.tree.settings import TreeSettings

# The keys that hold keys of their own.
GROUPS: dict[str, type[Options]] = {"tree": TreeSettings, "evaluation": Evaluation}
_WORDS = {"true": True, "false": False, "none": None}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_LONG_TEXT = 100  # text of this length is never a number; `int` would refuse thousands of digits


class Unquoted(str):
    """A scalar written without quotes, which may therefore stand for a number or a truth value."""


def typed(value: object) -> Any:
    """A value for which no setting declares a type, such as a rival's parameter, as Python would read it."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Unquoted):
        return value
    if len(value) < _LONG_TEXT and _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdigit() else float(value)
    # Lower-case `none` stays text: several libraries take it as a choice.
    return str(value) if value == "none" else _WORDS.get(value.lower(), str(value))


def as_key(option: Option) -> str:
    """An option as a config spells it, within the key that it goes under."""
    name = option.name
    # `test` is both a domain's test file and the significance test.
    is_significance_test = name == "test" and option.value in get_args(TestName)
    is_for_reading = name in ReadOptions.model_fields and not is_significance_test
    if option.value is None:
        return f"the domain's `{name}`" if is_for_reading else f"`{name}`"
    if option.value is ...:
        pair = f"{name}: ..."
    else:
        mapping = _dump({name: option.value}, default_flow_style=True, width=math.inf)
        pair = mapping.strip()[1:-1]  # without its braces
    if is_for_reading:
        return f"`domain: {{path: ..., {pair}}}`"
    group = next((key for key, model in GROUPS.items() if name in model.model_fields), None)
    return f"`{group}: {{{pair}}}`" if group else f"`{pair}`"


def config_text(design: Design) -> str:
    """A config with every default spelt out, which gives the same design."""
    config = {
        "domain": [_domain_entry(label, domain) for label, domain in design.domains.items()],
        "method": [
            {"name": method.name, "label": label, **method.settings.as_config()}
            for label, method in design.methods.items()
        ],
        **design.settings.model_dump(mode="json"),
    }
    return _dump(config, default_flow_style=None)


def _domain_entry(label: str, domain: DomainInfo) -> dict[str, Any]:
    source = domain.source or {"data": "a data frame"}
    entry = source | {"label": label, "noise": list(domain.noise), "noise_kind": domain.noise_kind}
    if domain.costs is not None:
        rows = (dict(zip(domain.classes, row, strict=True)) for row in domain.costs)
        entry["costs"] = dict(zip(domain.classes, rows, strict=True))
    return entry


def _dump(value: object, **layout: Any) -> str:
    return str(yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, **layout))


class _Dumper(yaml.SafeDumper):
    """Also quotes the text, such as 'None' or '1e3', that only we would read back as something else."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "'" if typed(Unquoted(text)) != text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)
