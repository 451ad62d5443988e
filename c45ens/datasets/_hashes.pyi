import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints

def mark_hashes(text: NDArray[np.uint8], offsets: NDArray[np.int32], bits: NDArray[np.uint8]) -> int: ...
def hash_rows(X: Floats, columns: Ints) -> NDArray[np.uint64]: ...
