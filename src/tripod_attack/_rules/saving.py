"""A saved game: Lurker's own file of the world, and the rest as JSON, in one zip."""

from __future__ import annotations

import io
import tempfile
import zipfile
import zlib
from pathlib import Path

import msgspec

import lurker
from tripod_attack._rules.game import Game, State
from tripod_attack._settings import home, replace_file

# The number is the format's version, newest first. Version 1 has no doors and no director.
_STATES, _WORLD = ("game-2.json", "game-1.json"), "world.lurker"
_LARGEST = 64 << 20


def save_path() -> Path:
    """Where the one saved game is kept."""
    return home() / "save.zip"


def save_game(game: Game, path: Path) -> None:
    """Write a game, leaving any earlier save as it was if that fails."""
    packed = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
            game.world.save(Path(folder, _WORLD))
            archive.write(Path(folder, _WORLD), _WORLD)
            archive.writestr(_STATES[0], msgspec.json.encode(game.state))
        replace_file(path, packed.getvalue())
    except OSError as error:
        raise lurker.BadFileError(f"{path}: cannot be written ({error.strerror}).") from None


def load_game(path: Path) -> Game:
    """The game exactly as it was saved."""
    try:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path) as archive:
            if any(member.file_size > _LARGEST for member in archive.infolist()):
                raise ValueError("it is far too large")
            name = next((each for each in _STATES if each in archive.namelist()), _STATES[0])
            state = msgspec.json.decode(archive.read(name), type=State)
            return Game(lurker.World.load(archive.extract(_WORLD, folder)), state)
    except (
        OSError,
        KeyError,
        ValueError,
        EOFError,
        RuntimeError,
        msgspec.DecodeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise lurker.BadFileError(
            f"{path}: this saved game is damaged or from another version ({error}). "
            "Start a new one."
        ) from None
