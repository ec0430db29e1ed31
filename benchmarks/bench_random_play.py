"""100 enemy-hours of random calls, in which no body may cross a wall and all saves must match.

``python benchmarks/bench_random_play.py [HOURS [FIRST_SEED]]`` plays more, less or other games.
"""

from __future__ import annotations

import itertools
import sys
import tempfile
import time
import traceback
from pathlib import Path

from report import ROOT, Row, show

sys.path.append(str(ROOT / "tests"))

from random_play.game import Game
from random_play.sites import SITES

SECONDS = 50
# At 30 ticks a second each step is longer, which is the harder case for thin walls.
GAME = {"enemies": 800, "size": 72, "save_every": 200, "tick_rate": 30}


def measure(hours: float = 100, first_seed: int = 1) -> list[Row]:
    games = ((site, seed) for seed in itertools.count(first_seed) for site in SITES)
    played, count, calls, faults = 0.0, 0, 0, 0
    while played < hours:
        with tempfile.TemporaryDirectory() as folder:
            game = Game(*next(games), Path(folder), **GAME)
            try:
                game.play(SECONDS)
            except Exception:
                traceback.print_exc()
                faults += 1
        played, count = played + game.enemy_seconds / 3600, count + 1
        calls += game.made.total()
        so_far = f"{played:.1f} enemy-hours, {calls:,} calls, {faults} faults"
        print(f"{game.name}: {so_far}, {time.process_time():.0f} s", file=sys.stderr)
    work = f"Random play: {played:.0f} enemy-hours, in {count} games with {calls:,} calls"
    return [Row(work, f"{faults} faults", goal="none", met=faults == 0)]


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
