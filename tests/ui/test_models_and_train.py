from dataclasses import replace

import pytest

from eyemap_core.store import open_store
from eyemap_core.training import Pairing, train
from eyemap_ui.cohort.draft import ChosenCohort, Draft
from tests.store.clinic import ADMIN
from tests.store.training import COHORT, QUICK
from tests.ui.driving import button, opened

TABS = ["Right and wrong", "Classifiers", "In your clinic", "Baselines and subgroups", "Training", "Model card"]
AT_TWO_SITES = replace(
    COHORT,
    participants=tuple(replace(each, details={"site": "AB"[each.is_case]}) for each in COHORT.participants),
)


@pytest.mark.parametrize("tab", TABS)
def test_the_demonstration_fills_every_tab_and_is_marked_as_simulated(tab):
    app = opened("models", **{"models.tab": tab})
    shown = app.tabs[TABS.index(tab)]
    assert shown.get("plotly_chart") or shown.table or "Weak generalisation" in shown.markdown[0].value
    assert any("These people are simulated" in each.value for each in app.markdown)
    assert not app.error and "Activate…" not in [each.label for each in app.button]


def test_a_confound_stops_training_until_it_is_overridden():
    app = opened("train", **{"cohort.chosen": ChosenCohort(Draft("Two sites", {}), AT_TWO_SITES)})
    assert "Site alone separates the groups" in app.error[0].value
    assert button(app, "Start training").disabled
    app.checkbox[0].check().run()
    assert not button(app, "Start training").disabled


def test_a_view_without_a_classifier_cannot_be_started():
    app = opened("train", **{"cohort.chosen": ChosenCohort(Draft("Cohort", {}), COHORT)})
    app.radio[0].set_value("custom").run().multiselect(key="train.fused.aoi").set_value([]).run()
    assert "needs a classifier" in app.warning[0].value and button(app, "Start training").disabled


def test_a_tuned_model_shows_its_search_and_an_overridden_one_cannot_be_activated(tmp_path):
    tuned = {"tuning": "tpe", "trials": 5, "folds": 2, "inner_folds": 2, "further": (Pairing.parse("aoi:svm"),)}
    train(AT_TWO_SITES, tmp_path / "model", QUICK.model_copy(update=tuned | {"override_confounds": True}))
    open_store().models.add(ADMIN, tmp_path / "model", "Confounded")
    app = opened("models", **{"models.tab": "Training", "models.stream": "aoi: SVM"})
    assert {each.label: set(each.options) for each in app.selectbox}["Setting"] == {"C", "gamma"}
    assert button(app, "Activate…").disabled and "confound" in button(app, "Activate…").help
