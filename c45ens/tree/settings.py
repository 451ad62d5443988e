"""C4.5's options, declared once for the config, the command line and the estimators."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from c45ens.common.options import Options
from c45ens.tree.interpretation import Interpretation


class TreeSettings(Options):
    variant: Literal["release8", "classic"] = Field(
        default="release8", description="How a numeric cut is picked: as in Release 8, or as before it."
    )
    confidence: float = Field(default=0.25, gt=0, le=1, description="Pruning confidence; lower prunes more.")
    min_cases: int = Field(
        default=2, ge=1, lt=2**31, description="A test needs two branches with at least this many cases."
    )
    min_gap: float = Field(default=0.0, ge=0, description="Never cut between values this close or closer.")
    subsets: bool = Field(default=False, description="Test nominal attributes by groups of values.")
    criterion: Literal["gain_ratio", "gain"] = Field(
        default="gain_ratio", description="The score by which tests are compared."
    )
    max_depth: int | None = Field(
        default=None,
        ge=1,
        lt=2**31,
        description="The most tests from the root to a leaf; by default any number.",
    )

    @property
    def interpretation(self) -> Interpretation | None:
        """None for ours."""
        return None

    @model_serializer(mode="wrap")
    def _without_none(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """An experiment's cells are keyed by this, so an option that is not set must not change it."""
        return {name: value for name, value in dump(self).items() if value is not None}


class InterpretedSettings(TreeSettings):
    """Settings of the classic variant under another interpretation. Only the plain search follows one."""

    variant: Literal["classic"] = "classic"
    other: Interpretation

    @property
    def interpretation(self) -> Interpretation:
        return self.other


class Randomization(Options):
    pool: int = Field(default=20, ge=1, le=100_000, description="Draw each test from this many best splits.")
    mean_gain_filter: bool = Field(
        default=True, description="Leave out splits whose gain is below the node's mean, as C4.5 does."
    )
    draw: Literal["uniform", "gain"] = Field(
        default="uniform", description="Draw from the pool uniformly, or in proportion to gain."
    )
