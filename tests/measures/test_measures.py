import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from eyemap_core.measures import MEASURES, aoi
from eyemap_core.measures.glossary import MARK, glossary
from eyemap_core.records import Events, Kind, Recording, Samples, Trial
from eyemap_core.stimuli import NUMBERS
from tests.events.traces import during, pixels, planted, trial_of
from tests.measures.listed import listed, measured, on_items

FAST = Recording(nominal_rate_hz=500)


def test_a_rectangle_has_its_known_measures():
    measures = measured(listed(*pixels([0, 4, 4 + 3j, 3j, 0]), [100, 200, 200, 250, 290])).trials[0].measures
    expected = {
        "fixation_count": 5,
        "fixation_duration_ms": 200,
        "fixation_duration_mean_ms": 208,
        "fixation_duration_iqr_ms": 50,
        "longest_fixation_ms": 290,
        "brief_fixations_pct": 20,
        "viewing_time_s": 1.04,
        "scanpath_length_deg": 14,
        "step_length_deg": 3.5,
        "step_length_sd_deg": np.std([4, 3, 4, 3], ddof=1),
        "small_steps_pct": 0,
        "horizontal_steps_pct": 50,
        "leftward_steps_pct": 25,
        "turn_angle_deg": 90,
        "reversals_pct": 0,
        "scanned_area_deg2": 12,
        "dispersion_x_deg": np.std([0, 4, 4, 0, 0], ddof=1),
        "dispersion_y_deg": np.std([0, 0, 3, 3, 0], ddof=1),
        "centre_distance_deg": 2.4,
    }
    assert {key: measures[key] for key in expected} == pytest.approx(expected, rel=1e-5)


def test_grid_cells_have_dwell_counts_revisits_and_transitions():
    x, y = np.array([(100, 100), (120, 90), (900, 100), (-50, 0), (100, 100), (1280, 1024)]).T
    areas = aoi.grid(measured(listed(x, y)).trials[0], 2)
    np.testing.assert_array_equal(areas.dwell_ms, [[750, 250], [0, 250]])
    np.testing.assert_array_equal(areas.count, [[3, 1], [0, 1]])
    np.testing.assert_array_equal(areas.first_ms, [[0, 600], [np.nan, 1500]])
    np.testing.assert_array_equal(areas.revisits, [[1, 0], [0, 0]])
    assert np.argwhere(areas.transitions).tolist() == [[0, 1], [0, 3], [1, 0]]
    assert areas.entropy == pytest.approx(-(0.6 * np.log2(0.6) + 0.4 * np.log2(0.2)) / 2)
    assert areas.transition_entropy == pytest.approx(2 / 3 / 2)


def test_targets_are_areas_too():
    areas = aoi.targets(measured(on_items([0, 1, 1, 0, 2])).trials[0])
    assert areas.count[:4].tolist() == [2, 2, 1, 0]
    assert areas.revisits[:2].tolist() == [1, 0]


def test_the_main_sequence_is_recovered():
    amplitude = np.linspace(1, 20, 30)
    saccades = Events.listed(np.arange(30) * 300, np.full(30, 40), amplitude, amplitude, Kind.SACCADE)
    saccades = replace(saccades, amplitude_deg=amplitude, peak_velocity_deg_s=520 * (1 - np.exp(-amplitude / 6)))
    measures = measured(Trial("p", "s", events=saccades, recording=FAST)).trials[0].measures
    assert measures["main_sequence_vmax_deg_s"] == pytest.approx(520, rel=0.02)
    assert measures["main_sequence_constant_deg"] == pytest.approx(6, rel=0.03)
    assert measures["saccade_amplitude_deg"] == pytest.approx(10.5)


def test_only_small_horizontal_returns_are_square_wave_jerks():
    places = [0, 1, 0, 1, 0, 8, 0, 1j, 0, 2, 4]
    trial = replace(listed(*pixels(places), 300), recording=FAST)
    assert measured(trial).trials[0].measures["square_wave_jerks_per_min"] == pytest.approx(2 / (3.3 / 60))


def test_loss_precision_and_blink_rate_of_known_samples():
    time, place = planted(500, [0] * 10, noise_deg=0.05)
    place[during(time, 1000, 1150)] = np.nan
    written = ~during(time, 3000, 4050)
    measures = measured(trial_of(time[written], place[written])).trials[0].measures
    assert measures["data_loss_pct"] == pytest.approx(20)
    assert measures["invalid_samples_pct"] == pytest.approx(100 * 150 / 4950)
    assert measures["effective_rate_hz"] == pytest.approx(400)
    assert measures["precision_deg"] == pytest.approx(0.1, rel=0.05)
    assert measures["blink_rate_per_min"] == pytest.approx(60 / 4.95, rel=0.01)


def test_what_the_data_cannot_support_is_unavailable_with_the_reason():
    slow, fixations = measured(trial_of(*planted(60)), listed([1, 2], [3, 4])).trials
    assert slow.unavailable["peak_velocity_deg_s"] == "Needs a recording at 250 Hz or more."
    assert slow.measures["blink_rate_per_min"] == 0
    assert "blinks" in fixations.unavailable["blink_rate_per_min"]
    assert fixations.unavailable["data_loss_pct"] == "Needs raw samples."


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stimulus", ["picture", NUMBERS])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 50])
@pytest.mark.parametrize("value", [500.0, np.nan, np.inf])
def test_every_measure_is_a_number_or_has_a_reason(value, count, stimulus):
    place = np.full(count, value)
    visit = measured(
        listed(place, place, stimulus=stimulus),
        Trial("p", stimulus, Samples(np.arange(count) * 2.0, place, place)),
        Trial("p", stimulus, Samples(np.zeros(count), place, place)),
    )
    for each in (visit, *visit.trials):
        assert list(each.measures) == list(MEASURES)
        assert {key for key, number in each.measures.items() if not np.isfinite(number)} == set(each.unavailable)


def test_measures_are_written_with_their_unit():
    assert MEASURES["fixation_duration_ms"].format(245.4) == "245 ms"
    assert MEASURES["precision_deg"].format(0.0412) == "0.04°"
    assert MEASURES["data_loss_pct"].format(np.nan) == "unavailable"


def test_data_quality_is_never_behaviour():
    assert MEASURES["fixation_count"].behaviour
    assert not any(MEASURES[key].behaviour for key in ("data_loss_pct", "precision_deg", "target_offset_deg"))


def test_the_glossary_is_current():
    page = (Path(__file__).parents[2] / "docs" / "measures.md").read_text("utf-8")
    assert page.partition(MARK)[2] == glossary(), MARK


def test_measuring_imports_no_heavy_library():
    script = "import sys, eyemap_core.measures; print({'scipy', 'pandas', 'sklearn', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
