"""manifest.json: what a bundle holds."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...classifiers import Calibration
from ...records import BundleError, DetectorSettings
from ...views import Form
from ..cautions import Circumstances
from ..scope import Scope

NAME = "manifest.json"
FORMAT = "eyemap-bundle"
VERSION = 1
HELD_OUT = "held-out.safetensors"
PROTOCOL = "protocol.toml"
CARD = "card.md"
PREDICTIONS = "predictions.csv"
"""The last two are for people to read, and are not checked: a spreadsheet may have saved one again."""

MOST_TEXT_BYTES = 64 * 2**20
MOST_BYTES = 2 * 2**30
_NAMING_PEOPLE = ("evaluation.json", "reference.npz")

DeciderName = Literal["rbf", "neighbours", "network"]
FileName = Annotated[str, Field(pattern=r"^(stimuli/)?[a-z0-9-]+\.[a-z]+$")]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class StreamEntry(_Entry):
    form: Form
    classifier: str
    weight: float = Field(ge=0)
    calibration: Calibration
    decider: DeciderName


class Manifest(_Entry):
    """`files` gives each file's SHA-256."""

    format: str = FORMAT
    version: int = VERSION
    settings: DetectorSettings
    scope: Scope
    circumstances: Circumstances
    streams: tuple[StreamEntry, ...] = Field(min_length=3, max_length=100)
    participants: tuple[str, ...]
    files: dict[FileName, str]

    @property
    def id(self) -> str:
        """A digest of everything but the people's names, so that a copy under other names is the same model."""
        content = self.model_dump_json(exclude={"participants": True, "files": set(_NAMING_PEOPLE)})
        return digest(content.encode())[:16]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def damaged(folder: Path, problem: str) -> BundleError:
    return BundleError(f"The model {folder.name} is damaged: {problem}. Copy the whole folder again, or train again.")


def read_manifest(folder: Path) -> Manifest:
    path = folder / NAME
    if not path.is_file():
        found = f"{folder} has no {NAME}" if folder.exists() else f"There is no folder {folder}"
        raise BundleError(f"{found}, so it is not a model. Give the folder that `eyemap train` wrote.")
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise damaged(folder, f"{NAME} is over {MOST_TEXT_BYTES >> 20} MB")
    try:
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise BundleError(f"{folder} is not an EyeMap model. Give the folder that `eyemap train` wrote.")
        if content.get("version") != VERSION:
            raise BundleError(
                f"The model {folder.name} has format version {content.get('version')}, and this EyeMap reads "
                f"version {VERSION}. Upgrade EyeMap."
            )
        return Manifest.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise damaged(folder, f"{NAME}, {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except (ValueError, RecursionError):
        raise damaged(folder, f"{NAME} is not valid JSON") from None
