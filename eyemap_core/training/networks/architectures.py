"""The six networks. Each ends in the log-odds of a case, which is a two-class softmax with one output fewer.

The ImageNet networks come in two parts, a frozen trunk and the last block with a pooled head, and name their weights
as torchvision does.
"""

import tensorflow as tf

from .layers import Graph, Layers, padded

relu, elu = tf.nn.relu, tf.nn.elu
_IMAGENET_MEAN, _IMAGENET_SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_VNET_FILTERS = (8, 16, 24, 32)
_RESNET_STAGES = ((64, 3), (128, 4), (256, 6), (512, 3))


def ann(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    x = relu(layers.dense("second", relu(layers.dense("first", x, 1024)), 512))
    return layers.dense("head", layers.dropout(x), 1)


def cnn(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    """The first stride costs a smooth map nothing, and saves three quarters of the work."""
    x = relu(tf.nn.max_pool2d(layers.conv("first", x, 32, stride=2), 2, 2, "SAME"))
    x = relu(tf.nn.max_pool2d(layers.conv("second", x, 64), 2, 2, "SAME"))
    return layers.dense("head", layers.dropout(x), 1)


def vnet(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    """Four levels down by strided convolutions and up by transposed ones, with a skip across each."""
    skips = [elu(layers.conv("down0", x, _VNET_FILTERS[0]))]
    for level, filters in enumerate(_VNET_FILTERS[1:], 1):
        skips.append(elu(layers.conv(f"down{level}", skips[-1], filters, size=2, stride=2)))
    x = skips.pop()
    for level, skip in reversed(list(enumerate(skips))):
        doubled = tf.nn.depth_to_space(layers.conv(f"up{level}", x, 4 * skip.shape[-1], size=1), 2)
        x = elu(doubled[:, : skip.shape[1], : skip.shape[2]] + skip)
    return layers.dense("head", layers.dropout(x), 1)


def vgg16_trunk(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    x = _standardised(x)
    for filters, indices in ((64, (0, 2)), (128, (5, 7)), (256, (10, 12, 14)), (512, (17, 19, 21))):
        x = tf.nn.max_pool2d(_features(layers, x, filters, indices), 2, 2, "VALID")
    return x


def vgg16_block(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    return tf.nn.max_pool2d(_features(layers, x, 512, (24, 26, 28)), 2, 2, "VALID")


def resnet50_trunk(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    x = tf.nn.max_pool2d(padded(relu(layers.strided("conv1", _standardised(x), 64, 7, 2, 3)), 1), 3, 2, "VALID")
    blocks = [(stage, index, width) for stage, (width, n) in enumerate(_RESNET_STAGES, 1) for index in range(n)]
    for stage, index, width in blocks[:-1]:
        x = _bottleneck(layers, f"layer{stage}.{index}", x, width, stride=2 if stage > 1 and not index else 1)
    return x


def resnet50_block(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    return _bottleneck(layers, "layer4.2", x, 512, stride=1)


def resnet50_embedding(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(resnet50_block(layers, resnet50_trunk(layers, x)), axis=(1, 2))


def alexnet_trunk(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    x = tf.nn.max_pool2d(relu(layers.strided("features.0", _standardised(x), 64, 11, 4, 2)), 3, 2, "VALID")
    return tf.nn.max_pool2d(relu(layers.conv("features.3", x, 192, size=5)), 3, 2, "VALID")


def alexnet_block(layers: Layers, x: tf.Tensor) -> tf.Tensor:
    return tf.nn.max_pool2d(_features(layers, _features(layers, x, 384, (6,)), 256, (8, 10)), 3, 2, "VALID")


def _standardised(x: tf.Tensor) -> tf.Tensor:
    return (x - _IMAGENET_MEAN) / _IMAGENET_SD


def _features(layers: Layers, x: tf.Tensor, filters: int, indices: tuple[int, ...]) -> tf.Tensor:
    for index in indices:
        x = relu(layers.conv(f"features.{index}", x, filters))
    return x


def _bottleneck(layers: Layers, name: str, x: tf.Tensor, width: int, stride: int) -> tf.Tensor:
    """Batch normalisation is folded into the convolutions. The stride is on the 3 × 3 one, unlike Keras's."""
    y = relu(layers.strided(f"{name}.conv2", relu(layers.conv(f"{name}.conv1", x, width, 1)), width, 3, stride, 1))
    if x.shape[-1] != 4 * width:
        x = layers.conv(f"{name}.downsample.0", x, 4 * width, 1, stride)
    return relu(x + layers.conv(f"{name}.conv3", y, 4 * width, 1))


def _pooled(block: Graph) -> Graph:
    """Pooling and a linear head commute, so this gives the class activation map, whose mean is the output."""
    return lambda layers, x: layers.conv("head", layers.dropout(block(layers, x)), 1, size=1)


GRAPHS: dict[str, Graph] = {
    "ann": ann,
    "cnn": cnn,
    "vnet": vnet,
    "vgg16": _pooled(vgg16_block),
    "resnet50": _pooled(resnet50_block),
    "alexnet": _pooled(alexnet_block),
    "alexnet-whole": _pooled(lambda layers, x: alexnet_block(layers, alexnet_trunk(layers, x))),
}
TRUNKS: dict[str, Graph] = {
    "vgg16": vgg16_trunk,
    "resnet50": resnet50_trunk,
    "alexnet": alexnet_trunk,
    "embedding": resnet50_embedding,
}
