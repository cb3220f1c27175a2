"""An ImageNet network, split into the trunk that stays frozen and the block that is fine-tuned."""

from collections.abc import Mapping
from pathlib import Path

from ...classifiers import LiteNetwork
from ...records import EyeMapError, Floats
from ..imagenet import read_weights
from .architectures import GRAPHS, TRUNKS
from .export import to_lite
from .layers import Shapes, traced_shapes


def split(name: str, path: Path, input_shape: tuple[int, ...]) -> tuple[LiteNetwork, dict[str, Floats]]:
    """The trunk, and the starting weights of the last block. An embedding is all trunk."""
    weights = read_weights(path)
    frozen, features_shape = traced_shapes(TRUNKS[name], input_shape)
    tuned = traced_shapes(GRAPHS[name], features_shape)[0] if name in GRAPHS else {}
    block = _taken(weights, {key: shape for key, shape in tuned.items() if not key.startswith("head")}, path)
    return to_lite(TRUNKS[name], [_taken(weights, frozen, path)], input_shape), block


def _taken(weights: Mapping[str, Floats], shapes: Shapes, path: Path) -> dict[str, Floats]:
    for name, shape in shapes.items():
        if name not in weights or weights[name].shape != shape:
            raise EyeMapError(
                f"{path} holds another network: its {name} is missing or has another shape. "
                "Give torchvision's weights for this network, saved as safetensors."
            )
    return {name: weights[name] for name in shapes}
