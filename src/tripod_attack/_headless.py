"""A whole game played by a bot, with no window."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

import lurker.debug
from tripod_attack._bots import BOTS
from tripod_attack._options import Options
from tripod_attack._rules.cues import Cause
from tripod_attack._rules.game import Game

STEP = 1 / 20
_WORTH_TELLING = {
    Cause.READ: "read the note at the {text}",
    Cause.TAKE: "took the {text}",
    Cause.ALARM: "seen by a scout",
    Cause.HURT: "hurt, to {health:.0f}",
    Cause.BLAST: "hit the mother",
}


def play(options: Options, tell: Callable[[str], object] = print) -> Game:
    """Play until the end or the time limit. The last line told starts with how it went."""
    game = Game.new(options.difficulty or "normal", options.seed or 0)
    bot, world, state = BOTS[options.bot or "careful"](game), game.world, game.state
    with lurker.debug.record(world, options.record) if options.record else contextlib.nullcontext():
        while state.outcome is None and world.time < options.seconds:
            for cue in game.step(STEP, bot.controls(STEP)):
                if line := _WORTH_TELLING.get(cue.cause):
                    tell(f"{world.time:6.1f} s  {line.format(text=cue.text, health=game.health)}")
    by = f" to the {state.hurt_by}" if state.outcome == "died" else ""
    tell(
        f"{state.outcome or 'timeout'}{by} after {world.time:.0f} s on {state.difficulty}, "
        f"with {game.health:.0f} health and {state.invasion.wounds} of 3 hits on the mother"
    )
    return game
