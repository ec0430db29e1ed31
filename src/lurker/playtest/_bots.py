"""The bots that ship with Lurker, and finding the user's own."""

from __future__ import annotations

import copy
import inspect
import reprlib
from collections.abc import Callable
from typing import Any, cast

from lurker._errors import BadValueError, suggest
from lurker.playtest._code import imported
from lurker.playtest._evading import Evade
from lurker.playtest._fighting import Fight
from lurker.playtest._player import Player
from lurker.playtest._sneaking import Sneak

Bot = Callable[[Player], object] | type | str


def rush(player: Player) -> None:
    """Runs the shortest way, whoever is in it."""
    player.go_to(player.goal, gait="run")


BOTS: dict[str, Any] = {"sneak": Sneak, "rush": rush, "evade": Evade, "fight": Fight}


def found(bot: Bot) -> Any:
    """The function, class or object that ``bot`` is or names."""
    if isinstance(bot, str) and ":" not in bot and bot not in BOTS:
        raise BadValueError(
            f"There is no bot {bot!r}. {suggest(bot, BOTS)} Name one of your own as module:name."
        )
    thing = (BOTS.get(bot) or imported(bot, "The bot")) if isinstance(bot, str) else bot
    if not callable(thing):
        raise BadValueError(f"A bot must be a function of a Player, not {reprlib.repr(thing)}.")
    return thing


def fresh(bot: Bot) -> Callable[[Player], object]:
    """A bot for one run, which carries nothing over from another."""
    thing = found(bot)
    think: Any = thing() if inspect.isclass(thing) else copy.deepcopy(thing)
    return cast(Callable[[Player], object], think)


def name_of(bot: Bot) -> str:
    """What reports call it."""
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
