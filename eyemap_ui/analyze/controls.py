"""The visit against controls: the clinic's own on this protocol, else the model's."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from eyemap_core.figures.comparison import among_controls
from eyemap_core.figures.layers import as_seconds_near
from eyemap_core.figures.overlay import map_over_stimulus
from eyemap_core.records import MeasuredVisit
from eyemap_core.reports import wording
from eyemap_core.scoring.reference import FEWEST_CONTROLS, Reference, Standing, load_reference, standings
from eyemap_core.views import heatmap
from eyemap_ui.charts import show_chart
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store

from .shown import Shown
from .viewer import choose_trial


@dataclass(frozen=True)
class Comparison:
    standings: dict[str, Standing]
    whose: str = ""
    with_heatmaps: Callable[[], Reference] = Reference


def compare(shown: Shown) -> Comparison:
    from eyemap_core.store.comparisons import clinic_reference

    store, measured, model = the_store(), shown.analysis.measured, shown.model
    held, simulated = store.visits.holding(measured.visit), measured.visit.simulated
    ids = [held.patient] if held else []

    def among(reference: Reference) -> dict[str, Standing]:
        return standings(measured, reference, age=shown.age, ids=ids) if measured.quality.usable else {}

    if version := store.protocols.find(shown.inputs.protocol, simulated):
        reference = clinic_reference(store, version.key, simulated)

        def with_heatmaps() -> Reference:
            key = version.key, [control.id for control in reference.controls]
            found = remembered(
                "analyze.controls", key, lambda: clinic_reference(store, version.key, simulated, heatmaps=True)
            )
            return found.others(measured, *ids)

        if found := among(reference):
            return Comparison(found, f"this clinic's {'simulated ' * simulated}controls", with_heatmaps)
    if model and shown.analysis.score.fused is not None:
        trained_on = load_reference(model.path).others(measured, *ids)
        whose = f"the model's {'simulated ' * model.summary.simulated}controls"
        return Comparison(among(trained_on), whose, lambda: trained_on)
    return Comparison({})


def against_controls(shown: Shown) -> None:
    comparison, measured = compare(shown), shown.analysis.measured
    if not measured.quality.usable:
        st.info("A recording that should be made again is not compared with controls.")
    elif not comparison.standings:
        st.info(
            f"This needs at least {FEWEST_CONTROLS} controls who saw the same stimuli. Save their visits and label "
            "them HC on the Patients page, or file a whole cohort on the Cohort page."
        )
    else:
        if shown.analysis.score.demonstration:
            st.warning(wording.DEMONSTRATION)
        st.caption(
            f"Compared with {comparison.whose}, on the same stimuli. "
            "With this many measures, a healthy person is often beyond every control on one of them."
        )
        headlines = [each for each in comparison.standings.values() if each.measure.headline]
        show_chart(among_controls(headlines or list(comparison.standings.values())), "controls")
        _heatmaps(measured, comparison.with_heatmaps(), shown.key)


def _heatmaps(measured: MeasuredVisit, reference: Reference, key: str) -> None:
    trial = choose_trial(measured, f"analyze.compared.{key}")
    if (found := reference.heatmap(trial.stimulus.name)) is None:
        st.caption("No control saw this stimulus.")
        return
    average, count = found
    maps = {"This visit": heatmap(trial, average.shape), f"Average of {count} controls": average}
    maps = {title: as_seconds_near(cells, trial) for title, cells in maps.items()}
    most = max(float(each.max()) for each in maps.values())
    for (title, seconds), column in zip(maps.items(), st.columns(2), strict=True):
        with column:
            st.markdown(f"**{title}**")
            show_chart(map_over_stimulus(trial.stimulus, trial.box, seconds, most=most, title="Time"), f"mean-{title}")
