import csv
import io
import zipfile

import numpy as np

from eyemap_core.figures import evaluation as figures
from eyemap_core.records import Groups
from eyemap_core.reports.evaluation import evaluation_zip
from eyemap_core.scoring.evaluation import Curve, Search
from tests.training.evaluation import examples

KEY = "heatmap: CNN"
SEARCH = Search(method="grid", metric="F1", trials=[{"C": 0.1}, {"C": 100}], values=[0.6, 0.8], importance={"C": 1})
CURVE = Curve(axis="epoch", steps=[1, 2], train_loss=[0.7, 0.5], validation_loss=[0.7, 0.6])
EVALUATION = examples.evaluation((1, 1, 0), Groups("=HC", "<b>PD"), curves={KEY: CURVE}, searches={KEY: SEARCH})


def test_the_figures_show_the_evaluations_numbers():
    fused = EVALUATION.fused
    counts, shares = (figures.confusion_matrix(fused, Groups(), normalised).data[0] for normalised in (False, True))
    assert np.array_equal(np.array(counts.text, int), fused.confusion)
    assert np.allclose(np.diag(shares.z), [fused.specificity.value, fused.sensitivity.value])
    assert shares.text[1][1] == f"{fused.sensitivity.value:.0%}"
    spokes = dict(zip(*(figures.radar(EVALUATION, ["fused"]).data[0][axis] for axis in ("theta", "r")), strict=True))
    assert (spokes["Precision"], spokes["Recall"]) == (fused.case.precision.value, fused.sensitivity.value)
    assert figures.f1_by_view(EVALUATION).data[0].y == tuple(
        EVALUATION.results[key].case.f1.value for key in (KEY, "scanpath: SVM", "aoi: VNet", "fused")
    )
    assert figures.slice_plot(SEARCH, "C").layout.xaxis.type == "log"


def test_the_download_holds_every_table_and_figure_with_names_as_text():
    archive = zipfile.ZipFile(io.BytesIO(evaluation_zip(EVALUATION, "card", {"P00": "Zoë"})))
    people = list(csv.DictReader(io.StringIO(archive.read("people.csv").decode("utf-8-sig"))))
    assert (people[0]["Participant"], people[-1]["Group"]) == ("Zoë", "'=HC")
    assert float(people[0]["Fused"]) == round(EVALUATION.fused.probabilities[0], 4)
    page = archive.read("figures.html").decode()
    assert page.count("<h2>") == 4 + 4 * 5 + 2 + 2
    assert "<b>PD" not in page and "\\u003cb\\u003ePD" not in page and "<script src" not in page
