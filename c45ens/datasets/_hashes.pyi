import numpy as np
from numpy.typing import NDArray

def mark_hashes(text: NDArray[np.uint8], offsets: NDArray[np.int32], bits: NDArray[np.uint8]) -> int: ...
