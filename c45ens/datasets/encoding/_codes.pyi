from typing import Any

from numpy.typing import NDArray

from c45ens.common.arrays import Bools, Floats

def copy_codes(codes: NDArray[Any], into: Floats) -> None: ...
def mark_present(codes: Any, n: int) -> Bools | None: ...
