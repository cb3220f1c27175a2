"""The peers. Each gets settings under which it finds about as many fixations as there are."""

import numpy as np

from . import DISTANCE_MM, HEIGHT_MM, HEIGHT_PX, RATE_HZ, WIDTH_MM, WIDTH_PX, Work, warmed

_SHORTEST_SAMPLES = RATE_HZ // 10


def _with_fixations(frame, detector: str):
    """pymovements needs whole, even time steps, so its clock counts samples."""
    import pymovements as pm

    screen = WIDTH_PX, HEIGHT_PX, WIDTH_MM / 10, HEIGHT_MM / 10, DISTANCE_MM / 10
    frame, experiment = frame.with_row_index("time"), pm.Experiment(*screen, "upper left", RATE_HZ)
    gaze = pm.Gaze(frame, experiment, time_column="time", time_unit="ms", pixel_columns=["x_px", "y_px"])
    gaze.pix2deg()
    if detector == "ivt":
        gaze.pos2vel("savitzky_golay", window_length=25, degree=2)
    gaze.detect(detector, minimum_duration=_SHORTEST_SAMPLES)
    gaze.compute_event_properties(("location", {"position_column": "pixel"}))
    assert len(gaze.events.frame), "no fixations"
    return gaze


def pymovements_pipeline(path: str, warm_up: str = "") -> Work:
    """Its scanpath is drawn without arrows, which would slow it much."""
    import matplotlib
    import polars as pl
    from pymovements import plotting

    matplotlib.use("agg")
    size = {"figsize": (WIDTH_PX / 100, HEIGHT_PX / 100)}

    def work(file: str) -> None:
        gaze = _with_fixations(pl.read_csv(file, columns=["x_px", "y_px"], infer_schema_length=1000), "ivt")
        plotting.heatmap(gaze, gridsize=(160, 128), savepath="heatmap.png", **size)
        plotting.scanpathplot(gaze, add_arrows=False, savepath="scanpath.png", **size)
        plotting.heatmap(gaze, gridsize=(4, 4), interpolation="nearest", savepath="aoi.png", **size)

    return warmed(work, path, warm_up)


def pymovements_read(path: str) -> Work:
    from pymovements.gaze import from_begaze

    return lambda: from_begaze(path)


def mne_read(path: str) -> Work:
    from mne.io import read_raw_eyelink

    return lambda: read_raw_eyelink(path, verbose="error")


def pymovements_detect(path: str, detector: str) -> Work:
    import polars as pl
    import pymovements  # noqa: F401

    _, x, y = np.load(path)
    frame = pl.DataFrame({"x_px": x, "y_px": y}, nan_to_null=True)
    return lambda: _with_fixations(frame, detector)


def remodnav_detect(path: str, detector: str) -> Work:
    from remodnav import EyegazeClassifier

    samples = np.rec.fromarrays(np.load(path)[1:], names=["x", "y"])
    classifier = EyegazeClassifier(np.degrees(np.arctan2(WIDTH_MM / 2, DISTANCE_MM)) / (WIDTH_PX / 2), RATE_HZ)
    return lambda: classifier(classifier.preproc(samples, savgol_length=0.0201))
