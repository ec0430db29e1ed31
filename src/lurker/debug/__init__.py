"""See what enemies sense and intend: shapes in layers, for any engine or for a picture."""

from typing import TYPE_CHECKING, Any

from lurker import _imports
from lurker.debug._layers import DEFAULT_LAYERS, LAYERS, shapes
from lurker.debug._palette import state_colour
from lurker.debug._picture import picture
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape
from lurker.debug._view import View

if TYPE_CHECKING:
    from lurker.debug._recording._moment import Moment, RecordedBody, RecordedEnemy, RecordedEvent
    from lurker.debug._recording._reading import Recording
    from lurker.debug._recording._recorder import Recorder, note, record
    from lurker.debug._recording._replay import Replay, replay

# Every engine's adapter imports this package, and most games never record.
_RECORDING = {
    **dict.fromkeys(("Moment", "RecordedBody", "RecordedEnemy", "RecordedEvent"), "_moment"),
    "Recording": "_reading",
    **dict.fromkeys(("Recorder", "note", "record"), "_recorder"),
    **dict.fromkeys(("Replay", "replay"), "_replay"),
}

__all__ = [
    "DEFAULT_LAYERS",
    "LAYERS",
    "Colour",
    "Dot",
    "Fan",
    "Label",
    "Line",
    "Moment",
    "RecordedBody",
    "RecordedEnemy",
    "RecordedEvent",
    "Recorder",
    "Recording",
    "Replay",
    "Shape",
    "View",
    "note",
    "picture",
    "record",
    "replay",
    "shapes",
    "state_colour",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _RECORDING:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = _imports.load(f"{__name__}._recording.{_RECORDING[name]}")
        return globals().setdefault(name, getattr(home, name))


def __dir__() -> list[str]:
    return __all__
