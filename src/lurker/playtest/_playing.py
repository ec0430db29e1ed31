"""One game, played by a bot."""

from __future__ import annotations

import contextlib
import os
import traceback
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal

import lurker
from lurker._checks import whole
from lurker._errors import LurkerError
from lurker._storage import AnyPath
from lurker.geometry._frame import Point
from lurker.playtest._avatar import Avatar
from lurker.playtest._bots import Bot, fresh, name_of
from lurker.playtest._keys import duration
from lurker.playtest._player import Player
from lurker.playtest._scenario import Scenario, checked_scenario
from lurker.playtest._setup import standing
from lurker.simulation.api._events import Hit, Spotted
from lurker.simulation.core._chance import Chance

Outcome = Literal["escaped", "died", "timeout"]

_RATE = 30  # frames a second; the world still ticks 60 times
_THINK_EVERY = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """How one game went. Times are seconds since the player came in.

    Attributes:
        outcome: ``escaped``, ``died`` or ``timeout``.
        seconds: How long it lasted.
        detected_at: When an enemy first spotted the player, or None if none did.
        damage: How much the player took.
        position: Where the player ended.
    """

    seed: int
    outcome: Outcome
    seconds: float
    detected_at: float | None
    damage: float
    position: Point

    @property
    def detected(self) -> bool:
        """Whether any enemy spotted the player."""
        return self.detected_at is not None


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
        bot: ``"sneak"``, ``"rush"``, a function of a `Player`, or its ``"module:name"``. A class
            whose instances are such functions is made anew for each run.
        seed: It settles the enemies' choices, the bot's, and when the player comes in.
        seconds: The time limit, in place of the scenario's.
        record: A file to write the recording to, for ``lurker view``.
    """
    setup, seed = checked_scenario(scenario)._given, whole(seed, "seed")
    limit = setup.seconds if seconds is None else duration(seconds, "seconds")
    think, world = fresh(bot), scenario.world(seed=seed)
    # Patrols hold no chance, so without this every seed would meet them at the same points.
    world.run(round(Chance(seed, -1).uniform(0, setup.player.latest_entry) * _RATE) / _RATE)
    walker = setup.player.as_profile()
    start, goal = (standing(world, end, walker) for end in (scenario.start, scenario.goal))
    avatar = Avatar(world, start, setup.player)
    player, target = Player(avatar, goal, scenario), avatar.target

    outcome: Outcome = "timeout"
    detected_at, damage, frame = None, 0.0, 0
    with contextlib.ExitStack() as stack:
        if record is not None:
            stack.enter_context(lurker.debug.record(world, record))
        while outcome == "timeout" and frame < limit * _RATE - 1e-6:
            if frame % _THINK_EVERY == 0:
                try:
                    think(player)
                except Exception as error:
                    raise _bot_failed(bot, seed, player, error) from error
            player._advance(1 / _RATE)
            frame += 1
            for event in world.step(1 / _RATE):
                if type(event) is Spotted and event.target == target and detected_at is None:
                    detected_at = frame / _RATE
                elif type(event) is Hit and event.victim == target:
                    damage += event.damage
            if not target.alive:
                outcome = "died"
            elif avatar.has_reached(goal, setup.player.goal_radius):
                outcome = "escaped"
    return Run(
        seed=seed,
        outcome=outcome,
        seconds=frame / _RATE,
        detected_at=detected_at,
        damage=damage,
        position=target.position,
    )


def _bot_failed(bot: Bot, seed: int, player: Player, error: Exception) -> LurkerError:
    frames = list(takewhile(_is_users, traceback.extract_tb(error.__traceback__)[1:]))
    line = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return LurkerError(
        f"The bot {name_of(bot)} failed {player.time:.1f} s into seed {seed}{line}: "
        f"{type(error).__name__}: {error}"
    )


def _is_users(frame: traceback.FrameSummary) -> bool:
    return not frame.filename.startswith(str(Path(__file__).parents[1]) + os.sep)
