"""What every section is given: a scratch folder, a scale, and ways to run each side."""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from .timing import Run, timed

ROOT = Path(__file__).resolve().parent.parent
_QUICK_SHARE = 0.05


@cache
def peers_program(name: str) -> str:
    """From the environment that EYEMAP_PEERS names, else from .venv-peers, which is made on first use."""
    folder = Path(os.environ.get("EYEMAP_PEERS") or ROOT / ".venv-peers")
    programs, wanted = folder / ("Scripts" if os.name == "nt" else "bin"), ROOT / "benchmarks/peers.txt"
    installed = folder / wanted.name
    if not (os.environ.get("EYEMAP_PEERS") or (installed.exists() and installed.read_bytes() == wanted.read_bytes())):
        venv.create(folder, with_pip=True)
        subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", "--requirement", wanted], check=True)
        shutil.copy(wanted, installed)
    return str(programs / name)


@dataclass(frozen=True)
class Bench:
    scratch: Path
    seed: int = 0
    quick: bool = False

    def rounds(self, usual: int) -> int:
        return 1 if self.quick else usual

    def size(self, usual: float, least: int = 0) -> float:
        return max(usual * _QUICK_SHARE, least) if self.quick else usual

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def eyemap(self, *arguments: object, data_folder: Path | None = None) -> Run:
        """The `eyemap` command. Relative outputs are thrown away."""
        return self._run([sys.executable, "-m", "eyemap_core", *arguments], data_folder)[0]

    def workload(self, name: str, *arguments: object) -> Run:
        """A function in benchmarks/workloads, as "module.function", in a process of its own."""
        python = peers_program("python") if name.startswith("peers.") else sys.executable
        run, output = self._run([python, "-m", "benchmarks.workloads", name, *arguments])
        return replace(run, work_s=float(output.split()[-1]))

    def _run(self, command: list[object], data_folder: Path | None = None) -> tuple[Run, str]:
        """In an empty folder and, unless one is given, with an empty data folder: no cache is warm."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            own = {"EYEMAP_DATA_DIR": str(data_folder or Path(folder, "data")), "PYTHONPATH": str(ROOT)}
            return timed(command, Path(folder), os.environ | own)
