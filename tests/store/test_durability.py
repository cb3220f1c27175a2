import random
import time
from collections import Counter
from contextlib import suppress

import pytest
import sqlalchemy as sa

from eyemap_core.records import StoreError
from eyemap_core.store import Location, open_store
from tests.store.clinic import NURSE, contents, files_of, fill_disk_after, save
from tests.store.writers import PROCESSES, keep_saving, save_and_append


def seeds_of_whole_visits(store):
    """Fails if any patient or visit is there only in part."""
    seeds = []
    for listed in store.patients.search(limit=10_000):
        pseudonym, (visit,) = listed.patient.details.pseudonym, store.visits.of(listed.patient.key)
        (original,) = store.visits.originals(visit.key)
        assert {original.name: store.visits.original(NURSE, original.key)} == files_of(pseudonym, pseudonym[1:])
        assert store.visits.holding(store.visits.open(visit.key).visit) == visit
        assert len(store.audit.entries(subject=visit.patient, action="imported")) == 1
        seeds.append(int(pseudonym[1:]))
    return set(seeds)


def killed_while_saving(location, first_seed, share):
    """Kill a writer when `share` of the time that its last save took has passed again. Returns what it sent."""
    ours, theirs = PROCESSES.Pipe(duplex=False)
    writer = PROCESSES.Process(target=keep_saving, args=(location, first_seed, theirs))
    writer.start()
    theirs.close()
    sent, times = zip(*((ours.recv(), time.perf_counter()) for _ in range(5)), strict=True)
    time.sleep(share * (times[3] - times[2]))
    writer.kill()
    writer.join()
    with suppress(EOFError):
        while True:
            sent += (ours.recv(),)
    return sent


def test_fifty_kills_lose_no_confirmed_visit_and_leave_no_partial_one(store, location):
    rng, sent = random.Random(0), Counter()
    for round_ in range(50):
        sent.update(killed_while_saving(location, 1000 * round_, rng.random()))
    stored = seeds_of_whole_visits(open_store(location))
    confirmed = {seed for seed, times in sent.items() if times == 2}
    assert confirmed <= stored <= set(sent)
    assert set(sent) - stored, "no kill fell inside a save"


def test_eight_writers_on_a_new_store_lose_nothing(location):
    start = PROCESSES.Barrier(8)
    writers = [PROCESSES.Process(target=save_and_append, args=(location, each, 3, start)) for each in range(1, 9)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0] * 8
    store = open_store(location)
    visits = {each.patient.details.pseudonym: each.visits for each in store.patients.search()}
    assert visits == {"shared": 1} | {f"P{each}": 3 for each in range(1, 9)}
    notes = store.visits.of(store.patients.named("shared").key)[0].details.notes
    assert sorted(map(int, notes.split())) == [100 * each + seed for each in range(1, 9) for seed in range(3)]


@pytest.mark.parametrize("writes_that_fit", [0, 2])
def test_a_disk_that_fills_under_the_files_leaves_the_store_whole(store, monkeypatch, writes_that_fit):
    save(store, "P1", 1)
    before = contents(store)
    with monkeypatch.context() as patch:
        fill_disk_after(writes_that_fit, patch)
        with pytest.raises(StoreError, match="disk is full"):
            save(store, "P2", 2)
    assert contents(store) == before
    save(store, "P2", 2)
    assert seeds_of_whole_visits(store) == {1, 2}


def test_a_disk_that_fills_under_the_database_leaves_the_store_whole(data_dir):
    store = open_store(Location(data_dir))
    sa.event.listen(store.database.engine, "connect", lambda raw, _: raw.execute("PRAGMA max_page_count = 1"))
    with pytest.raises(StoreError, match="disk is full"):
        for seed in range(100):
            before = contents(store)
            save(store, f"P{seed}", seed)
    assert contents(store) == before
