"""The least that the work could cost: bare library calls that check nothing and measure nothing."""

import numpy as np
from pyarrow import csv

from . import HEIGHT_PX, RATE_HZ, WIDTH_PX, Work, warmed

_LAG, _SACCADE_PX, _CELL_PX = 15, 10, 8


def pipeline(path: str, warm_up: str = "") -> Work:
    import cv2

    def save_map(name: str, cells: np.ndarray, interpolation: int) -> None:
        colours = cv2.applyColorMap((255 * cells / cells.max()).astype(np.uint8), cv2.COLORMAP_HOT)
        cv2.imwrite(name, cv2.resize(colours, (WIDTH_PX, HEIGHT_PX), interpolation=interpolation))

    def work(file: str) -> None:
        _, x, y = (np.frombuffer(column.combine_chunks().buffers()[1]) for column in csv.read_csv(file).columns)
        still = np.abs(x[_LAG:] - x[:-_LAG]) + np.abs(y[_LAG:] - y[:-_LAG]) < _SACCADE_PX
        edges = np.flatnonzero(np.diff(still, prepend=False, append=False))
        counts = np.diff(edges)[::2]
        kept = counts > RATE_HZ // 10
        across, down = ((np.add.reduceat(axis, edges)[::2] / counts)[kept] for axis in (x, y))
        bins, screen = (HEIGHT_PX // _CELL_PX, WIDTH_PX // _CELL_PX), [(0, HEIGHT_PX), (0, WIDTH_PX)]
        cells = np.histogram2d(down, across, bins, screen, weights=counts[kept])[0]
        save_map("heatmap.png", cv2.GaussianBlur(cells, (0, 0), 5), cv2.INTER_LINEAR)
        save_map("aoi.png", cv2.resize(cells, (4, 4), interpolation=cv2.INTER_AREA), cv2.INTER_NEAREST)
        page = np.full((HEIGHT_PX, WIDTH_PX, 3), 255, np.uint8)
        cv2.imwrite("scanpath.png", cv2.polylines(page, [np.int32(np.column_stack([across, down]))], False, (0, 0, 0)))

    return warmed(work, path, warm_up)


def read(path: str, header_lines: str) -> Work:
    reading = csv.ReadOptions(skip_rows=int(header_lines), autogenerate_column_names=True)
    return lambda: csv.read_csv(path, reading, csv.ParseOptions(delimiter="\t", invalid_row_handler=lambda _: "skip"))
