"""Our fixations against the vendor's own, on one recording with two eyes.

python -m benchmarks.validation.vendor SAMPLES EVENTS
"""

import sys
from itertools import pairwise

import numpy as np

from eyemap_core.events import degrees, detect_events
from eyemap_core.measures.corrections import with_eye
from eyemap_core.readers import read_recording
from eyemap_core.records import DetectorSettings, Events, Floats, Ints, resolve_screen


def fixation_at(fixations: Events, time_ms: Floats) -> Ints:
    """-1 between fixations."""
    at = fixations.start_ms.searchsorted(time_ms, "right") - 1
    return np.where((at >= 0) & (time_ms < fixations.end_ms[at]), at, -1)


def summary(fixations: Events) -> str:
    durations_ms = fixations.duration_ms
    return f"{len(fixations)} fixations, median {np.median(durations_ms):.0f} ms, {durations_ms.sum() / 1000:.0f} s"


def main(samples_file: str, events_file: str) -> None:
    (trial,), (listed,) = read_recording(samples_file), read_recording(events_file)
    screen, vendor, time_ms = resolve_screen(trial.recording.geometry), listed.events.fixations, trial.samples.time_ms
    middles_ms, places = time_ms + trial.samples.interval_ms / 2, degrees(vendor.x_px, vendor.y_px, screen)
    theirs = fixation_at(vendor, middles_ms)
    found = {name: detect_events(trial, screen, DetectorSettings(name)) for name in ("adaptive", "ivt", "idt")}
    found["adaptive, left eye"] = detect_events(with_eye(trial, "left"), screen)
    print(f"vendor: {summary(vendor)}")
    for name, events in found.items():
        ours = fixation_at(fixations := events.fixations, middles_ms)
        both = (ours >= 0) & (theirs >= 0)
        apart_deg = np.abs(degrees(fixations.x_px, fixations.y_px, screen)[ours[both]] - places[theirs[both]])
        covered = both.sum() / (theirs >= 0).sum()
        print(f"{name}: {summary(fixations)}, covers {covered:.0%}, centres {np.median(apart_deg):.2f}° apart")
    centres = time_ms.searchsorted(vendor.start_ms + vendor.duration_ms / 2).clip(max=len(time_ms) - 1)
    owner, steps_deg = fixation_at(found["adaptive"].fixations, middles_ms[centres]), np.abs(np.diff(places))
    parted = (owner[1:] != owner[:-1]) | (owner[1:] < 0)
    for low, high in pairwise((0, 0.5, 1, 2, np.inf)):
        own = (steps_deg >= low) & (steps_deg < high)
        print(f"the vendor's steps of {low}° to {high}°: {own.sum()}, also parted by adaptive {parted[own].mean():.0%}")
    left, right = (degrees(*trial.samples.eyes[eye], screen) for eye in ("left", "right"))
    print(f"the eyes lie {np.nanmedian(np.abs(left - right)):.1f}° apart")


if __name__ == "__main__":
    main(*sys.argv[1:])
