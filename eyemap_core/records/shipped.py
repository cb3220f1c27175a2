"""Where the dashboard, the demo model and the sample data are: inside an installed wheel, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

APP = _ROOT / "app.py"
DEMO_MODEL = _ROOT / "models" / "demo"
SAMPLE_COHORT = _ROOT / "sample_data" / "cohort"
SAMPLE_VISITS = _ROOT / "sample_data" / "visits"
