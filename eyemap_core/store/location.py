"""Where a clinic's data lives."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Location:
    """Files are always in `folder`. So is the database, unless `url` names one in PostgreSQL."""

    folder: Path
    url: str = field(default="", repr=False)

    @classmethod
    def configured(cls) -> "Location":
        folder = os.environ.get("EYEMAP_DATA_DIR") or platformdirs.user_data_dir("EyeMap", appauthor=False)
        return cls(Path(folder).expanduser().resolve(), os.environ.get("EYEMAP_DATABASE_URL", ""))

    @property
    def sqlite_file(self) -> Path:
        return self.folder / "eyemap.db"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"
