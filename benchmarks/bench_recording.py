"""Ten minutes of 50 guards, recorded: its size, its cost to the game, seeking, and the replay."""

from __future__ import annotations

import random
import tempfile
import time
from pathlib import Path

import numpy as np
from report import Row, show

from lurker import debug
from lurker.apps._demo import _maps
from lurker.apps._demo._game import Game, Setting
from lurker.apps._demo._scenes import SCENES

SECONDS, ENEMIES, FRAME = 600, 50, 1 / 60


def play(path: Path | None) -> tuple[str, np.ndarray]:
    """The demo's bot in its small mansion, where the guards hardly ever stop chasing it."""
    scene = SCENES["guards"]
    game = Game(Setting(getattr(_maps, scene.map)(), scene, 1, ENEMIES))
    times = []
    recorder = path and debug.record(game.world, path)
    for _ in range(round(SECONDS / FRAME)):
        game.play_bot(FRAME)
        start = time.perf_counter()
        game.step(FRAME)
        times.append(time.perf_counter() - start)
        if game.outcome:
            game.carry_on()
    if recorder:
        recorder.close()
    return game.world.fingerprint(), np.array(times) * 1000


def frames(times: np.ndarray) -> str:
    return f"{np.percentile(times, 99.9):.1f} ms, {times.max():.1f} ms"


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.rec")
        (plain_print, plain), (recorded_print, recorded) = play(None), play(path)
        size, start = path.stat().st_size / 1e6, time.perf_counter()
        recording = debug.Recording(path)
        events, opening, seeks = len(recording.events), time.perf_counter() - start, []
        for moment in random.Random(1).sample(range(SECONDS * 10), 200):
            start = time.perf_counter()
            recording.at(moment / 10)
            seeks.append(time.perf_counter() - start)
        start = time.perf_counter()
        result = debug.replay(path)
        replaying = time.perf_counter() - start
    same = result.matched and result.world.fingerprint() == recorded_print == plain_print
    verdict = f"{replaying:.1f} s, {'the same' if same else 'another'} fingerprint"
    game, worst = f"{SECONDS // 60} minutes of {ENEMIES} guards", max(seeks)
    return [
        Row(f"A recording of {game}", f"{size:.1f} MB", "", "under 10 MB", size < 10),
        Row("Its frames: 99.9%, worst", frames(recorded), f"unrecorded: {frames(plain)}"),
        Row(f"Opening it, with its {events:,} events", f"{opening:.2f} s"),
        Row(
            "Seeking in it: worst of 200", f"{worst * 1000:.0f} ms", "", "under 0.5 s", worst < 0.5
        ),
        Row("Replaying it", verdict, "", "the same fingerprint", same),
    ]


if __name__ == "__main__":
    show(measure())
