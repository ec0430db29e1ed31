"""One game, played by a bot."""

from __future__ import annotations

import contextlib
import os
import traceback
from itertools import dropwhile, takewhile
from pathlib import Path

from lurker import debug
from lurker._checks import whole
from lurker._errors import LurkerError
from lurker._storage import AnyPath
from lurker.playtest._avatar import Avatar
from lurker.playtest._bots import Bot, fresh, name_of
from lurker.playtest._keys import duration
from lurker.playtest._player import Pilot, Player
from lurker.playtest._run import Outcome, Run, Scorer
from lurker.playtest._scenario import Scenario, checked_scenario, setup_of
from lurker.playtest._setup import standing
from lurker.simulation.core._chance import Chance

_RATE = 30  # frames a second; the world still ticks 60 times


def play(
    scenario: Scenario,
    bot: Bot = "sneak",
    *,
    seed: int = 0,
    seconds: float | None = None,
    record: AnyPath | None = None,
) -> Run:
    """Let a bot play once. The same arguments give the same run, here or in a `sweep`.

    Args:
        scenario: What to play.
        bot: ``"sneak"``, ``"rush"``, ``"evade"``, ``"fight"``, a function of a `Player`, or its
            ``"module:name"``. A class whose instances are such functions is made anew for each run.
        seed: It settles the enemies' choices, the bot's, and when the player comes in.
        seconds: The time limit, in place of the scenario's.
        record: A file to write the recording to, for ``lurker view``.
    """
    setup, seed = setup_of(checked_scenario(scenario)), whole(seed, "seed")
    limit = setup.seconds if seconds is None else duration(seconds, "seconds")
    think, world = fresh(bot), setup.furnished(seed)
    enemies = setup.populate(world)
    # Patrols hold no chance, so without this every seed would meet them at the same points.
    world.run(round(Chance(seed, -1).uniform(0, setup.player.latest_entry) * _RATE) / _RATE)
    walker = setup.player.as_profile()
    start, goal = (standing(world, end, walker) for end in (scenario.start, scenario.goal))
    avatar = Avatar(world, start, setup.player)
    pilot, scorer = Pilot(think, avatar, goal, scenario), Scorer(avatar.target, enemies)

    outcome: Outcome = "timeout"
    frame = 0
    with contextlib.nullcontext() if record is None else debug.record(world, record):
        while outcome == "timeout" and frame < limit * _RATE - 1e-6:
            try:
                pilot.think()
            except Exception as error:
                raise _bot_failed(bot, seed, pilot, error) from error
            pilot.act(1 / _RATE)
            frame += 1
            scorer.note(world.step(1 / _RATE), frame / _RATE)
            if not avatar.target.alive:
                outcome = "died"
            elif avatar.has_reached(goal, setup.player.goal_radius):
                outcome = "escaped"
    return scorer.run(seed, outcome, frame / _RATE)


def _bot_failed(bot: Bot, seed: int, player: Player, error: Exception) -> LurkerError:
    stack = dropwhile(_is_lurkers, traceback.extract_tb(error.__traceback__))
    frames = list(takewhile(lambda frame: not _is_lurkers(frame), stack))
    line = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return LurkerError(
        f"The bot {name_of(bot)} failed {player.time:.1f} s into seed {seed}{line}: "
        f"{type(error).__name__}: {error}"
    )


def _is_lurkers(frame: traceback.FrameSummary) -> bool:
    return frame.filename.startswith(str(Path(__file__).parents[1]) + os.sep)
