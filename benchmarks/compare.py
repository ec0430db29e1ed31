"""The horde here and in another checkout: ``python benchmarks/compare.py OTHER/src [COUNT ...]``.

Each plays in a process of its own. They take turns every few steps, so that both meet the same
noise from the rest of the machine.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

_HERE = Path(__file__).resolve().parent
_TURN = 10  # steps
_WARM_UP, _MEASURED = 12, 60  # turns: 10 s, after 2 s


def play(count: int) -> None:
    """For each line that is read, play a turn, and print the processor time of its steps."""
    from horde import TICK, Horde

    horde = Horde(count)
    for _ in sys.stdin:
        spent = 0.0
        for _ in range(_TURN):
            horde.move_targets()
            began = time.process_time()
            horde.world.step(TICK)
            spent += time.process_time() - began
        print(spent / _TURN, flush=True)


def compare(other: str, count: int) -> str:
    players = [
        subprocess.Popen(
            [sys.executable, "-c", f"import compare; compare.play({count})"],
            cwd=_HERE,
            env=os.environ | {"PYTHONPATH": str(Path(source).resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for source in (_HERE.parent / "src", other)
    ]
    turns = [[_turn(each) for each in players] for _ in range(_WARM_UP + _MEASURED)]
    for each in players:
        each.communicate()
    ours, theirs = np.mean(turns[_WARM_UP:], axis=0) * 1000
    return f"{count:,} enemies: {ours:.3g} ms here, {theirs:.3g} ms there ({ours / theirs:.3f} x)"


def _turn(player: subprocess.Popen[str]) -> float:
    print(file=player.stdin, flush=True)
    return float(player.stdout.readline())


if __name__ == "__main__":
    for size in sys.argv[2:] or ("1000", "10000"):
        print(compare(sys.argv[1], int(size)))
