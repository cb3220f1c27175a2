"""The visit's report: two pages of A4."""

import datetime as dt
import math
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO

import cv2
from reportlab.graphics.shapes import Drawing, Line, Rect
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Image, KeepTogether, SimpleDocTemplate, Spacer, Table

from .. import __version__
from ..figures import style
from ..figures.pictures import picture
from ..measures import MEASURES
from ..records import VIEW_TITLES, VIEWS, Analysis, EyeMapError, MeasuredTrial, MeasuredVisit
from ..scoring.reference import Standing
from ..stimuli import trial_titles
from . import wording
from .pdf_text import Text

LONGEST_COMMENT = 1500
_MOST_COMMENT_LINES = 20
_MOST_TRIALS = 4
_MOST_REASONS = 4
_MARGIN = 42
_WIDTH = A4[0] - 2 * _MARGIN - 12
_GREY, _ALERT = "#5f6368", "#b3471a"
_ONE_AT_A_TIME = threading.Lock()
"""ReportLab's registered fonts hold state while a document is built."""


@dataclass(frozen=True)
class ReportNotes:
    """What the clinic adds. `conditions` maps a label such as "Eyewear" to its text; no signer means a draft."""

    conditions: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    signer: str = ""
    amendment: int = 0

    def __post_init__(self) -> None:
        if len(self.comment) > LONGEST_COMMENT or self.comment.count("\n") >= _MOST_COMMENT_LINES:
            raise EyeMapError(f"Shorten the comment to {LONGEST_COMMENT} characters in {_MOST_COMMENT_LINES} lines.")


def report_pdf(analysis: Analysis, standings: Mapping[str, Standing] = {}, notes: ReportNotes = ReportNotes()) -> bytes:
    measured = analysis.measured
    story = [
        Text("EyeMap gaze report" + (f", amendment {notes.amendment}" if notes.amendment else ""), 17, bold=True),
        Text(wording.stamp(analysis), 10, bold=True, colour=_ALERT),
        *_section("Visit", *_conditions(measured, notes)),
        *_section(f"Recording quality: {measured.quality.verdict}", *_quality(measured)),
        *_section(wording.headline(analysis.score), *_decision(analysis)),
        *_pictures(measured),
        *_section("Measures, as the mean over usable trials", _measures(measured, standings)),
        *_section("Limits", *(Text(f"• {limit}") for limit in wording.LIMITS)),
        *_section("Clinician's comment", Text(notes.comment or "None."), Spacer(0, 8), _signature(notes)),
    ]

    def footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
        words = f"{_brief(measured.visit.participant)} · Page {document.page} · EyeMap {__version__}"
        text = Text(
            f"{words}\n{wording.stamp(analysis)} {wording.RESEARCH_ONLY}".replace("\n ", "\n"), 6.5, colour=_GREY
        )
        text.wrapOn(canvas, _WIDTH, _MARGIN)
        text.drawOn(canvas, _MARGIN + 6, 16)

    content = BytesIO()
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    with _ONE_AT_A_TIME:
        SimpleDocTemplate(content, pagesize=A4, title="EyeMap gaze report", **margins).build(story, footer, footer)
    return content.getvalue()


def _brief(text: str, most: int = 90) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _section(title: str, *parts: Flowable) -> list[Flowable]:
    return [Spacer(0, 9), KeepTogether([Text(title, 11.5, bold=True), Spacer(0, 2), *parts])]


