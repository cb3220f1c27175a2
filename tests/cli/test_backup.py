import shutil

from typer.testing import CliRunner

from eyemap_core.cli import cli
from eyemap_core.store import open_store
from tests.store.clinic import contents, save


def eyemap(*arguments, answer=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input=answer)


def test_backup_wipe_restore(data_dir, tmp_path):
    assert "no store" in str(eyemap("backup").exception)
    save(open_store(), "P1", 1)
    before, file = contents(open_store()), tmp_path / "friday.zip"
    assert str(file) in eyemap("backup", "-o", file).output
    shutil.rmtree(data_dir)
    assert "Patients: 1. Visits: 1." in eyemap("restore", file).output
    assert contents(open_store()) == before

    save(open_store(), "P2", 2)
    assert eyemap("restore", file, answer="n\n").exit_code == 1
    assert open_store().patients.count() == 2
    assert "before-restore" in eyemap("restore", file, "--yes").output
    assert contents(open_store()) == before
