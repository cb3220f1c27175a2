"""`eyemap analyze`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ..records import Analysis, EyeMapError
from ..records.mapping import ColumnMapping
from . import options
from .mapping import column_options
from .progress import progress_bars

_OUR_FILES = re.compile(r"\d+-.*-(heatmap|scanpath|aoi)\.png|result\.(json|csv)|report\.pdf")


@column_options
def analyze(
    files: Annotated[list[Path], typer.Argument(help="One person's recordings: files, zips or folders.")],
    output: options.Output,
    model: options.ModelChoice = None,
    demonstrate: options.Demonstrate = False,
    report: Annotated[bool, typer.Option("--report", help="Also write report.pdf and result.csv.")] = False,
    age: Annotated[float | None, typer.Option(min=1, max=120, help="The person's age in years.")] = None,
    screen: options.ScreenPx = None,
    screen_mm: options.ScreenMm = None,
    distance_mm: options.DistanceMm = None,
    protocol: options.ProtocolFile = None,
    *,
    mapping: ColumnMapping | None,
) -> None:
    """Analyse one visit: result.json and three pictures per trial.

    Without --model, a simulated recording is scored by the demo model, and a real one is not scored.
    """
    from .. import scoring
    from ..readers import read_visit
    from ..reports.picture_files import picture_files
    from ..reports.result import result_csv, result_json

    geometry, chosen = options.stated_geometry(screen, screen_mm, distance_mm), options.chosen_model(model or "none")
    stated = options.stated_protocol(protocol) if protocol else scoring.reading_protocol(chosen)
    if chosen and chosen.scope.pictures:
        from ..cohorts.pictures import read_picture_visit

        if report:
            raise EyeMapError("A report needs a recording, and this model scores pictures. Leave out --report.")
        visit, unread = read_picture_visit(files)
    else:
        visit, unread = read_visit(files, geometry=geometry, mapping=mapping, protocol=stated)
    if model is None and visit.simulated:
        chosen = options.chosen_model("demo")
    demonstrate, details = demonstrate or model == "demo", {"age": age} if age else {}
    analysis = scoring.analyze(
        visit, chosen, protocol=stated, geometry=geometry, demonstrate=demonstrate, details=details
    )
    standings = {}
    if chosen and analysis.score.fused is not None:
        from ..scoring import reference

        standings = reference.standings(analysis.measured, reference.load_reference(chosen.path), age=age)
    _clear(output)
    (output / "result.json").write_bytes(result_json(analysis, standings))
    with progress_bars() as progress:
        for done, (name, content) in enumerate(picture_files(analysis.measured), 1):
            (output / name).write_bytes(content)
            progress("Drawing", done, 3 * len(visit.trials))
    if report:
        from ..reports.pdf import ReportNotes, report_pdf

        notes = ReportNotes({"Age": f"{age:g}" if age else "", "Controls": "the model's controls" if standings else ""})
        (output / "report.pdf").write_bytes(report_pdf(analysis, standings, notes))
        (output / "result.csv").write_bytes(result_csv(analysis))
    for reason in unread.values():
        typer.echo(f"Not read: {reason}", err=True)
    typer.echo("\n".join(filter(None, [*_summary(analysis), f"Written to {output}."])))


def _clear(folder: Path) -> None:
    """An earlier visit's pictures or report must not pass for this one's."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / "result.json").exists():
        for file in folder.iterdir():
            if _OUR_FILES.fullmatch(file.name):
                file.unlink()


def _summary(analysis: Analysis) -> list[str]:
    from ..reports import wording

    measured, score = analysis.measured, analysis.score
    streams = [f"{each.view} {wording.probability(each.probability)}" for each in score.streams if each.weight]
    return [
        wording.stamp(analysis),
        " ".join([f"Recording: {measured.quality.verdict}.", *measured.quality.reasons[:3]]),
        wording.assumptions(measured),
        f"{wording.headline(score)}. {wording.explanation(score)}",
        f"Streams: {', '.join(streams)}." if streams else "",
        *wording.caveats(score),
    ]
