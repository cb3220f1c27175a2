"""Keeping a file that a download button has made, until the browser has fetched it.

Streamlit drops such a file once two scripts have finished, in anyone's tab. With several people at work, that can be
before the browser asks for it. A file stays while a session refers to it, so one is made up for a while.
"""

from threading import Timer
from uuid import uuid4

from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileKind

HELD_S = 30


def hold_downloads(files: MediaFileManager) -> None:
    storage = files._storage

    def store_and_hold(data: str | bytes, mimetype: str, kind: MediaFileKind, filename: str | None = None) -> str:
        """The manager calls this under its lock, so that no script can finish between the two."""
        file_id = type(storage).load_and_get_id(storage, data, mimetype, kind, filename)
        if kind == MediaFileKind.DOWNLOADABLE:
            holder = uuid4().hex
            files._files_by_session_and_coord[holder]["download"] = file_id
            release = Timer(HELD_S, files.clear_session_refs, [holder])
            release.daemon = True
            release.start()
        return file_id

    storage.load_and_get_id = store_and_hold  # type: ignore[method-assign,assignment]
