from typing import Any

from numpy.typing import NDArray

from c45ens.common.arrays import Ints

def unpack_nodes(columns: Ints, cuts: Ints, cases: Ints, sizes: Ints) -> tuple[NDArray[Any], list[int]]: ...
