import pickle
from dataclasses import replace

import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import Estimate, EyeMapError, Geometry, StoreError
from eyemap_core.scoring import analyze, load_model
from eyemap_core.scoring.bundle import copy_bundle, save_model
from eyemap_core.scoring.reference import load_reference
from eyemap_core.stimuli import NUMBERS
from eyemap_core.store import PatientDetails, open_store
from eyemap_core.training import Pairing, TrainingSettings, train
from tests.fuzz.mutations import read, zipped
from tests.store.clinic import ADMIN, NURSE, contents, places_holding, save

QUICK = tuple(map(Pairing.parse, ["heatmap:knn", "scanpath:svm", "aoi:knn"]))


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(10, 10, effect=4, stimuli=[NUMBERS])


@pytest.fixture(scope="module")
def bundle(cohort, tmp_path_factory):
    """Trained outside the store, so it knows people by their own ids."""
    folder = tmp_path_factory.mktemp("trained") / "bundle"
    train(cohort, folder, TrainingSettings(fused=QUICK, weights=(0.1, 1, 0.1), folds=2, repeats=1, workers=1))
    return folder


@pytest.fixture
def variant(bundle, tmp_path):
    """Makes another model of the same people, whose evaluation says what the test needs."""

    def made(number, **evaluation):
        model, folder = load_model(bundle), tmp_path / f"variant {number}"
        settings = replace(model.settings, velocity_deg_s=30.0 + number)
        changed = replace(model, settings=settings, evaluation=model.evaluation.model_copy(update=evaluation))
        save_model(changed, load_reference(bundle), "card", folder)
        return folder

    return made


def active_name(store, model):
    active = store.models.active(model.protocol_key, model.simulated)
    return active and active.name


def test_one_model_is_active_and_rollback_walks_back(store, variant):
    first, *_ = added = [store.models.add(ADMIN, variant(number), name) for number, name in enumerate("ABC")]
    assert active_name(store, first) is None
    for model in added:
        store.models.activate(ADMIN, model.id, "Dr A")
    assert [model.name for model in store.models.all() if model.active] == ["C"]
    for name in "BA":
        assert store.models.roll_back(ADMIN, first.protocol_key, "Dr B", True).name == active_name(store, first) == name
    with pytest.raises(StoreError, match="no earlier model"):
        store.models.roll_back(ADMIN, first.protocol_key, "Dr B", True)
    history = store.models.history(first.protocol_key, True)
    assert [each.approved_by for each in history] == ["Dr B"] * 2 + ["Dr A"] * 3
    assert (active_name(store, first), len(store.audit.entries(action="activated"))) == ("A", 3)


def test_activation_needs_an_administrator_a_name_and_a_sound_model(store, bundle, variant):
    results = load_model(bundle).evaluation.results
    chance = {**results, "fused": results["fused"].model_copy(update={"auc": Estimate(0.7, 0.5, 0.9)})}
    for user, name, folder, reason in [
        (NURSE, "Dr A", bundle, "Only an administrator"),
        (ADMIN, " ", bundle, "name of the person"),
        (ADMIN, "Dr A", variant(1, results=chance), "no better than chance"),
        (ADMIN, "Dr A", variant(2, overridden=("The tracker separates the groups.",)), "confound"),
    ]:
        with pytest.raises(StoreError, match=reason):
            store.models.activate(user, store.models.add(ADMIN, folder, "model").id, name)
    assert not any(model.active for model in store.models.all())


def test_a_simulated_model_is_never_active_for_real_people(store, bundle, variant):
    real = store.models.add(ADMIN, variant(1, simulated=False), "real")
    simulated = store.models.add(ADMIN, bundle, "simulated", real.version)
    store.models.activate(ADMIN, simulated.id, "Dr A")
    assert active_name(store, real) is None
    store.models.activate(ADMIN, real.id, "Dr A")
    assert (active_name(store, real), active_name(store, simulated)) == ("real", "simulated")
    with pytest.raises(StoreError, match="no earlier model"):
        store.models.roll_back(ADMIN, real.protocol_key, "Dr A")


