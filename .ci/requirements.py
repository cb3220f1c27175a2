"""Print requirements.txt: each dependency in pyproject.toml, at the version that is installed."""

import re
import tomllib
from importlib.metadata import version
from pathlib import Path

print("# The tested versions. Generated from pyproject.toml by `make requirements`.")
for dependency in tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
    name, extras = re.match(r"([\w.-]+)(\[.*\])?", dependency).groups("")
    print(f"{name}{extras}=={version(name)}")
