import numpy as np
import pytest

from eyemap_core.figures.comparison import time_per_target
from eyemap_core.figures.layers import Display, seconds_near
from eyemap_core.figures.overlay import overlay
from eyemap_core.figures.pictures import picture
from eyemap_core.figures.style import plain
from eyemap_core.measures import measure_visit
from eyemap_core.records import VIEWS, Box, Events, Geometry, Protocol, Stimulus, Trial, Visit
from eyemap_core.stimuli import NUMBERS, trail_stimulus

GEOMETRY = Geometry(1280, 1024, 376, 301, 700)
BOXED = Protocol(GEOMETRY, (Stimulus("boxed", box=Box(200, 100, 800, 400)),))


def trial_of(points, duration_ms=500, stimulus="boxed"):
    x, y = np.reshape(points, (-1, 2)).T
    events = Events.listed(np.arange(len(x)) * 1000, np.full(len(x), duration_ms), x, y)
    return measure_visit(Visit("p", (Trial("p", stimulus, events=events),)), BOXED).trials[0]


@pytest.mark.parametrize("kernel_deg", [0.5, 1, 2])
def test_a_lone_fixation_peaks_at_its_own_duration(kernel_deg):
    assert seconds_near(trial_of([(600, 300)]), kernel_deg).max() == pytest.approx(0.5, rel=0.03)


def test_the_overlay_puts_heat_and_fixations_at_their_screen_position():
    figure = overlay(trial_of([(400, 200)]), Display(("heatmap", "scanpath")))
    heat, dots = figure.data[0], figure.data[-1]
    row, column = np.unravel_index(heat.z.argmax(), heat.z.shape)
    assert (heat.x0 + column * heat.dx, heat.y0 + row * heat.dy) == pytest.approx((400, 200), abs=3)
    assert (dots.x[0], dots.y[0]) == (400, 200)
    assert (figure.layout.xaxis.range, figure.layout.yaxis.range) == ((200, 1000), (500, 100))


def test_the_time_window_keeps_each_fixations_own_number():
    figure = overlay(trial_of([(300, 200), (500, 200), (700, 200)]), Display(("scanpath",), window_s=(0.9, 1.9)))
    assert (list(figure.data[-1].x), list(figure.data[-1].text)) == ([500], [2])


@pytest.mark.parametrize("view", VIEWS)
def test_a_picture_is_darkest_where_the_person_looked(view):
    pixels = picture(trial_of([(900, 160)]), view)[:400].astype(int).sum(axis=2)
    assert pixels.shape == (400, 800)
    assert pixels[60, 700] < pixels[340, 100] - 100


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("points", [[], [(-3000, 9e9)]])
def test_no_gaze_on_the_stimulus_leaves_it_bare(view, points):
    trial = trial_of(points)
    assert (picture(trial, view)[150, 300] == 244).all()
    assert overlay(trial, Display((view,), transitions=True)).layout.images


def test_time_per_target_counts_from_the_last_target_reached():
    targets = trail_stimulus(NUMBERS, (1280, 1024)).targets
    looked = [(target.x_px, target.y_px) for number, target in enumerate(targets) if number != 5]
    bars, missed = time_per_target(trial_of(looked, stimulus=NUMBERS)).data
    assert list(missed.x) == [5]
    assert bars.y[[4, 6]] == pytest.approx([1, 1])


def test_text_for_plotly_is_not_markup():
    assert plain("<b>$x$ %{y}") == "&lt;b&gt;&#36;x&#36; %&#123;y}"
