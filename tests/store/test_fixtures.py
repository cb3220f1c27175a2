"""Stores and bundles that each release made still open. See tests/fixtures/make.py."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

from eyemap_core.scoring import analyze, load_model
from eyemap_core.store import Location, open_store
from eyemap_core.store.files import digest_of
from tests.store.clinic import ADMIN

FIXTURES = Path(__file__).parent.parent / "fixtures"
RELEASES = sorted({version("eyemap"), *(path.parent.name for path in FIXTURES.glob("*/expected.json"))})


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_store_and_bundle_open_and_give_the_same_score(release, tmp_path):
    expected = json.loads((FIXTURES / release / "expected.json").read_text())
    for name in ("store", "bundle"):
        shutil.unpack_archive(FIXTURES / release / f"{name}.zip", tmp_path / name)
    store = open_store(Location(tmp_path / "store"))
    assert (store.patients.count(simulated=True), sum(store.patients.groups(simulated=True).values())) == (3, 2)

    (visit,) = store.visits.of(store.patients.named("NEW-1", simulated=True).key)
    opened, (original,) = store.visits.open(visit.key), store.visits.originals(visit.key)
    assert (opened.patient.details.clinical, visit.details.notes) == ({"hoehn_yahr": 2}, "Zoë")
    assert digest_of(store.visits.original(ADMIN, original.key)) == expected["original"]
    assert store.reports.pdf(ADMIN, store.reports.of(visit.key)[0].key) == b"%PDF-1.4"
    assert (opened.result.model_id, opened.result.fused) == (expected["model"], expected["fused"])
    assert store.visits.holding(opened.visit) == visit

    active = store.models.active(store.protocols.matching(opened.visit).protocol_key, simulated=True)
    for model in (store.models.load(active.id), load_model(tmp_path / "bundle")):
        score = analyze(
            opened.visit, model, protocol=opened.inputs.protocol, corrections=opened.inputs.corrections
        ).score
        assert model.id == expected["model"]
        assert [stream.probability for stream in score.streams] == pytest.approx(expected["streams"], abs=1e-3)
