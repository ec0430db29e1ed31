"""See what enemies sense and intend: shapes in layers, for any engine or for a picture."""

from lurker.debug._layers import DEFAULT_LAYERS, LAYERS, shapes
from lurker.debug._palette import state_colour
from lurker.debug._picture import picture
from lurker.debug._recording._moment import Moment, RecordedBody, RecordedEnemy, RecordedEvent
from lurker.debug._recording._reading import Recording
from lurker.debug._recording._recorder import Recorder, note, record
from lurker.debug._recording._replay import Replay, replay
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape
from lurker.debug._view import View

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
