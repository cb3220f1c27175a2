"""Training on a Dask scheduler and two worker processes, all on loopback."""

import pickle
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import EyeMapError
from eyemap_core.stimuli import NUMBERS
from eyemap_core.training import check, cluster, train
from tests.browser.driving import free_port
from tests.training.quick import quick

distributed = pytest.importorskip("distributed")
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def closed_address():
    return f"tcp://127.0.0.1:{free_port()}"


@contextmanager
def dask(folder, *arguments):
    with subprocess.Popen([sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK], cwd=folder) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def checked():
    return check(simulate_cohort(10, 10, effect=2))


@pytest.fixture
def scheduler(tmp_path):
    address = closed_address()
    with dask(tmp_path, "scheduler", "--port", address.rpartition(":")[2]) as process:
        distributed.Client(address, timeout=60).close()
        yield address, process


def test_a_cluster_gives_the_local_predictions_even_if_a_worker_dies(checked, scheduler, tmp_path, monkeypatch):
    def predictions(name, progress=lambda *_: None, **changes):
        train(checked, tmp_path / name, quick(**changes), progress)
        return (tmp_path / name / "predictions.csv").read_text("utf-8")

    def killing(process):
        return lambda stage, done, total: (stage, done) == ("Training", 3) and process.kill()

    def submit(client, *task, **options):
        sent.append(pickle.dumps(task))
        return real_submit(client, *task, **options)

    (address, scheduler_process), sent, real_submit = scheduler, [], distributed.Client.submit
    monkeypatch.setattr(cluster, "PATIENCE_S", 2)
    with pytest.raises(EyeMapError, match="has no workers"):
        predictions("idle", scheduler=address)
    monkeypatch.setattr(cluster, "PATIENCE_S", 10)
    monkeypatch.setattr(distributed.Client, "submit", submit)
    with ExitStack() as stack:
        worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        workers = [stack.enter_context(dask(tmp_path, *worker)) for _ in range(2)]
        local = predictions("local")
        assert not sent
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        assert predictions("whole", scheduler=address) == local
        assert len(sent) > 3 * 2 * 3 and not any(b"SIM0" in each or NUMBERS.encode() in each for each in sent)
        assert predictions("wounded", killing(workers[0]), scheduler=address) == local
        assert workers[0].poll() is not None

        with monkeypatch.context() as other, pytest.raises(EyeMapError, match="another version"):
            other.setattr(cluster, "source_digest", lambda: "older")
            predictions("mixed", scheduler=address)
        monkeypatch.setattr(cluster, "PATIENCE_S", 2)
        with pytest.raises(EyeMapError, match="could not finish"):
            predictions("headless", killing(scheduler_process), scheduler=address)
        assert not (tmp_path / "headless").exists()


def test_an_unreachable_scheduler_is_named(checked, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_S", 0.3)
    monkeypatch.setenv("EYEMAP_SCHEDULER", address := closed_address())
    with pytest.raises(EyeMapError, match=f"No Dask scheduler answers at {address}"):
        train(checked, tmp_path / "model", quick())
