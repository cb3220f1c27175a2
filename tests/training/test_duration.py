from eyemap_core.training import PRESETS
from eyemap_core.training.duration import duration_words, expected_seconds


def test_more_work_is_expected_to_take_longer():
    standard = PRESETS["standard"]
    heavier = [PRESETS["compare"], PRESETS["thorough"], standard.model_copy(update={"permutations": 19})]
    assert all(expected_seconds(each, 120) > 2 * expected_seconds(standard, 120) for each in heavier)
    assert expected_seconds(standard, 3500) > expected_seconds(standard, 120)


def test_a_duration_is_a_range():
    assert [duration_words(each) for each in (20, 600, 14400)] == ["up to 2 minutes", "5 to 20 minutes", "2 to 8 hours"]