def test_a_model_and_its_cohort_share_a_protocol_whichever_comes_first(store, new_location, cohort, bundle):
    sparse = replace(
        cohort, protocol=replace(cohort.protocol, geometry=Geometry(1280, 1024)), participants=cohort.participants[:2]
    )
    assert store.cohorts.file(NURSE, sparse).version.key == store.models.add(ADMIN, bundle, "A").version
    other = open_store(new_location())
    assert other.models.add(ADMIN, bundle, "A").version == other.cohorts.file(NURSE, sparse).version.key


def test_a_changed_protocol_puts_its_models_out_of_date(store, bundle):
    model = store.models.add(ADMIN, bundle, "A")
    store.models.activate(ADMIN, model.id, "Dr A")
    protocol = store.protocols.load(model.version)
    nearer = replace(protocol, geometry=replace(protocol.geometry, distance_mm=500))
    store.protocols.revise(ADMIN, (store.protocols.get(model.version), protocol), nearer)
    assert (active_name(store, model), store.models.all()[0].out_of_date) == (None, True)
    assert "protocol has changed" in store.models.obstacle(model.id)


def test_a_model_travels_as_one_file_without_ids_and_knows_its_own_recordings(store, new_location, cohort, bundle):
    model, other = store.models.add(ADMIN, bundle, "A"), open_store(new_location())
    assert store.models.add(ADMIN, bundle, "again") == model
    arrived = other.models.add_archive(ADMIN, store.models.export(ADMIN, model.id), "A")
    person = cohort.participants[0]
    score = analyze(person.visits[0], other.models.load(arrived.id)).score
    assert (arrived.id, score) == (model.id, analyze(person.visits[0], load_model(bundle)).score)
    assert score.out_of_fold
    logged = [{entry.action for entry in each.audit.entries(subject=model.id)} for each in (store, other)]
    assert logged == [{"trained", "exported"}, {"imported model"}]
    assert places_holding(store, person.id.encode()) == places_holding(other, person.id.encode()) == []


def test_an_import_is_checked_and_brings_only_a_bundles_own_files(store, bundle):
    def archive(changes):
        return zipped({f"folder/{name}": data for name, data in (read(bundle) | changes).items()})

    before = contents(store)
    for bad in (
        b"",
        archive({})[:5000],
        archive({"manifest.json": b"{}"}),
        archive({"stream-1.safetensors": pickle.dumps(1)}),
    ):
        with pytest.raises(EyeMapError, match=r"damaged|not an EyeMap model"):
            store.models.add_archive(ADMIN, bad, "bad")
    assert contents(store) == before
    store.models.add_archive(ADMIN, archive({"setup.py": b"stowaway", "../../../out.txt": b"stowaway"}), "good")
    assert places_holding(store, b"stowaway") == []


def test_erasure_retires_the_models_that_hold_a_patient_by_content_or_by_key(store, cohort, bundle, variant, tmp_path):
    first, second = cohort.participants[:2]
    store.cohorts.file(NURSE, replace(cohort, participants=(first, second)))
    keys = {person.id: store.patients.named(person.id, True).key for person in (first, second)}
    for number in (1, 2):
        copy_bundle(
            variant(number), tmp_path / f"keyed {number}", {each.id: each.id for each in cohort.participants} | keys
        )
    outside, keyed = store.models.add(ADMIN, bundle, "outside"), store.models.add(ADMIN, tmp_path / "keyed 1", "keyed")
    store.models.activate(ADMIN, outside.id, "Dr A")
    moved_to = store.visits.move(NURSE, store.visits.of(keys[second.id])[0], PatientDetails("right one"))

    def doomed(key):
        return {model.name for model in store.erasure.reach(key).models}

    assert doomed(save(store, "not trained on", 1).patient) == set()
    assert (doomed(keys[second.id]), doomed(moved_to)) == ({"keyed"}, {"outside", "keyed"})

    store.erasure.erase(ADMIN, keys[first.id])

    assert [(model.retired, model.active) for model in store.models.all()] == [(True, False)] * 2
    assert store.models.load(keyed.id) is None
    assert places_holding(store, (bundle / "stream-0.safetensors").read_bytes()) == []
    for folder in (bundle, tmp_path / "keyed 2"):
        with pytest.raises(StoreError, match="has been erased"):
            store.models.add(ADMIN, folder, "finished after the erasure")
