"""One stream as files: its arrays in stream-N.safetensors, its networks in stream-N.tflite and trunk-N.tflite."""

from collections.abc import Mapping

import numpy as np
from safetensors.numpy import load, save

from ...classifiers import Decider, LiteNetwork, Neighbours, RbfMachine, Scaler
from ..streams import Fitted, Stream
from .manifest import DeciderName, StreamEntry

_DECIDERS: dict[DeciderName, type] = {"rbf": RbfMachine, "neighbours": Neighbours, "network": LiteNetwork}


def array_file(arrays: Mapping[str, np.ndarray]) -> bytes:
    return save({name: np.ascontiguousarray(each) for name, each in arrays.items()})


def stream_files(stream: Stream, number: int) -> tuple[StreamEntry, dict[str, bytes]]:
    decider, scaler = stream.fitted.decider, stream.fitted.scaler
    arrays = {f"scaler.{name}": each for name, each in vars(scaler).items()} if scaler else {}
    files = {f"trunk-{number}.tflite": stream.trunk.content} if stream.trunk else {}
    if isinstance(decider, LiteNetwork):
        files[f"stream-{number}.tflite"] = decider.content
    else:
        arrays |= {f"decider.{name}": each for name, each in vars(decider).items()}
    entry = StreamEntry(
        form=stream.form,
        classifier=stream.classifier,
        weight=stream.weight,
        calibration=stream.fitted.calibration,
        decider=next(name for name, kind in _DECIDERS.items() if isinstance(decider, kind)),
    )
    return entry, files | {f"stream-{number}.safetensors": array_file(arrays)}


def read_stream(entry: StreamEntry, files: Mapping[str, bytes], number: int, stimuli: tuple[str, ...]) -> Stream:
    arrays = load(files[f"stream-{number}.safetensors"])

    def part(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): each for name, each in arrays.items() if name.startswith(prefix)}

    decider: Decider
    if entry.decider == "network":
        decider = LiteNetwork(files[f"stream-{number}.tflite"])
    else:
        decider = _DECIDERS[entry.decider](**part("decider."))
    fitted = Fitted(Scaler(**part("scaler.")) if part("scaler.") else None, decider, entry.calibration)
    trunk = LiteNetwork(files[name]) if (name := f"trunk-{number}.tflite") in files else None
    return Stream(entry.form, entry.classifier, entry.weight, stimuli, fitted, trunk)
