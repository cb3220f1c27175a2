"""EyeMap: read gaze, detect events, measure, plot, train and score. docs/python.md describes these names.

Each is imported when first used, so that a program pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
_HOMES = {
    "records": ("DetectorSettings", "EyeMapError", "Geometry", "resolve_screen"),
    "stimuli.protocol_file": ("read_protocol",),
    "readers": ("read_recording", "read_visit"),
    "events": ("detect_events",),
    "measures": ("MEASURES", "measure_visit"),
    "cohorts": ("read_cohort",),
    "cohorts.simulator": ("simulate_cohort",),
    "scoring": ("analyze", "load_model"),
    "training": ("TrainingSettings", "train"),
    "figures.layers": ("Display",),
    "figures.overlay": ("overlay",),
    "reports.result": ("result_dict",),
    "reports.pdf": ("report_pdf",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
