"""A game's start and memory with the native library of a built wheel, and with Numba."""

from __future__ import annotations

import compileall
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from importlib.util import find_spec
from pathlib import Path

import psutil
from report import ROOT, Row, UnavailableError, show

# The README's game. It waits after its first step, so that its memory can be read.
GAME = """
import lurker
level = lurker.Level.from_grid(["..........", "...####...", ".........."], cell=32)
world = lurker.World(level, seed=7)
world.add_target((48, 16))
world.spawn("guard", (272, 80), route=[(272, 80), (272, 16), (48, 16)])
world.step(1 / 60)
print(flush=True)
input()
"""
REPEATS = 7


def install_wheel(folder: Path) -> Path:
    """Build this system's wheel and unpack it, with its bytecode, as pip would."""
    if not (find_spec("ziglang") and find_spec("hatchling")):
        raise UnavailableError("building a wheel needs: pip install ziglang hatchling")
    build = [sys.executable, ROOT / "tools" / "build_wheels.py", "this", "--out", folder]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    compileall.compile_dir(folder / "site", quiet=1)
    return folder / "site"


def launch(site: Path, native: str) -> tuple[float, float]:
    """The seconds from starting a process to its first step, and its resident megabytes."""
    env = os.environ | {"PYTHONPATH": str(site), "LURKER_NATIVE": native}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", GAME], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
    ) as game:
        if not game.stdout.readline():
            raise RuntimeError("The game took no step.")
        seconds = time.perf_counter() - start
        megabytes = psutil.Process(game.pid).memory_info().rss / 2**20
        game.communicate(b"\n")
    return seconds, megabytes


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        site = install_wheel(Path(folder))
        # Turn about, so that both meet the same disturbances. The best run has a warm cache.
        runs = [(launch(site, "1"), launch(site, "0")) for _ in range(REPEATS)]
    (seconds, memory), (numba_seconds, numba_memory) = map(min, zip(*runs, strict=True))
    return [
        Row(
            "From a wheel, process start to the first step",
            f"{seconds:.2f} s",
            f"on Numba, cached: {numba_seconds:.2f} s",
            "0.4 s",
            seconds <= 0.4,
        ),
        Row(
            "Its resident memory",
            f"{memory:.0f} MB",
            f"on Numba: {numba_memory:.0f} MB",
            "70 MB",
            memory <= 70,
        ),
    ]


if __name__ == "__main__":
    show(measure())
