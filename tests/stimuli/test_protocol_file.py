from functools import partialmethod
from pathlib import Path

import pytest

from eyemap_core.records import Geometry, ReadError
from eyemap_core.stimuli import trail_protocol
from eyemap_core.stimuli.protocol_file import read_protocol, write_protocol

SCREEN = "[screen]\nwidth_px = 800\nheight_px = 600\n"


def test_a_protocol_survives_writing_and_reading(tmp_path):
    protocol = trail_protocol(Geometry(1280, 1024, 376, 301, 700))
    assert read_protocol(write_protocol(protocol, tmp_path / "Mixed Case")) == protocol


def test_a_protocol_is_the_same_bytes_where_text_files_get_other_line_endings(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, newline="\r\n"))
    assert b"\r" not in write_protocol(trail_protocol(Geometry(800, 600)), tmp_path).read_bytes()


def test_bare_positions_are_numbered_targets(tmp_path):
    (tmp_path / "p.toml").write_text(SCREEN + '[[stimuli]]\nname = "a"\ntargets = [[10, 20], [30, 40]]', "utf-8-sig")
    second = read_protocol(tmp_path / "p.toml").stimuli[0].targets[1]
    assert (second.label, second.x_px, second.y_px) == ("2", 30, 40)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[screen", "not valid TOML"),
        ("[screen]\nwidht_px = 800", "widht_px"),
        (SCREEN + '[[stimuli]]\nname = "a"\nimage = "../other.png"', "not in its folder"),
        (SCREEN + '[[stimuli]]\nname = "a"\nimage = "p.toml"', "not a whole picture"),
        ('[[stimuli]]\nname = "a"\n[[stimuli]]\nname = "A.png"', "Two stimuli"),
        (SCREEN + '[[stimuli]]\nname = "a"\nimage = "a\\u0000"', "not in its folder"),
        (SCREEN + '[[stimuli]]\nname = "a"\ntargets = [[0.2, 0.3], [0.8, 0.5]]', "in screen pixels"),
        (SCREEN + '[[stimuli]]\nname = "a"\ntargets = [{label="1", x_px=9, y_px=9, radius_px=0}]', "radius above 0"),
        (SCREEN + '[[stimuli]]\nname = "a"\nbox_px = [0, 0, 1e300, 9]', "box_px"),
        ("[screen]\nwidth_px = " + "9" * 400, "not valid TOML"),
    ],
)
def test_a_faulty_protocol_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(ReadError, match=cause):
        read_protocol(tmp_path / "p.toml")
