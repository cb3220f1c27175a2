"""Names of stimuli and of people, as files give them."""

import re
from dataclasses import dataclass, field

from ..records import ColumnMapping, Geometry, Protocol, stimulus_key
from ..stimuli.layouts import LAYOUTS
from .cells import is_missing

NO_STIMULUS = "no stimulus"
_MEDIA_FILE = re.compile(r"\.(png|jpe?g|bmp|gif|tiff?|webp|avi|mp4|wmv|mkv|mov|mpe?g|rtf|pdf)$", re.IGNORECASE)
_PICTURE_FILE = re.compile(r"\.(png|jpe?g|bmp|gif|tiff?|webp)$", re.IGNORECASE)
_PERSON = re.compile(
    r"(?<![a-z\d])(sub-[a-z]*|(pd|hc|p|s|sub|subj|subject|participant|patient|control|user)[-_ ]?)\d+(?![a-z\d])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Hints:
    """What the user knows that a file may not."""

    geometry: Geometry = field(default_factory=Geometry)
    mapping: ColumnMapping | None = None
    protocol: Protocol = field(default_factory=Protocol)

    def screen(self, stated: Geometry) -> Geometry:
        return self.geometry.filled_from(stated).filled_from(self.protocol.geometry)

    def stimulus_in(self, message: str) -> str:
        """The stimulus that a message announces, if it does: most are clicks, keys and codes."""
        text = re.sub(r"^#\s*message:", "", message.strip(), flags=re.IGNORECASE).strip()
        known = self.protocol.find(text) or stimulus_key(text) in LAYOUTS
        return stimulus_name(text) if known or _MEDIA_FILE.search(text) else ""


def is_picture(name: str) -> bool:
    return bool(_PICTURE_FILE.search(name))


def stimulus_name(text: str) -> str:
    """Empty where nothing was shown. A file's folder is dropped, since paths can name people."""
    if is_missing(text) or text.casefold() in ("no media", NO_STIMULUS):
        return ""
    return re.split(r"[\\/]", text)[-1] if _MEDIA_FILE.search(text) else plain_label(text)


def plain_label(text: str) -> str:
    """Without the ".0" that a table library adds to a whole number, or the apostrophe that marks text."""
    return "" if is_missing(text) else re.sub(r"^(\d+)[.,]0+$|^'(?=[-+=@\d])", r"\1", text)


def id_key(name: str) -> str:
    """What near matches of an id share: PD_07, pd7 and sub-PD07 give the same."""
    return " ".join(part.lstrip("0") or "0" for part in id_parts(name.casefold().removeprefix("sub-")))


def id_parts(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", name.casefold())


def person_in(file_name: str) -> str:
    """The part of a path that looks like a participant's id, such as PD07 or sub-12."""
    found = (_PERSON.search(part) for part in reversed(file_name.split("/")))
    return next((each[0] for each in found if each), "")
