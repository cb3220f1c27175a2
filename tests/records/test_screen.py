import numpy as np
import pytest

from eyemap_core.records import Geometry, GeometryError, Samples, resolve_screen


def test_pixels_per_degree():
    assert resolve_screen(Geometry(1000, 500, 500, 250, 573)).px_per_deg == pytest.approx((20, 20), rel=1e-3)


def test_earlier_sources_win_and_later_ones_fill_gaps():
    screen = resolve_screen(
        Geometry(distance_mm=600), Geometry(800, 600, distance_mm=700), Geometry(800, 600, 400, 300)
    )
    assert (screen.distance_mm, screen.width_mm, screen.assumed) == (600, 400, ())


def test_another_screens_size_is_not_borrowed_and_guesses_are_named():
    screen = resolve_screen(Geometry(1000, 500), Geometry(800, 600, 400, 300, 700))
    assert screen.assumed == ("screen size 280 × 140 mm", "viewing distance 650 mm")


def test_a_resolution_is_never_guessed():
    with pytest.raises(GeometryError, match="resolution"):
        resolve_screen(Geometry(distance_mm=700))


def test_centimetres_given_as_millimetres_are_refused():
    with pytest.raises(GeometryError, match="unit"):
        Geometry(distance_mm=70)


@pytest.mark.parametrize("rate_hz", [60, 120, 300, 1250, 2000])
def test_the_rate_is_unbiased_by_whole_millisecond_stamps_and_a_pause(rate_hz):
    time = np.floor(np.arange(3000) * 1000 / rate_hz)
    time[2000:] += 60_000
    assert Samples(time, time, time).rate_hz == pytest.approx(rate_hz, rel=0.005)
