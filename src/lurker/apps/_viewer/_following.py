"""Keeping up with a recording that a game is still writing. The file is the only link."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from lurker._errors import BadFileError
from lurker.apps._demo._recordings import numbered
from lurker.apps._viewer._viewer import Viewer
from lurker.debug._recording._file import UnwrittenError
from lurker.debug._recording._playback import Playback

_POLL = 0.05  # seconds


def awaited(path: Path) -> Playback:
    """A recording, once a game has begun to write it."""
    told = False
    while True:
        if path.exists() or not path.parent.is_dir():
            with contextlib.suppress(UnwrittenError):
                return Playback(path)
        if not told:
            told = True
            print(f"Waiting for a game to record to {path}. Press Ctrl+C to give up.", flush=True)
        time.sleep(_POLL)


class Follower:
    """Feeds a viewer what is added to its file, and moves it on to each new game."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._first = viewer, viewer.recording.path
        self._game = 1
        self._waited = _POLL

    def poll(self, seconds: float) -> bool:
        """Let real time pass. Says whether there is anything new."""
        self._waited += seconds
        if self._waited < _POLL:
            return False
        self._waited, recording = 0.0, self._viewer.recording
        chunks = recording.chunks
        if not recording.read_on():
            return self._open(self._game)
        if recording.chunks != chunks:
            self._viewer.catch_up()
            return True
        # The demo numbers the games of one sitting, and its next sitting starts from 1 again.
        later = (game for game in (self._game + 1, 1) if game != self._game)
        return any(self._is_newer(game) and self._open(game) for game in later)

    def _is_newer(self, game: int) -> bool:
        try:
            ours = self._viewer.recording.path.stat().st_mtime_ns
            return numbered(self._first, game).stat().st_mtime_ns > ours
        except OSError:
            return False

    def _open(self, game: int) -> bool:
        try:
            recording = Playback(numbered(self._first, game))
        except BadFileError:  # It is not there yet, or has no moment so far.
            return False
        self._game = game
        self._viewer.reopen(recording)
        return True
