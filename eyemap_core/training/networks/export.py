"""Networks as LiteRT files, which score without TensorFlow."""

from collections.abc import Mapping, Sequence

import tensorflow as tf

from ...classifiers import LiteNetwork
from ...records import Floats
from .layers import Graph, Layers


def to_lite(graph: Graph, members: Sequence[Mapping[str, Floats]], input_shape: tuple[int, ...]) -> LiteNetwork:
    """The mean output of `graph` under each member's weights, in float32."""

    def mean_output(x: tf.Tensor) -> tf.Tensor:
        outputs = [graph(Layers({name: tf.constant(each) for name, each in weights.items()}), x) for weights in members]
        return sum(outputs[1:], outputs[0]) * (1 / len(outputs))

    function = tf.function(mean_output, autograph=False)
    traced = function.get_concrete_function(tf.TensorSpec((1, *input_shape)))
    return LiteNetwork(tf.lite.TFLiteConverter.from_concrete_functions([traced], function).convert())