def _table(rows: Sequence[Sequence[object]], shares: Sequence[float], *, ruled: bool = False) -> Table:
    rules = [("LINEBELOW", (0, 0), (-1, -1), 0.25, HexColor("#d5d5d5"))] if ruled else []
    padding = [(f"{side}PADDING", (0, 0), (-1, -1), size) for side, size in (("LEFT", 0), ("TOP", 1), ("BOTTOM", 1))]
    cells = [[Text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return Table(
        cells, [share * _WIDTH for share in shares], style=[*rules, *padding, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    )


def _conditions(measured: MeasuredVisit, notes: ReportNotes) -> list[Flowable]:
    visit, first = measured.visit, measured.trials[0]
    screen, recording, samples = first.screen, first.trial.recording, first.trial.samples
    rate = "list of fixations" if samples is None else f"{samples.rate_hz:.0f} Hz"
    facts = {
        "Participant": visit.participant,
        "Date": str(visit.date or "not in the recording"),
        "Medication": visit.medication,
        **notes.conditions,
        "Recording": ", ".join(filter(None, [recording.tracker or recording.format, rate])),
        "Screen": f"{screen.width_px} × {screen.height_px} px, {screen.width_mm:.0f} mm wide, "
        f"at {screen.distance_mm:.0f} mm",
        "Events": "as listed in the file" if samples is None else f"{measured.settings.detector} detector",
    }
    cells = [cell for label, text in facts.items() if text for cell in (Text(label, colour=_GREY), _brief(text))]
    cells += [""] * (len(cells) % 4)
    rows = [cells[at : at + 4] for at in range(0, len(cells), 4)]
    return [_table(rows, (0.12, 0.36, 0.12, 0.4)), Text(wording.assumptions(measured), colour=_ALERT)]


def _listed(sentences: Sequence[str]) -> list[Flowable]:
    more = [f"And {len(sentences) - _MOST_REASONS} more, in the JSON."] if len(sentences) > _MOST_REASONS else []
    return [Text(f"• {_brief(sentence, 260)}") for sentence in [*sentences[:_MOST_REASONS], *more]]


def _quality(measured: MeasuredVisit) -> list[Flowable]:
    corrections = [f"Corrected: {correction.description}" for correction in measured.corrections]
    return [*(_listed(measured.quality.reasons) or [Text("No problem was found.")]), *_listed(corrections)]


def _bar(probability: float) -> Drawing:
    width, drawing = 0.5 * _WIDTH, Drawing(0.5 * _WIDTH, 11)
    drawing.add(Rect(0, 2, width, 7, fillColor=HexColor("#e8e8e8"), strokeColor=None))
    colour = HexColor(style.leaning(probability))
    drawing.add(Rect(0, 2, width * probability, 7, fillColor=colour, strokeColor=None))
    drawing.add(Line(width / 2, 0, width / 2, 11, strokeWidth=0.5))
    return drawing


def _decision(analysis: Analysis) -> list[Flowable]:
    score, model = analysis.score, analysis.model
    parts: list[Flowable] = [Text(wording.explanation(score))]
    if score.fused is not None and model:
        bars = [
            (f"{VIEW_TITLES[each.view]} ({each.classifier})", each.probability) for each in score.streams if each.weight
        ]
        rows = [(name, _bar(value), wording.probability(value)) for name, value in [*bars, ("Fused", score.fused)]]
        skipped = [f"{name} was left out: {reason}" for name, reason in score.skipped.items()]
        parts += [Spacer(0, 3), _table(rows, (0.3, 0.52, 0.18)), *_listed([*wording.caveats(score), *skipped])]
        parts.append(Text(f"Model {model.id[:12]}. {wording.validation(model)}", colour=_GREY))
    return parts


def _image(trial: MeasuredTrial, view_number: int) -> Image:
    pixels = picture(trial, VIEWS[view_number])
    height, width = pixels.shape[:2]
    scale = min((_WIDTH / 3 - 6) / width, 140 / height)
    small = cv2.resize(
        pixels, (max(1, round(4 * scale * width)), max(1, round(4 * scale * height))), interpolation=cv2.INTER_AREA
    )
    return Image(BytesIO(cv2.imencode(".jpg", small)[1].tobytes()), scale * width, scale * height)


def _pictures(measured: MeasuredVisit) -> list[Flowable]:
    rows: list[Flowable] = [Spacer(0, 6)]
    for title, trial in list(zip(trial_titles(measured), measured.trials, strict=True))[:_MOST_TRIALS]:
        captions = [Text(f"{_brief(title, 24)}: {VIEW_TITLES[view]}", 8, bold=True) for view in VIEWS]
        rows.append(KeepTogether(_table([captions, [_image(trial, at) for at in range(3)]], [1 / 3] * 3)))
    if len(measured.trials) > _MOST_TRIALS:
        rows.append(Text(f"The first {_MOST_TRIALS} of {len(measured.trials)} trials are shown.", colour=_GREY))
    return rows


def _measures(measured: MeasuredVisit, standings: Mapping[str, Standing]) -> Table:
    titles = ("Measure", "This visit", *(("Controls' median", "Against controls") if standings else ("", "")))
    rows: list[Sequence[object]] = [[Text(title, bold=True) for title in titles]]
    for key, measure in MEASURES.items():
        if standing := standings.get(key) if measure.headline else None:
            words = Text(standing.words, bold=standing.unusual)
            rows.append((measure.title, measure.format(standing.value), measure.format(standing.median), words))
        elif measure.headline:
            value, reason = measured.measures.get(key, math.nan), measured.unavailable.get(key, "")
            rows.append((measure.title, measure.format(value), "", Text(reason, 7.5, colour=_GREY)))
    return _table(rows, (0.28, 0.15, 0.17, 0.4), ruled=True)


def _signature(notes: ReportNotes) -> Text:
    if not notes.signer:
        return Text("Draft: not signed.", colour=_GREY)
    return Text(f"Signed by {_brief(notes.signer)}, {dt.datetime.now():%Y-%m-%d %H:%M}.", bold=True)
