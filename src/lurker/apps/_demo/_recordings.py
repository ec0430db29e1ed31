"""The files that ``lurker demo --record`` writes."""

from __future__ import annotations

from pathlib import Path

from lurker import World
from lurker.debug import Recorder, record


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
            later = path.parent / f"{path.stem}-{self._games}{path.suffix}"
            self._recorder = record(world, path if self._games == 1 else later)

    def close(self) -> None:
        """End the recording, and say where it is."""
        if recorder := self._recorder:
            self._recorder = None
            recorder.close()
            print(f"Recorded. To watch it: lurker view {recorder.path}")
