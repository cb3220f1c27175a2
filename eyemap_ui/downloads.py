"""Keeping a file that a download button has made, until the browser has fetched it.

Streamlit drops such a file once two scripts have finished, in anyone's tab. With several people at work, that can be
before the browser asks for it. A file stays while a session refers to it, so one is made up for a while.
"""

from pathlib import PurePosixPath
from threading import Timer
from uuid import uuid4

from streamlit.runtime.media_file_manager import MediaFileManager

HELD_S = 30


def hold_downloads(files: MediaFileManager) -> None:
    def execute_and_hold(file_id: str) -> str:
        url, holder = MediaFileManager.execute_deferred(files, file_id), uuid4().hex
        with files._lock:
            files._files_by_session_and_coord[holder]["download"] = PurePosixPath(url).stem
        release = Timer(HELD_S, files.clear_session_refs, [holder])
        release.daemon = True
        release.start()
        return url

    files.execute_deferred = execute_and_hold  # type: ignore[method-assign]
