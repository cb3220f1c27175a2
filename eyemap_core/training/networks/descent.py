"""Adam on cross-entropy, with all of a network's weights in one vector and a whole epoch in one call."""

import math
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from ...records import Floats
from .layers import Dropout, Graph, Layers, traced_shapes

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-7
_AVERAGED_STEPS = 30


class State(NamedTuple):
    """`average` is the running mean of the weights. It is what predicts, since it lacks the last batch's noise."""

    weights: tf.Tensor
    average: tf.Tensor
    mean: tf.Tensor
    variance: tf.Tensor
    step: tf.Tensor

    @classmethod
    def start(cls, weights: Floats) -> "State":
        values = tf.constant(weights, tf.float32)
        return cls(values, values, tf.zeros_like(values), tf.zeros_like(values), tf.constant(0.0))

    def stepped(self, gradient: tf.Tensor, rate: tf.Tensor) -> "State":
        step = self.step + 1
        mean = _BETA_1 * self.mean + (1 - _BETA_1) * gradient
        variance = _BETA_2 * self.variance + (1 - _BETA_2) * tf.square(gradient)
        unbiased_rate = rate * tf.sqrt(1 - _BETA_2**step) / (1 - _BETA_1**step)
        weights = self.weights - unbiased_rate * mean / (tf.sqrt(variance) + _EPSILON)
        average = self.average + (weights - self.average) / tf.minimum(1 + step / 4, _AVERAGED_STEPS)
        return State(weights, average, mean, variance, step)


class Descent:
    """A network's traced functions, for inputs of one shape."""

    def __init__(self, graph: Graph, input_shape: tuple[int, ...]) -> None:
        self.graph, self.input_shape = graph, input_shape
        self.shapes, _ = traced_shapes(graph, input_shape)
        vector, number, table = tf.TensorSpec([None]), tf.TensorSpec([]), tf.TensorSpec([None, None])
        state = State(vector, vector, vector, vector, number)
        batches, seed = tf.TensorSpec([None, None, *input_shape]), tf.TensorSpec([], tf.int64)
        traced = partial(tf.function, autograph=False)
        self.logits = traced(self._logits, input_signature=[vector, tf.TensorSpec([None, *input_shape])])
        self.epoch = traced(self._epoch, input_signature=[state, batches, table, table, number, number, seed])

    def named(self, weights: tf.Tensor) -> dict[str, tf.Tensor]:
        parts = tf.split(weights, [math.prod(shape) for shape in self.shapes.values()])
        return {name: tf.reshape(part, shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}

    def initial(self, given: Mapping[str, Floats], rng: np.random.Generator) -> Floats:
        """The given weights, and He's random ones elsewhere. The head starts at zero, which favours neither group."""

        def start(name: str, shape: tuple[int, ...]) -> Floats:
            if name in given:
                return given[name]
            if len(shape) == 1 or name.startswith("head"):
                return np.zeros(shape, np.float32)
            return rng.standard_normal(shape, np.float32) * math.sqrt(2 / math.prod(shape[:-1]))

        return np.concatenate([start(name, shape).ravel() for name, shape in self.shapes.items()])

    def _logits(self, weights: tf.Tensor, x: tf.Tensor, dropout: Dropout = tf.identity) -> tf.Tensor:
        output = self.graph(Layers(self.named(weights), dropout), x)
        return tf.reduce_mean(output, axis=range(1, output.shape.rank))

    def _epoch(
        self,
        state: State,
        x: tf.Tensor,
        y: tf.Tensor,
        weight: tf.Tensor,
        rate: tf.Tensor,
        dropout: tf.Tensor,
        seed: tf.Tensor,
    ) -> tuple[State, tf.Tensor]:
        """The state after one step for each batch along the first axis, and the logits that were met on the way."""

        def step(index: tf.Tensor, state: State, met: tf.Tensor) -> tuple[tf.Tensor, State, tf.Tensor]:
            drop = partial(tf.nn.experimental.stateless_dropout, rate=dropout, seed=[seed, tf.cast(index, tf.int64)])
            logits = self._logits(state.weights, x[index], drop)
            loss = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(y[index], logits) * weight[index])
            (gradient,) = tf.gradients(loss, state.weights)
            return index + 1, state.stepped(gradient, rate), tf.concat([met, logits], 0)

        free = tf.TensorShape(None)
        return tf.while_loop(
            lambda index, *_: index < tf.shape(x)[0],
            step,
            (0, state, tf.zeros([0])),
            shape_invariants=(tf.TensorShape([]), State(*[free] * len(state)), free),
            parallel_iterations=1,
        )[1:]


descent_for = lru_cache(maxsize=32)(Descent)
