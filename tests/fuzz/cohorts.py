"""A cohort's own files: the label sheet, visits.csv and protocol.toml. It is read, and one visit is measured."""

import io
import math
from functools import cache

from PIL import Image

from eyemap_core.cohorts import read_cohort
from eyemap_core.reports.study import workbook
from eyemap_core.scoring import analyze
from tests.fuzz import mutations

_PARTICIPANTS = "participant,group,age,sex,UPDRS\nP1,PD,61,M,20.5\nP2,HC,58,F,\nP3,Parkinson's,70,F,31\nP4,HC,66,M,0\n"
_VISITS = """\
file,participant,visit,date,medication
P1.csv,P1,baseline,2024-03-01,ON
recordings/again.csv,P1,year 1,14/03/2025,OFF
P2.csv,P2,baseline,2024-03-02,
"""
_PROTOCOL = """\
name = "Search"
[screen]
width_px = 1000
height_px = 800
width_mm = 300
distance_mm = 700
[[stimuli]]
name = "page"
aliases = ["Page 1.png"]
image = "page.png"
box_px = [100, 80, 800, 640]
targets = [[200, 160], [500, 400], { label = "C", x_px = 800, y_px = 240, radius_px = 40 }]
[[stimuli]]
name = "eyemap-numbers-v1"
"""


def _recording(number):
    rows = (f"page,{300 * at},250,{150 + (at * 97 + number) % 700},{100 + at * 61 % 600}\n" for at in range(24))
    return ("stimulus,start_ms,duration_ms,x_px,y_px\n" + "".join(rows)).encode()


@cache
def _files(sheet):
    Image.new("L", (50, 40), "white").save(picture := io.BytesIO(), "PNG")
    rows = [line.split(",") for line in _PARTICIPANTS.splitlines()]
    files = {f"recordings/{name}.csv": _recording(at) for at, name in enumerate(["P1", "again", "P2", "P3"])}
    files |= {"visits.csv": _VISITS.encode(), "protocol.toml": _PROTOCOL.encode(), "page.png": picture.getvalue()}
    return files | {sheet: workbook({"a": rows}) if sheet.endswith(".xlsx") else _PARTICIPANTS.encode()}


def cohort(rng, folder):
    sheet = rng.choice(["participants.csv"] * 3 + ["clinic list.csv", "participants.xlsx"])
    files = mutations.members(_files(sheet), rng, [*[sheet, "visits.csv", "protocol.toml"] * 6, "page.png"])
    read = read_cohort(mutations.write(files, folder / "cohort"), labelled=rng.random() < 0.8)
    ids = [person.id for person in read.participants]
    assert all(ids) and len(set(ids)) == len(ids)
    for person in read.participants:
        assert person.visits and all(isinstance(each, str) or math.isfinite(each) for each in person.details.values())
    for person in read.participants[:1]:
        analyze(person.visits[0], None, protocol=read.protocol, details=person.details)
