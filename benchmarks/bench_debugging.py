"""What recording, watching files and making notes add to a frame, in processor time.

The game is played with and without recording, a second of each in turn, so that both meet the same
machine. The two must end with the same fingerprint.
"""

from __future__ import annotations

import tempfile
import time
import timeit
from pathlib import Path

from report import Row, show

import lurker
from lurker import debug
from lurker.apps._demo import _maps
from lurker.apps._demo._game import Game, Setting
from lurker.apps._demo._scenes import SCENES

SECONDS, ENEMIES, FRAME, PROFILES, NOTES = 120, 50, 1 / 60, 10, 100_000


def new_game(profiles: list[lurker.Profile]) -> Game:
    """The demo's bot in its small mansion, where the guards hardly ever stop chasing it."""
    scene = SCENES["guards"]
    game = Game(Setting(getattr(_maps, scene.map)(), scene, 1, ENEMIES))
    for enemy, profile in zip(game.world.enemies, profiles, strict=False):
        enemy.profile = profile
    return game


def play_a_second(game: Game) -> float:
    """The bot's time counts too, since its calls are journalled."""
    start = time.process_time()
    for _ in range(round(1 / FRAME)):
        game.play_bot(FRAME)
        game.step(FRAME)
        if game.outcome:
            game.carry_on()
    return time.process_time() - start


def added(work: str, plain: Game, tooled: Game, goal: float) -> Row:
    for game in (plain, tooled):
        play_a_second(game)  # The first loads kernels.
    pairs = [(play_a_second(plain), play_a_second(tooled)) for _ in range(SECONDS)]
    without, with_it = (sum(times) * FRAME / SECONDS * 1000 for times in zip(*pairs, strict=True))
    assert plain.world.fingerprint() == tooled.world.fingerprint()
    more = with_it - without
    return Row(work, f"{more:.3f} ms", f"to {without:.3f} ms", f"under {goal} ms", more < goal)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"kind{number}.toml") for number in range(PROFILES)]
        for file in files:
            file.write_text('extends = "guard"')
        profiles = [lurker.Profile.load(file) for file in files]

        recorded = new_game([])
        with debug.record(recorded.world, Path(folder, "game.rec")):
            work = f"Recording {ENEMIES} guards adds to a frame"
            rows = [added(work, new_game([]), recorded, 0.5)]

        # The watcher's cost is far below the noise in a game's, so the ticks are taken away.
        watched = new_game(profiles).world
        watched.watch_files()
        watched._core.schedule.advance = lambda _: []
        steps = 60_000
        seconds = timeit.timeit(lambda: watched.step(FRAME), number=steps, timer=time.process_time)
        each = seconds / steps * 1000
        work = f"Watching {PROFILES} files adds to a frame"
        rows.append(Row(work, f"{each:.4f} ms", "", "under 0.02 ms", each < 0.02))

    guard = watched.enemies[0]
    seconds = timeit.timeit(lambda: debug.note(guard, "hm"), number=NOTES, timer=time.process_time)
    return [*rows, Row("A note, with nobody recording", f"{seconds / NOTES * 1e6:.2f} µs")]


if __name__ == "__main__":
    show(measure())
