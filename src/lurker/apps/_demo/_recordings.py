"""The files that ``lurker demo --record`` writes."""

from __future__ import annotations

from pathlib import Path

from lurker import World
from lurker.debug import Recorder, record


def numbered(first: Path, game: int) -> Path:
    """The file of a game, counting from 1."""
    return first if game == 1 else first.parent / f"{first.stem}-{game}{first.suffix}"


class Recordings:
    """Records each game in turn: to FILE, and after a restart to FILE-2, FILE-3 and so on."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._games = 0
        self._recorder: Recorder | None = None

    def start(self, world: World) -> None:
        """End the last game's recording, and begin this one's."""
        self.close()
        self._games += 1
        if path := self._path:
            self._recorder = record(world, numbered(path, self._games))

    def close(self) -> None:
        """End the recording, and say where it is."""
        if recorder := self._recorder:
            self._recorder = None
            recorder.close()
            print(f"Recorded. To watch it: lurker view {recorder.path}")
