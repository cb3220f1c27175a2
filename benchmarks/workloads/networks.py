"""One fold of training, as EyeMap does it and as plain Keras would."""

import numpy as np

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import no_progress
from eyemap_core.training import TrainingSettings, check
from eyemap_core.training.candidates import slots_for
from eyemap_core.training.fitting import Fit, run
from eyemap_core.training.imagenet import read_weights, weights_file
from eyemap_core.training.selection import Selection
from eyemap_core.training.validation import outer_folds
from eyemap_core.views import Form

from . import Work

_PICTURE = (224, 224, 3)
_FEWEST_PASSES = 18
"""Five folds of six epochs, the fewest that early stopping allows, each over the 60% that is learnt from."""


def _cohort(cases: str, controls: str, seed: str) -> tuple[Selection, np.ndarray]:
    selection = check(simulate_cohort(int(cases), int(controls), int(seed))).selection
    return selection, outer_folds(selection.is_case, TrainingSettings())[0]


def our_fold(max_epochs: str, *cohort: str) -> Work:
    """The default trio on one core. Another fold goes first, since tracing is done once for all folds."""
    selection, folds = _cohort(*cohort)
    trio = [slot.candidates[0] for slot in slots_for(selection, TrainingSettings(), no_progress)]

    def fold(number: int) -> None:
        split = selection.is_case, folds != number, folds == number
        for each in trio:
            run(Fit(each.table, each.family.defaults, *split, number, int(max_epochs)))

    fold(1)
    return lambda: fold(0)


def keras_fold(max_epochs: str, *cohort: str) -> Work:
    """The CNN and the VNet on pictures, with every core, and without the SVM."""
    import keras
    from keras import layers

    def cnn(x):
        for filters in (32, 64):
            x = layers.MaxPool2D()(layers.Conv2D(filters, 3, padding="same", activation="relu")(x))
        return x

    def vnet(x):
        skips = [layers.Conv2D(8, 3, padding="same", activation="elu")(x)]
        for filters in (16, 24, 32):
            skips.append(layers.Conv2D(filters, 2, 2, activation="elu")(skips[-1]))
        x = skips.pop()
        for skip in reversed(skips):
            x = layers.ELU()(layers.Conv2DTranspose(skip.shape[-1], 2, 2)(x) + skip)
        return x

    def fit(body, x: np.ndarray) -> None:
        source = keras.Input(_PICTURE)
        head = layers.Dense(2, activation="softmax")(layers.Dropout(0.3)(layers.Flatten()(body(source))))
        model, stop = keras.Model(source, head), keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True)
        model.compile("adam", "sparse_categorical_crossentropy", jit_compile=False)
        model.fit(
            x[fold > 1], y[fold > 1], 16, int(max_epochs), 0, [stop], validation_data=(x[fold == 1], y[fold == 1])
        )
        model.predict(x[fold == 0], verbose=0)

    selection, folds = _cohort(*cohort)
    fold, y = folds[selection.person], selection.is_case[selection.person].astype(int)
    pictures = [np.array([Form(view, "picture").of(each) for each in selection.trials]) for view in ("heatmap", "aoi")]
    keras.utils.set_random_seed(0)
    return lambda: list(map(fit, (cnn, vnet), pictures))


def transfer(name: str, trunk_output: str, count: str) -> Work:
    """Passes over some pictures, with the frozen trunk's output "cached" or "recomputed" in each."""
    import tensorflow as tf

    from eyemap_core.training.networks.architectures import GRAPHS, TRUNKS
    from eyemap_core.training.networks.descent import State, descent_for
    from eyemap_core.training.networks.layers import Layers, traced_shapes

    rng, weights = np.random.default_rng(0), read_weights(weights_file(name, None))
    pictures, ones = rng.random((int(count), *_PICTURE), np.float32), np.ones((1, int(count)), np.float32)
    frozen_shapes, features_shape = traced_shapes(TRUNKS[name], _PICTURE)
    frozen = {key: tf.constant(weights[key]) for key in frozen_shapes}
    trunk = tf.function(lambda x: TRUNKS[name](Layers(frozen), x), autograph=False)
    descent = descent_for(GRAPHS[name], tuple(features_shape))
    state = State.start(descent.initial({key: each for key, each in weights.items() if "head" not in key}, rng))

    def passes(number: int) -> None:
        for done in range(number):
            if trunk_output == "recomputed" or not done:
                features = trunk(pictures)
            descent.epoch(state, features[None], ones, ones, 1e-4, 0.3, 0)

    passes(1)
    return lambda: passes(_FEWEST_PASSES)
