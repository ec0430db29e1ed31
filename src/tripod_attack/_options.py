"""What the command line can ask for."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, NamedTuple

from tripod_attack._settings import DifficultyName, QualityName

BotName = Literal["careful", "reckless"]


class Options(NamedTuple):
    """Whatever is None comes from the player's settings, or from chance."""

    bot: BotName | None = None
    seed: int | None = None
    difficulty: DifficultyName | None = None
    quality: QualityName | None = None
    size: tuple[int, int] = (1280, 720)
    seconds: float = 1800.0
    record: Path | None = None
