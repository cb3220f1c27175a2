"""ImageNet weights, from Hugging Face or from a local file, in the order of axes that TensorFlow uses."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ..records import EyeMapError, Floats

REPOSITORIES = {"vgg16": "timm/vgg16.tv_in1k", "resnet50": "timm/resnet50.tv_in1k"}
_BATCH_NORM_EPSILON = 1e-5


def weights_file(name: str, folder: Path | None) -> Path:
    """`folder` holds vgg16.safetensors and resnet50.safetensors. Without one, the file is downloaded once."""
    if folder:
        return folder / f"{name}.safetensors"
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORIES[name], "model.safetensors"))
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        raise EyeMapError(
            f"The ImageNet weights of {name} could not be downloaded ({type(error).__name__}). Check the connection, "
            f"or save model.safetensors from huggingface.co/{REPOSITORIES[name]} as {name}.safetensors in a folder, "
            "and give that folder with --imagenet-folder."
        ) from error


def read_weights(path: Path) -> dict[str, Floats]:
    """The convolutions in a torchvision state dictionary, each with its batch normalisation folded in."""
    try:
        saved = {name: each.astype(np.float32, copy=False) for name, each in load_file(path).items()}
    except (OSError, SafetensorError, TypeError) as error:
        raise EyeMapError(f"{path} is missing, or is not a whole safetensors file. Save it again.") from error
    weights: dict[str, Floats] = {}
    for layer in (name.removesuffix(".weight") for name, each in saved.items() if each.ndim == 4):
        kernel = saved[f"{layer}.weight"].transpose(2, 3, 1, 0)
        bias = saved.get(f"{layer}.bias", np.zeros(kernel.shape[-1], np.float32))
        norm = layer.replace("conv", "bn").replace("downsample.0", "downsample.1")
        if f"{norm}.running_var" in saved:
            gain = saved[f"{norm}.weight"] / np.sqrt(saved[f"{norm}.running_var"] + _BATCH_NORM_EPSILON)
            kernel, bias = kernel * gain, saved[f"{norm}.bias"] + (bias - saved[f"{norm}.running_mean"]) * gain
        weights |= {f"{layer}.weight": kernel, f"{layer}.bias": bias}
    return weights
