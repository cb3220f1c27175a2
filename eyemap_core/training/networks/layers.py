"""Layers as plain functions of named weights.

A network that holds no state is traced once and then serves every fold, epoch and tuning trial, from any thread.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import tensorflow as tf

# One thread gives the same sums on any number of cores; the folds run side by side instead. A program that has
# already used TensorFlow keeps its own setting.
with suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

Dropout = Callable[[tf.Tensor], tf.Tensor]
Shapes = dict[str, tuple[int, ...]]


@dataclass
class Layers:
    """Gives each layer its weights by name. Without weights it gives zeros, which serves to learn their `shapes`."""

    weights: Mapping[str, tf.Tensor] | None = None
    dropout: Dropout = tf.identity
    shapes: Shapes = field(default_factory=dict)

    def _weight(self, name: str, *shape: int) -> tf.Tensor:
        self.shapes[name] = shape
        return tf.zeros(shape) if self.weights is None else self.weights[name]

    def conv(self, name: str, x: tf.Tensor, filters: int, size: int = 3, stride: int = 1) -> tf.Tensor:
        kernel = self._weight(f"{name}.weight", size, size, x.shape[-1], filters)
        return tf.nn.bias_add(tf.nn.conv2d(x, kernel, stride, "SAME"), self._weight(f"{name}.bias", filters))

    def strided(self, name: str, x: tf.Tensor, filters: int, size: int, stride: int, margin: int) -> tf.Tensor:
        """A convolution with an even margin, as the ImageNet weights expect. "SAME" would shift it by a pixel."""
        kernel = self._weight(f"{name}.weight", size, size, x.shape[-1], filters)
        summed = tf.nn.conv2d(padded(x, margin), kernel, stride, "VALID")
        return tf.nn.bias_add(summed, self._weight(f"{name}.bias", filters))

    def dense(self, name: str, x: tf.Tensor, units: int) -> tf.Tensor:
        flat = tf.reshape(x, (-1, x.shape[1:].num_elements()))
        kernel = self._weight(f"{name}.weight", flat.shape[-1], units)
        return tf.nn.bias_add(flat @ kernel, self._weight(f"{name}.bias", units))


Graph = Callable[[Layers, tf.Tensor], tf.Tensor]


def padded(x: tf.Tensor, margin: int) -> tf.Tensor:
    return tf.pad(x, [(0, 0), (margin, margin), (margin, margin), (0, 0)])


def traced_shapes(graph: Graph, input_shape: tuple[int, ...]) -> tuple[Shapes, tuple[int, ...]]:
    """The shapes of a graph's weights, and of its output for one input."""
    layers = Layers()
    output = graph(layers, tf.zeros((1, *input_shape)))
    return layers.shapes, tuple(output.shape[1:])
