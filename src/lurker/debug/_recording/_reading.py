"""The public way to look through a recording."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lurker._checks import number
from lurker._storage import AnyPath
from lurker.debug._picture import picture, sides_for
from lurker.debug._recording._drawing import DEFAULT_LAYERS
from lurker.debug._recording._moment import Moment, RecordedEvent
from lurker.debug._recording._playback import Playback
from lurker.debug._shapes import Shape
from lurker.debug._view import View
from lurker.levels._level import Level

if TYPE_CHECKING:
    from PIL.Image import Image


class Recording:
    """A recorded game, to look through in any order: ``Recording("game.rec").at(12.5)``.

    Times are on the recorded world's clock. Places are kept to within 2 mm, and facing to 0.4°.

    Raises:
        BadFileError: The file is not a recording, is damaged, or has a newer format.
    """

    def __init__(self, path: AnyPath) -> None:
        self._playback = Playback(path)

    def __repr__(self) -> str:
        return f"<Recording {self.path}, from {self.start:.2f} to {self.end:.2f} s>"

    @property
    def path(self) -> Path:
        """The file."""
        return self._playback.path

    @property
    def level(self) -> Level:
        """The level that it was played in."""
        return self._playback.level

    @property
    def start(self) -> float:
        """The time of its first moment."""
        return self._playback.start

    @property
    def end(self) -> float:
        """The time of its last moment."""
        return self._playback.end

    @property
    def complete(self) -> bool:
        """False if it was never closed: the game was killed, or is still running."""
        return self._playback.complete

    @functools.cached_property
    def events(self) -> tuple[RecordedEvent, ...]:
        """Every event, in order."""
        return tuple(self._playback.events)

    def at(self, time: float) -> Moment:
        """The latest moment at or before a time, or else the first."""
        return self._playback.at(number(time, "time"))

    def picture(
        self,
        time: float,
        *,
        size: int | tuple[int, int] = 1280,
        layers: Iterable[str] = DEFAULT_LAYERS,
        extra: Iterable[Shape] = (),
        y_up: bool = False,
        storey: float | None = None,
        view: View | None = None,
    ) -> Image:
        """A Pillow image of one moment. The options are those of ``lurker.debug.picture``."""
        whole = View(self.level, y_up=y_up, storey=storey)
        seen = view if isinstance(view, View) else whole.fitted(sides_for(size, whole))
        shapes = self._playback.shapes(self.at(time), layers, seen)
        options: dict[str, Any] = {"size": size, "y_up": y_up, "storey": storey, "view": view}
        return picture(self.level, layers="level", extra=[*shapes, *extra], **options)
