"""How the score came about."""

import streamlit as st

from eyemap_core.figures.decision import fusion_plot, measure_weights, stimulus_parts
from eyemap_core.figures.overlay import map_over_stimulus
from eyemap_core.records import VIEW_TITLES, MeasuredVisit
from eyemap_core.reports import wording
from eyemap_core.scoring import Model
from eyemap_core.scoring.explain import contributions, evidence_map
from eyemap_core.stimuli import stimulus_title
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain

from .shown import Shown
from .summary import bars
from .viewer import choose_trial


def decision(shown: Shown) -> None:
    score = shown.analysis.score
    if score.fused is None or shown.model is None:
        st.info(f"This visit was not scored. {plain(score.reason)}")
    else:
        left, right = st.columns(2, gap="large")
        with left:
            st.markdown("**The three views and their mean**")
            show_chart(fusion_plot(score), "fusion")
        with right:
            st.markdown("**Each stimulus alone**")
            if any(each.by_stimulus for each in score.streams):
                show_chart(stimulus_parts(score), "parts")
            else:
                st.caption(wording.OUT_OF_FOLD)
        if not all(each.weight for each in score.streams):
            st.markdown("**Every classifier that this model keeps**")
            named = [(f"{VIEW_TITLES[each.view]}: {each.classifier}", each) for each in score.streams]
            bars(score, [(name + ("" if each.weight else " (not fused)"), each.probability) for name, each in named])
        if not score.out_of_fold and st.toggle("Show what the model relied on", key="analyze.why"):
            _why(shown, shown.model)
    if score.skipped:
        st.markdown("**Trials that the model left out**")
        st.markdown("\n".join(f"- {plain(stimulus_title(name))}: {plain(why)}" for name, why in score.skipped.items()))


def _why(shown: Shown, model: Model) -> None:
    groups, measured = model.groups, shown.analysis.measured
    trials = model.usable(measured, demonstrate=shown.choices.demonstrate)[0]
    st.caption(
        f"Orange moved the score towards {plain(groups.case)}, blue towards {plain(groups.control)}. "
        "This is a check on the model: the measures say what the eyes did."
    )
    scored = MeasuredVisit(measured.visit, tuple(trials), measured.quality, measured.settings)
    trial = choose_trial(scored, f"analyze.why.{shown.key}")
    streams = [stream for stream in model.streams if stream.weight]
    for stream, column in zip(streams, st.columns(len(streams)), strict=True):
        with column:
            if found := evidence_map(stream, trial):
                st.markdown(f"**{VIEW_TITLES[stream.view]}** · {found.method} map")
                chart = map_over_stimulus(
                    trial.stimulus, trial.box, found.log_odds, diverging=True, unit="", height_px=280
                )
            else:
                st.markdown(f"**{VIEW_TITLES[stream.view]}** · measures that weighed most")
                chart = measure_weights(contributions(stream, trials), groups)
            show_chart(chart, f"why-{stream.view}")
