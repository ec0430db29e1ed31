"""The player's settings, and the folder where they and the saved game live."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
import platformdirs

QualityName = Literal["low", "medium", "high"]
DifficultyName = Literal["easy", "normal", "hard"]


class Quality(NamedTuple):
    """What is drawn. Distances are in metres."""

    far: float
    middle: float
    near: float
    grass: float
    lamps: int
    puffs: int
    shadow_pixels: int
    fine: bool
    anisotropy: int
    most_rows: int  # a taller window shows a picture of this height, enlarged


QUALITIES: dict[QualityName, Quality] = {
    "low": Quality(74, 26, 17, 3, 2, 3, 2048, False, 1, 288),
    "medium": Quality(135, 80, 55, 28, 5, 9, 4096, True, 1, 1080),
    "high": Quality(190, 150, 95, 50, 8, 14, 4096, True, 8, 10_000),
}


class Settings(msgspec.Struct, kw_only=True):
    """What the menus change. With no ``quality``, it is chosen to suit the graphics card."""

    difficulty: DifficultyName = "normal"
    quality: QualityName | None = None
    sensitivity: Annotated[int, msgspec.Meta(ge=1, le=20)] = 8
    volume: Annotated[int, msgspec.Meta(ge=0, le=10)] = 8
    brightness: Annotated[int, msgspec.Meta(ge=1, le=10)] = 4
    invert: bool = False

    @classmethod
    def load(cls) -> Settings:
        """The stored settings, or the defaults if they are missing or damaged."""
        try:
            return msgspec.json.decode((home() / "settings.json").read_bytes(), type=cls)
        except (OSError, ValueError, msgspec.DecodeError):
            return cls()

    def store(self) -> None:
        """Keep these for next time. On a read-only disk they last until the game is closed."""
        with contextlib.suppress(OSError):
            replace_file(home() / "settings.json", msgspec.json.encode(self))


def home() -> Path:
    """The game's own folder. ``TRIPOD_ATTACK_HOME`` overrides it."""
    chosen = os.environ.get("TRIPOD_ATTACK_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("tripod-attack", appauthor=False)


def replace_file(path: Path, content: bytes) -> None:
    """Write a file in one move, so that a crash leaves either the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
