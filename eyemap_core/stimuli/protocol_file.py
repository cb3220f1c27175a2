"""protocol.toml and the pictures beside it."""

import tomllib
from contextlib import suppress
from dataclasses import asdict, astuple
from pathlib import Path

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..records import Box, Geometry, Protocol, ReadError, Stimulus, Target
from .editing import with_stimuli
from .picture import open_picture

_TARGET_RADIUS_SHARE = 0.035
_FARTHEST_PX = 100_000


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class _StimulusTable(_Table):
    name: str = Field(min_length=1)
    aliases: tuple[str, ...] = ()
    image: str | None = None
    box_px: tuple[float, float, float, float] | None = None
    targets: tuple[Target | tuple[float, float], ...] = ()


class _ProtocolTable(_Table):
    name: str = ""
    screen: Geometry = Geometry()
    stimuli: tuple[_StimulusTable, ...] = ()


def read_protocol(path: Path) -> Protocol:
    try:
        table = _ProtocolTable.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ReadError(f"{path.name}, {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None
    except (ValueError, OverflowError, RecursionError) as error:
        raise ReadError(f"{path.name} is not valid TOML in UTF-8: {error}.") from None
    stimuli = [_stimulus(each, table.screen, path) for each in table.stimuli]
    try:
        return with_stimuli(Protocol(table.screen, name=table.name), stimuli)
    except ReadError as error:
        raise ReadError(f"{path.name}: {error}") from None


def _stimulus(table: _StimulusTable, screen: Geometry, path: Path) -> Stimulus:
    if not (table.image or table.targets or table.box_px):
        return Stimulus(table.name, table.aliases)
    if screen.size_px is None:
        raise ReadError(f"{path.name}: pictures and targets need width_px and height_px under [screen].")
    box = Box(*table.box_px) if table.box_px else None
    if box and (min(box.width_px, box.height_px) < 1 or max(map(abs, astuple(box))) > _FARTHEST_PX):
        raise ReadError(f"{path.name}: box_px of {table.name!r} must be left, top, width and height in pixels.")
    image = None
    if table.image:
        image = _picture(table.image, path)
        size_px = open_picture(image, table.image).size
        box = box or Box.fitted(size_px, screen.size_px)
    targets = tuple(
        each if isinstance(each, Target) else Target(str(number), *each, _TARGET_RADIUS_SHARE * min(screen.size_px))
        for number, each in enumerate(table.targets, 1)
    )
    reach_px = max((abs(value) for each in targets for value in (each.x_px, each.y_px)), default=_FARTHEST_PX)
    if not (1 < reach_px <= _FARTHEST_PX and all(0 < each.radius_px <= _FARTHEST_PX for each in targets)):
        raise ReadError(f"{path.name}: the targets of {table.name!r} must be in screen pixels, with a radius above 0.")
    return Stimulus(table.name, table.aliases, image, box, targets)


def _picture(name: str, path: Path) -> bytes:
    with suppress(OSError, ValueError):  # Also a name that no file could have.
        file = (path.parent / name.replace("\\", "/")).resolve()
        if file.is_relative_to(path.parent.resolve()) and file.is_file():
            return file.read_bytes()
    raise ReadError(f"{path.name} names the picture {name!r}, which is not in its folder or below it.")


def write_protocol(protocol: Protocol, folder: Path) -> Path:
    """Write protocol.toml into `folder`, with the pictures under `stimuli`."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = []
    for number, stimulus in enumerate(protocol.stimuli, 1):
        table = {
            "name": stimulus.name,
            "aliases": stimulus.aliases,
            "box_px": stimulus.box and astuple(stimulus.box),
            "targets": [asdict(target) for target in stimulus.targets],
        }
        if stimulus.image:
            file = folder / "stimuli" / f"{number}.{open_picture(stimulus.image, stimulus.name).format}".lower()
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(stimulus.image)
            table["image"] = file.relative_to(folder).as_posix()
        tables.append({key: value for key, value in table.items() if value})
    screen = {key: value for key, value in asdict(protocol.geometry).items() if value}
    path = folder / "protocol.toml"
    # As bytes, since Windows would change the line endings, and with them a bundle's id.
    path.write_bytes(tomli_w.dumps({"name": protocol.name, "screen": screen, "stimuli": tables}).encode())
    return path
