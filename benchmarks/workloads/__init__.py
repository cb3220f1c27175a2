"""What is timed in a process of its own. A workload imports and prepares, then returns the work to time.

The peers' environment runs this package too, so each function imports what it needs.
"""

from collections.abc import Callable

Work = Callable[[], object]
RATE_HZ = 1250
WIDTH_PX, HEIGHT_PX, WIDTH_MM, HEIGHT_MM, DISTANCE_MM = SCREEN = 1280, 1024, 376, 301, 700


def warmed(work: Callable[[str], object], path: str, warm_up: str = "") -> Work:
    """A first call on another, short recording finishes the imports that a library puts off."""
    if warm_up:
        work(warm_up)
    return lambda: work(path)
