"""EyeMap's own trails, on a 1280 × 1024 page.

Recordings and models refer to these by name, so a changed layout needs a new version in its name. No trail crosses
itself or passes through another item. The three 20-item trails are equal in length and spacing, so that B−A measures
the switching and not the distance.
"""

from dataclasses import dataclass
from string import ascii_uppercase

PAGE_PX = (1280, 1024)


@dataclass(frozen=True)
class Layout:
    title: str
    labels: tuple[str, ...]
    radius_px: float
    centres_px: tuple[tuple[int, int], ...]


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


NUMBERS = "eyemap-numbers-v1"
LETTERS = "eyemap-letters-v1"
DENSE = "eyemap-dense-v1"
ALTERNATING = "eyemap-alternating-v1"
STANDARD = (NUMBERS, LETTERS, DENSE)

# fmt: off
LAYOUTS = {
    NUMBERS: Layout("Numbers", _numbers(20), 42, (
        (695, 113), (809, 454), (1000, 435), (935, 269), (1123, 109), (1186, 295), (960, 731), (1148, 702), (976, 903),
        (653, 892), (249, 891), (453, 755), (776, 746), (672, 606), (685, 324), (433, 447), (327, 630), (237, 430),
        (127, 248), (300, 159),
    )),
    LETTERS: Layout("Letters", tuple(ascii_uppercase[:20]), 42, (
        (708, 217), (297, 137), (155, 266), (521, 248), (378, 342), (199, 470), (112, 793), (392, 645), (566, 655),
        (440, 870), (644, 881), (750, 705), (901, 835), (1091, 902), (1038, 460), (1154, 667), (1151, 281),
        (1149, 102), (986, 168), (799, 433),
    )),
    DENSE: Layout("Dense numbers", _numbers(30), 36, (
        (184, 290), (100, 144), (91, 377), (194, 456), (123, 687), (403, 637), (826, 531), (708, 427), (520, 526),
        (418, 355), (502, 167), (617, 225), (898, 186), (1056, 176), (1115, 296), (1025, 422), (856, 337), (1151, 616),
        (1132, 801), (1054, 902), (841, 782), (971, 581), (739, 655), (608, 743), (902, 897), (758, 909), (568, 869),
        (398, 838), (288, 720), (92, 912),
    )),
    ALTERNATING: Layout("Numbers and letters", sum(zip(_numbers(10), ascii_uppercase, strict=False), ()), 42, (
        (475, 279), (347, 156), (497, 511), (208, 421), (285, 604), (158, 756), (118, 929), (385, 875), (865, 886),
        (1156, 874), (1183, 691), (1127, 522), (957, 615), (564, 756), (715, 611), (758, 408), (941, 410), (619, 185),
        (972, 237), (1164, 158),
    )),
}
# fmt: on
