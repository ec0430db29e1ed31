"""``lurker play``."""

import enum
import math
import re
from pathlib import Path
from typing import Annotated

import typer

from lurker._errors import BadValueError, LurkerError

_GAME = "tripod-attack"
_SIDES = range(160, 8193)

_Bot = enum.StrEnum("_Bot", ["careful", "reckless"])
_Difficulty = enum.StrEnum("_Difficulty", ["easy", "normal", "hard"])
_Quality = enum.StrEnum("_Quality", ["low", "medium", "high"])


def play(
    headless: Annotated[
        bool, typer.Option("--headless", help="Let a bot play with no window, and say how it went.")
    ] = False,
    bot: Annotated[
        _Bot | None, typer.Option(help="Who plays in your place. With --headless: careful.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same Martians.")
    ] = None,
    difficulty: Annotated[_Difficulty | None, typer.Option(help="In place of the setting.")] = None,
    quality: Annotated[_Quality | None, typer.Option(help="In place of the setting.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="The window.")] = "1280x720",
    seconds: Annotated[float, typer.Option(help="The game time that --headless allows.")] = 1800,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a recording for lurker view.")
    ] = None,
) -> None:
    """Play Tripod Attack, a first-person horror game whose enemies all run on Lurker."""
    from importlib.metadata import entry_points

    sides = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", size.lower())
    if not sides or any(int(side) not in _SIDES for side in sides.groups()):
        raise BadValueError(
            f"--size must be a width and a height from {_SIDES[0]} to {_SIDES[-1]} pixels, "
            f"such as 640x360, not {size!r}."
        )
    if not 0 < seconds < math.inf:
        raise BadValueError(f"--seconds must be a number above 0, not {seconds:g}.")
    game = next(iter(entry_points(group="lurker.games", name=_GAME)), None)
    if game is None:
        raise LurkerError("Tripod Attack is not installed. Install Lurker itself with pip.")
    game.load()(
        headless=headless,
        bot=bot and bot.value,
        seed=seed,
        difficulty=difficulty and difficulty.value,
        quality=quality and quality.value,
        size=(int(sides[1]), int(sides[2])),
        seconds=seconds,
        record=record,
    )
