from pathlib import PurePosixPath
from threading import Lock

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from eyemap_ui import downloads
from tests.waiting import until


@pytest.mark.parametrize("mimetype", ["application/pdf", None])
def test_a_download_outlasts_other_people_s_clicks_and_then_goes(mimetype, monkeypatch):
    monkeypatch.setattr(downloads, "HELD_S", 1)
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    downloads.hold_downloads(files)
    url = files.execute_deferred(files.add_deferred(lambda: b"report", mimetype, "button", "eyemap-report.pdf"))

    def after_three_scripts():
        for _ in range(3):
            files.remove_orphaned_files()
        return files.read_file(PurePosixPath(url).name)

    assert after_three_scripts().content == b"report"
    until(lambda: after_three_scripts() is None)


def test_a_download_is_held_from_the_moment_that_it_is_stored():
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    downloads.hold_downloads(files)
    button = files.add_deferred(lambda: b"report", None, "button", "eyemap-report.pdf")

    class OthersCleanUpAtEachRelease:
        def __enter__(self):
            pass

        def __exit__(self, *_):
            files._lock = Lock()
            files.remove_orphaned_files(), files.remove_orphaned_files()
            files._lock = self

    files._lock = OthersCleanUpAtEachRelease()
    assert files.read_file(PurePosixPath(files.execute_deferred(button)).name).content == b"report"
