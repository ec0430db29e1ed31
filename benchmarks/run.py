"""Run the benchmarks and print one table: ``python benchmarks/run.py [TOPIC ...]``."""

from __future__ import annotations

import importlib
import os
import platform
import subprocess
import sys
from pathlib import Path

from report import Row, UnavailableError, show

TOPICS = sorted(
    file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")
)


def measure(topic: str) -> None:
    """Print one topic's rows."""
    try:
        show(importlib.import_module(f"bench_{topic}").measure())
    except UnavailableError as error:
        show([Row(topic, f"not measured: {error}")])


def main(topics: list[str]) -> int:
    """Each topic gets a process of its own, so that none warms or clutters another's."""
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"No such topic: {', '.join(sorted(unknown))}. Choose from {', '.join(TOPICS)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Lurker | Peer | Goal | Met |\n|---|---|---|---|---|", flush=True)
    failures = 0
    for topic in topics or TOPICS:
        command = [sys.executable, "-c", f"import run; run.measure({topic!r})"]
        failures += subprocess.run(command, cwd=Path(__file__).parent).returncode != 0
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
