"""The largest inputs that c45ens takes. Anything larger is refused before the work starts."""

from c45ens.common.errors import InputError, Option

LIMITS = {
    "rows": 50_000_000,
    "columns": 100_000,
    "table cells": 2_000_000_000,
    "levels": 1_000_000,
    "classes": 10_000,
    "classes for robust": 1_000,
    "ensemble members": 100_000,
    "experiment cells": 1_000_000,
    "methods": 1_000,
    "levels of nesting": 20,
    "config values": 50_000,
    "config bytes": 1_000_000,
}


def check_limit(what: str, count: int, where: str | Option) -> None:
    """Refuse `count` of `what`, found in `where`, if that is past the limit."""
    if count > LIMITS[what]:
        raise InputError(
            f"{count:,} {what} is past the limit of {LIMITS[what]:,}.", "Use fewer.", place=where
        )
