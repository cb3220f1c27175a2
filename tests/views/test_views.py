import numpy as np
import pytest

from eyemap_core.measures import measure_visit
from eyemap_core.records import Box, Events, Geometry, Kind, Protocol, Stimulus, Trial, Visit, fingerprint
from eyemap_core.views import BLINK_MEASURE, Form, heatmap
from eyemap_core.views.grids import stacked_maps, transition_maps
from eyemap_core.views.scanpaths import scanpath_image

SCREEN = Geometry(800, 800, 400, 400, 573)  # 20 px in a degree


def trial(points, duration_ms=200, kind=0, box=None):
    x, y = np.reshape(points, (-1, 2)).T
    events = Events.listed(np.arange(len(x)) * 1000, np.broadcast_to(duration_ms, x.shape), x, y, kind)
    protocol = Protocol(SCREEN, (Stimulus("A", box=box),))
    return measure_visit(Visit("P", (Trial("P", "A", events=events),)), protocol).trials[0]


@pytest.mark.parametrize("shape", [(32, 32), (8, 12), (256, 320)])
def test_a_heatmap_holds_the_seconds_of_its_fixations(shape):
    assert heatmap(trial([(210, 610), (500, 300)], [300, 700]), shape).sum() == pytest.approx(1, rel=0.03)


def test_a_heatmap_peaks_at_the_longest_fixation_and_is_as_wide_as_its_kernel():
    seconds = heatmap(trial([(205, 605)]), (80, 80), sigma_deg=2)
    assert np.unravel_index(seconds.argmax(), seconds.shape) == (60, 20)
    assert seconds[60, 24] / seconds[60, 20] == pytest.approx(np.exp(-0.5), rel=0.01)


def test_a_heatmap_covers_the_stimulus_and_leaves_out_what_is_off_it():
    seconds = heatmap(trial([(625, 425), (100, 100)], box=Box(400, 400, 400, 400)), (8, 8), sigma_deg=0.1)
    assert np.unravel_index(seconds.argmax(), seconds.shape) == (0, 4)
    assert seconds.sum() < 0.2


def test_the_scanpath_image_tells_a_path_from_its_reverse():
    points = [(100, 400), (400, 400), (700, 400)]
    forward, backward = scanpath_image(trial(points), 32), scanpath_image(trial(points[::-1]), 32)
    assert forward[:, :12, 0].sum() > 100 * forward[:, 20:, 0].sum()
    np.testing.assert_allclose(forward[..., ::-1], backward, atol=1e-9)
    assert forward.sum() == pytest.approx(30 + 3 * 2, rel=0.03)


def test_stacked_maps_count_dwell_fixations_path_and_blinks():
    kinds = [Kind.FIXATION, Kind.FIXATION, Kind.BLINK, Kind.FIXATION]
    maps = stacked_maps(trial([(50, 150), (50, 150), (50, 150), (350, 150)], kind=kinds), blinks=True)
    np.testing.assert_allclose(
        maps[1, :4].T, [[0.4, 0, 0, 0.2], [2, 0, 0, 1], [2.5, 5, 5, 2.5], [1, 0, 0, 0]], atol=0.5
    )
    assert maps[1, 0, 0] == pytest.approx(0.4)
    assert not maps[2:].any()


def test_transition_maps_hold_probabilities_and_revisits():
    home, right, below = (100, 100), (300, 100), (100, 300)
    maps = transition_maps(trial([home, right, home, below]))
    assert maps[0, 0, [1, 4, 16]].tolist() == [0.5, 0.5, 1]


FORMS = [
    *(Form(view, kind) for view in ("heatmap", "scanpath", "aoi") for kind in ("image", "picture")),
    Form("aoi", "image", (BLINK_MEASURE,)),
    Form("aoi", "binarised"),
    Form("aoi", "transitions"),
    Form("scanpath", "measures", ("fixation_count", "viewing_time_s")),
]


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize("points", [[], [(1, 1)], [(400, 400), (-1e7, 9e6), (400, 400), (400, 400)]])
def test_every_form_has_its_shape_whatever_the_gaze(form, points):
    values = form.of(trial(points))
    assert values.shape == form.shape(of_pictures=False)
    assert np.isfinite(values).all()
    assert form.kind != "picture" or 0 <= values.min() <= values.max() <= 1


@pytest.mark.parametrize("form", FORMS[:6], ids=str)
def test_no_form_is_rescaled_to_its_own_peak(form):
    assert form.of(trial([(410, 410)], 900)).sum() > 1.05 * form.of(trial([(410, 410)], 300)).sum()


def test_a_fingerprint_depends_on_the_gaze_alone():
    one, moved = trial([(100, 100), (300, 0)]).trial, trial([(100, 100), (301, 0)]).trial
    assert fingerprint(one) == fingerprint(Trial("other", "B", events=one.events)) != fingerprint(moved)
