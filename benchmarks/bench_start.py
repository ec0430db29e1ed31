"""How long a player waits: the first run on a machine, and each run after it.

``python benchmarks/bench_start.py OTHER/src`` also times another checkout.
"""

from __future__ import annotations

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from report import ROOT, Row, best_seconds, show

# A tenth of a second of play, so that the time is that to the first steps.
DEMO = [sys.executable, "-m", "lurker", "demo", "--headless", "--seconds", "0.1"]


def waits(source: Path) -> tuple[float, float]:
    """The seconds of the first run, with an empty cache, and of a later one."""
    with tempfile.TemporaryDirectory() as folder:
        # A copy, with its bytecode as pip would leave it, and with nothing prebuilt.
        site = Path(folder) / "site"
        shutil.copytree(source, site, ignore=shutil.ignore_patterns("prebuilt", "__pycache__"))
        compileall.compile_dir(site, quiet=1)
        env = os.environ | {"LURKER_CACHE_DIR": folder, "PYTHONPATH": str(site)}

        def start() -> None:
            subprocess.run(DEMO, env=env, check=True, capture_output=True)

        return best_seconds(start, 1), best_seconds(start)


def measure(other: str | None = None) -> list[Row]:
    first, later = waits(ROOT / "src")
    peers = [f"{other}: {each:.2f} s" for each in waits(Path(other))] if other else ["", ""]
    return [
        Row("First run of the 2D demo, compiling", f"{first:.1f} s", peers[0], "25 s", first < 25),
        Row("Later runs, to the first steps", f"{later:.2f} s", peers[1], "1.5 s", later < 1.5),
    ]


if __name__ == "__main__":
    show(measure(*sys.argv[1:2]))
