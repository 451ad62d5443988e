from c45ens.common.arrays import Floats
from c45ens.datasets.dataset import Dataset

class Context:
    def __init__(self, data: Dataset, weights: Floats, settings: object, **how: object) -> None: ...
