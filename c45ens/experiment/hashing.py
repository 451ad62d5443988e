"""Digests, seeds and random draws that are the same on every machine.

A key or a seed is a digest of what a thing is. It never depends on the thing's position in a config, or on
the order in which cells run.
"""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray


def digest(*parts: object) -> str:
    """The SHA-256, in hexadecimal, of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive_seed(*identity: object) -> int:
    """A 63-bit seed. Identities that differ at all get unrelated streams."""
    return int(digest(*identity)[:16], 16) >> 1


def raw_draws(seed: int, count: int) -> NDArray[np.uint64]:
    """Random 64-bit numbers. Sorting by them shuffles.

    NumPy keeps a bit generator's raw stream fixed across releases, but not what `Generator`'s methods give.
    """
    return np.random.PCG64(seed).random_raw(count)
