"""Gaze with planted events, made without the simulator."""

import numpy as np

from eyemap_core.records import Samples, Screen, Trial

SCREEN = Screen(1280, 1024, 376, 301, 700)
PLACES_DEG = [0, 6 + 2j, 5 - 4j, -7 - 3j, -6 - 3j, 1j]
HOLD_MS, MOVE_MS = 600, 40


def pixels(place_deg):
    place = np.asarray(place_deg, complex)
    x = 640 + np.tan(np.radians(place.real)) * 700 * 1280 / 376
    return x, 512 + np.tan(np.radians(place.imag)) * 700 * 1024 / 301


def planted(rate_hz, places_deg=PLACES_DEG, noise_deg=0.02, seed=0):
    """Times and places: each is left at a multiple of 600 ms, by a 40 ms saccade that peaks at twice its mean speed."""
    time = np.arange(0, HOLD_MS * len(places_deg), 1000 / rate_hz)
    place = np.full(len(time), places_deg[0], complex)
    for number, step in enumerate(np.diff(places_deg), 1):
        phase = np.clip((time - number * HOLD_MS) / MOVE_MS, 0, 1)
        place += step * (phase - np.sin(2 * np.pi * phase) / (2 * np.pi))
    return time, place + noise(len(time), noise_deg, seed)


def noise(count, size_deg, seed=1):
    return size_deg * (np.random.default_rng(seed).normal(size=(count, 2)) @ [1, 1j])


def during(time, start_ms, stop_ms):
    return (time >= start_ms) & (time < stop_ms)


def trial_of(time, place_deg):
    return Trial("p", "picture", Samples(time, *pixels(place_deg)))
