import pytest

from eyemap_core.readers import read_recording
from tests.readers.exports import SCREEN


@pytest.fixture
def write(tmp_path):
    def write(content, name="export.txt"):
        path = tmp_path / "given" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, name="export.txt", **options: read_recording(
        write(content, name), **{"geometry": SCREEN} | options
    )
