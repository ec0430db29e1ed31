"""How long a player waits: the first run on a machine, and each run after it."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile

from report import Row, best_seconds, show

# A tenth of a second of play, so that the time is that to the first steps.
DEMO = [sys.executable, "-m", "lurker", "demo", "--headless", "--seconds", "0.1"]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"LURKER_CACHE_DIR": folder}
        # An installed package has its bytecode, which a checkout only gets by being run.
        env.pop("PYTHONDONTWRITEBYTECODE", None)

        def start() -> None:
            subprocess.run(DEMO, env=env, check=True, capture_output=True)

        first, later = best_seconds(start, 1), best_seconds(start)
    return [
        Row("First run of the 2D demo, compiling", f"{first:.1f} s", "", "under 30 s", first < 30),
        Row("Later runs, to the first steps", f"{later:.2f} s", "", "under 1.5 s", later < 1.5),
    ]


if __name__ == "__main__":
    show(measure())
