import itertools

import numpy as np
import pytest

from eyemap_core.records import Geometry, Protocol, Stimulus
from eyemap_core.stimuli import ALTERNATING, LAYOUTS, LETTERS, NUMBERS, stimulus_for, trail_protocol, trail_stimulus
from eyemap_core.stimuli.picture import open_picture


def side(a, b, c):
    return np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_trail_never_crosses_itself_and_its_items_are_three_degrees_apart(name):
    centres = LAYOUTS[name].centres_px
    for (a, b), (c, d) in itertools.combinations(itertools.pairwise(centres), 2):
        assert not (side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0)
    assert min(np.hypot(a[0] - b[0], a[1] - b[1]) for a, b in itertools.combinations(centres, 2)) >= 125


def test_the_compared_trails_are_equally_long():
    lengths = [np.hypot(*np.diff(LAYOUTS[name].centres_px, axis=0).T).sum() for name in (NUMBERS, LETTERS, ALTERNATING)]
    assert max(lengths) / min(lengths) < 1.01
    assert LAYOUTS[ALTERNATING].labels[:4] == ("1", "A", "2", "B")


def test_targets_lie_where_the_picture_draws_them_on_a_wide_screen():
    stimulus = trail_stimulus(NUMBERS, (1920, 1080))
    pixels = np.asarray(open_picture(stimulus.image, "trail"))
    assert pixels.shape == (1080, 1920)
    for target in stimulus.targets:
        assert pixels[round(target.y_px), round(target.x_px + target.radius_px - 2)] < 100


def test_a_trial_finds_its_stimulus_by_alias_file_name_or_our_own_name():
    protocol = Protocol(Geometry(800, 600), (Stimulus("A", ("tmt_a",)),))
    assert stimulus_for(r"C:\pictures\TMT_A.JPG", protocol, (800, 600)).name == "A"
    assert len(stimulus_for("EyeMap-Numbers-v1.png", protocol, (800, 600)).targets) == 20
    assert stimulus_for("numbers.png", protocol, (800, 600)) == Stimulus("numbers.png")


def test_a_protocols_targets_are_not_used_at_another_resolution():
    protocol = trail_protocol(Geometry(1280, 1024))
    assert stimulus_for(NUMBERS, protocol, (640, 512)).targets[0].x_px == protocol.stimuli[0].targets[0].x_px / 2
