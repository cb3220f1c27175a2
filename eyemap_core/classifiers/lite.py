"""Running a trained network with LiteRT."""

import math
import threading
from functools import cached_property
from typing import Any

import numpy as np

from ..records import Floats

_MOST_VALUES = 300_000_000
_LARGE_BYTES = 20_000_000


class LiteNetwork:
    """A network as the bytes of a LiteRT file that takes one input at a time."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        # Threads that share an interpreter get each other's results, with no error.
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return LiteNetwork, (self.content,)

    @cached_property
    def _interpreter(self) -> Any:
        from ai_edge_litert.interpreter import Interpreter, OpResolverType

        # The accelerated kernels announce themselves on standard error, and only a large network gains by them.
        large = len(self.content) > _LARGE_BYTES
        kernels = OpResolverType.AUTO if large else OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        interpreter = Interpreter(model_content=self.content, num_threads=1, experimental_op_resolver_type=kernels)
        if sum(math.prod(tensor["shape"].tolist()) for tensor in interpreter.get_tensor_details()) > _MOST_VALUES:
            raise ValueError("the network is larger than any that EyeMap trains")
        interpreter.allocate_tensors()
        return interpreter

    def __call__(self, inputs: Floats) -> Floats:
        with self._lock:
            interpreter = self._interpreter
            (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
            outputs = np.empty((len(inputs), *result["shape"][1:]), np.float32)
            for row, each in enumerate(inputs):
                interpreter.set_tensor(source["index"], each[None].astype(np.float32))
                interpreter.invoke()
                outputs[row] = interpreter.get_tensor(result["index"])[0]
        return outputs
