"""Where a clinic's data lives."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..records.data_folder import data_folder


@dataclass(frozen=True)
class Location:
    """Files are always in `folder`. So is the database, unless `url` names one in PostgreSQL."""

    folder: Path
    url: str = field(default="", repr=False)

    @classmethod
    def configured(cls) -> "Location":
        return cls(data_folder(), os.environ.get("EYEMAP_DATABASE_URL", ""))

    @property
    def sqlite_file(self) -> Path:
        return self.folder / "eyemap.db"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"
