from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from eyemap_core.scoring.explain import contributions, evidence_map

TRIAL = SimpleNamespace(stimulus=SimpleNamespace(name="A"))
KEYS = ("fixation_count", "viewing_time_s", "step_length_deg", "blink_rate_per_min")


@dataclass
class Known:
    """A stream whose rule is known, and whose typical input is all ones."""

    kind: str
    seen: np.ndarray
    rule: object
    activation: np.ndarray | None = None

    @property
    def form(self):
        return SimpleNamespace(kind=self.kind, measures=KEYS, of=lambda trial: self.seen)

    def log_odds(self, inputs, stimuli):
        assert len(inputs) == len(stimuli)
        return np.array([self.rule(each) for each in inputs])

    def typical(self, stimulus):
        return np.ones_like(self.seen)

    def activation_map(self, trial, stimulus):
        return self.activation


@pytest.mark.parametrize(("kind", "shape"), [("image", (32, 32, 1)), ("binarised", (8, 8, 1)), ("image", (16, 24, 3))])
def test_occlusion_finds_the_places_that_a_stream_reads(kind, shape):
    stream = Known(kind, np.full(shape, 3.0), lambda image: 2 * image[0, -1, 0] - image[-1, 0, 0])
    expected = np.zeros((8, 8))
    expected[0, -1], expected[-1, 0] = 4, -2
    found = evidence_map(stream, TRIAL)
    assert found.method == "occlusion"
    assert found.log_odds == pytest.approx(expected)


def test_a_pooled_heads_map_adds_up_to_its_log_odds():
    found = evidence_map(Known("picture", np.ones((4, 4, 3)), None, np.array([[4.0, 0], [0, 2]])), TRIAL)
    assert (found.method, found.log_odds.sum()) == ("activation", 1.5)


@pytest.mark.parametrize("kind", ["measures", "transitions"])
def test_inputs_that_are_not_places_have_no_map(kind):
    assert evidence_map(Known(kind, np.ones(4), np.sum), TRIAL) is None


def test_contributions_are_shapley_values():
    stream = Known("measures", np.array([3.0, 2, 5, np.nan]), lambda x: x[0] * x[1] - x[2])
    found = contributions(stream, [TRIAL, TRIAL])
    assert [each.measure.key for each in found] == ["step_length_deg", "fixation_count", "viewing_time_s"]
    assert [each.log_odds for each in found] == pytest.approx([-4, 3, 2])
