import pytest


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "data"
    monkeypatch.setenv("EYEMAP_DATA_DIR", str(folder))
    return folder
