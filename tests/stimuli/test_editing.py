import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from eyemap_core.records import Box, Geometry, Protocol, ReadError, Stimulus, Target
from eyemap_core.stimuli import trail_protocol
from eyemap_core.stimuli.editing import share_on_targets, target_labels, with_geometry, with_picture, with_stimulus

BARE = Protocol(Geometry(1000, 800), (Stimulus("Maze"),))


def picture(width, height):
    content = io.BytesIO()
    Image.new("L", (width, height)).save(content, "PNG")
    return content.getvalue()


@pytest.mark.parametrize(
    ("placement", "box"),
    [("fitted", Box(100, 0, 800, 800)), ("actual size", Box(300, 200, 400, 400)), ("stretched", Box(0, 0, 1000, 800))],
)
def test_a_picture_joins_the_stimulus_of_its_name(placement, box):
    (stimulus,) = with_picture(BARE, "maze.PNG", picture(400, 400), placement).stimuli
    assert (stimulus.name, stimulus.box) == ("Maze", box)


def test_targets_keep_their_place_on_the_picture():
    protocol = with_picture(BARE, "maze.png", picture(400, 400), "actual size")
    protocol = with_stimulus(protocol, replace(protocol.stimuli[0], targets=(Target("1", 400, 300, 10),)))
    assert with_picture(protocol, "maze.png", picture(400, 400)).stimuli[0].targets == (Target("1", 300, 200, 20),)
    (wider,) = with_geometry(protocol, Geometry(3000, 1600)).stimuli
    assert (wider.box, wider.targets) == (Box(1100, 400, 800, 800), (Target("1", 1300, 600, 20),))


def test_our_trails_are_drawn_afresh_for_another_screen():
    assert with_geometry(trail_protocol(Geometry(1280, 1024)), Geometry(800, 600)) == trail_protocol(Geometry(800, 600))


def test_two_stimuli_cannot_share_a_name():
    with pytest.raises(ReadError, match="'maze'"):
        with_stimulus(BARE, Stimulus("other", aliases=("MAZE.png",)))


def test_labels_and_the_share_of_fixations_on_targets():
    assert target_labels("alternating", 5) == ["1", "A", "2", "B", "3"]
    assert target_labels("letters", 28)[25:] == ["Z", "AA", "BB"]
    targets = [Target("1", 0, 0, 5), Target("2", 100, 0, 10)]
    assert share_on_targets(targets, np.array([[3, 4], [4, 4], [100, 9], [50, 0]])) == 0.5
