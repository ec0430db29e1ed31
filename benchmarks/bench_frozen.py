"""How long a player waits for a frozen game: the pygame example, on its very first launch."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

from report import ROOT, Row, UnavailableError, best_seconds, show

EXAMPLE = ROOT / "examples" / "pygame_heist.py"
SHOWN = 42
REPEATS = 7
# Runs before the game, which is frozen as it is, and ends it once its first frame is shown.
STOPPER = f"""
import os, pygame
flip = pygame.display.flip
pygame.display.flip = lambda: (flip(), os._exit({SHOWN}))
"""


def freeze(folder: Path) -> Path:
    """Build the game as a user would, move it, and delete all else. Returns its new folder."""
    if not any("lurker" in each.value for each in entry_points(group="pyinstaller40")):
        raise UnavailableError("Lurker's PyInstaller hook is not installed: pip install -e .")
    (work := folder / "work").mkdir()
    (work / "stopper.py").write_text(STOPPER)
    command = ["-m", "PyInstaller", "--log-level=ERROR", "--runtime-hook=stopper.py", EXAMPLE]
    subprocess.run([sys.executable, *command], cwd=work, check=True)
    moved = (work / "dist" / EXAMPLE.stem).rename(folder / "a player's games")
    shutil.rmtree(work)
    return moved


def files_of(game: Path) -> list[Path]:
    return [file for file in game.rglob("*") if file.is_file() and not file.is_symlink()]


def megabytes(game: Path) -> float:
    return sum(file.stat().st_size for file in files_of(game)) / 2**20


def strip(game: Path) -> None:
    """Remove debugging symbols on Linux, as the manual's page on shipping says to."""
    if sys.platform == "linux":
        libraries = [file for file in files_of(game) if file.match("*.so*")]
        safe = [file for file in libraries if file.parent.suffix != ".libs"]
        subprocess.run(["strip", *safe], check=True)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        game, cache = freeze(Path(name)), Path(name) / "cache"
        env = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        env |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        env |= {"LURKER_CACHE_DIR": str(cache)}

        def launch() -> None:
            shutil.rmtree(cache, ignore_errors=True)  # Makes each launch a first one.
            done = subprocess.run([game / EXAMPLE.stem], cwd=game, env=env, capture_output=True)
            if done.returncode != SHOWN:
                raise RuntimeError(f"The frozen game showed no frame:\n{done.stderr.decode()}")

        whole = megabytes(game)
        strip(game)
        size, first = megabytes(game), best_seconds(launch, REPEATS)
        compiled = len(list(cache.glob("kernels/*")))
    return [
        Row(
            "Frozen pygame example, to its first frame", f"{first:.2f} s", "", "0.5 s", first <= 0.5
        ),
        Row("Kernels that it had to compile", str(compiled), "", "none", compiled == 0),
        Row("Its size, unpacked and stripped", f"{size:.0f} MB", "", "under 100 MB", size < 100),
        Row("Its size with debugging symbols", f"{whole:.0f} MB"),
    ]


if __name__ == "__main__":
    show(measure())
