"""Changes that a user may accept to rescue a recording. `trial` is the trial's index in its visit."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Offset:
    """Move all gaze by this much."""

    trial: int
    right_px: float
    down_px: float
    kind: Literal["offset"] = "offset"

    @property
    def description(self) -> str:
        across = f"{abs(self.right_px):.0f} px {'left' if self.right_px < 0 else 'right'}"
        return f"Gaze moved {across} and {abs(self.down_px):.0f} px {'up' if self.down_px < 0 else 'down'}"


@dataclass(frozen=True)
class BetterEye:
    """Use one eye in place of the mean of both."""

    trial: int
    eye: str
    kind: Literal["eye"] = "eye"

    @property
    def description(self) -> str:
        return f"Only the {self.eye} eye used"


@dataclass(frozen=True)
class Trim:
    """Keep this part of the trial. Its clock then starts at `start_ms`."""

    trial: int
    start_ms: float
    end_ms: float
    kind: Literal["trim"] = "trim"

    @property
    def description(self) -> str:
        return f"Only {self.start_ms / 1000:.1f} s to {self.end_ms / 1000:.1f} s kept"


Correction = Offset | BetterEye | Trim
