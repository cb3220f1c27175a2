"""A protocol as one zip file, to take to the tracker's computer or to another clinic."""

import io
import zipfile

from ..records import Protocol
from ..records.data_folder import data_folder, scratch_in
from ..stimuli import LAYOUTS
from ..stimuli.protocol_file import read_protocol, write_protocol
from .archives import unzipped, zipped
from .engines import faults_explained

INSTRUCTIONS = """\
1. Load the pictures into your tracker's presentation software under their file names, which is how EyeMap recognises \
them. Show each one full screen and unscaled, in the same order for everyone.
2. Seat the person at the protocol's viewing distance, with the glasses that they use for a screen. Keep the lighting \
the same from visit to visit. Note their eyewear and whether their medication is working (ON) or has worn off (OFF).
3. Calibrate and validate. Calibrate again if the mean error is above 1°.
4. Say the same words every time: "Find the items in order, as quickly as you can without skipping one, and look \
directly at each. Say 'done' at the last." Before each picture, say what the order is: 1, 2, 3; A, B, C; or 1, A, 2, B.
5. End the picture when they say "done", or after five minutes.
6. Export the raw samples as text, and upload the file on the Analyze page while the person is still seated: EyeMap \
says at once whether to record again.
"""


def exported_protocol(protocol: Protocol) -> bytes:
    with faults_explained(), scratch_in(data_folder()) as folder:
        return zipped(write_protocol(protocol, folder).parent)


def imported_protocol(content: bytes) -> Protocol:
    with faults_explained(), scratch_in(data_folder()) as folder:
        return read_protocol(unzipped(content, folder, "protocol.toml", "an EyeMap protocol"))


def trail_pictures(protocol: Protocol) -> bytes:
    """The protocol's own EyeMap trails at its resolution, and how to run the test."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("instructions.txt", INSTRUCTIONS)
        for stimulus in protocol.stimuli:
            if stimulus.name in LAYOUTS and stimulus.image:
                archive.writestr(f"{stimulus.name}.png", stimulus.image)
    return content.getvalue()
