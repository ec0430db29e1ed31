"""A director's intensity and phases through a recorded game, for the timeline."""

from __future__ import annotations

from dataclasses import dataclass, field

from lurker.debug._recording._playback import Playback
from lurker.debug._recording._tracing import THE_WORLD


@dataclass(slots=True)
class Course:
    """One director's game: the corners of its intensity's curve, and when each phase began."""

    curve: list[tuple[float, float]]
    phases: list[tuple[float, str]] = field(default_factory=list)

    def extend(self, time: float, phase: str, intensity: float) -> None:
        """Add a later reading."""
        self.curve += [(time, self.curve[-1][1]), (time, intensity)]
        if not self.phases or self.phases[-1][1] != phase:
            self.phases.append((time, phase))


class Courses:
    """Each director's course. That takes reading the whole trace, so only if there is one."""

    def __init__(self) -> None:
        self._recording: Playback | None = None

    def of(self, recording: Playback) -> list[Course]:
        """Up to the end of a recording, which may have grown."""
        if recording is not self._recording:
            self._recording, self._chunks = recording, 0
            self._courses: dict[int, Course] = {}
        if "directors" in recording.at(recording.end).facts[THE_WORLD]:
            for chunk in range(self._chunks, recording.chunks):
                for time, _, facts in recording.changes(chunk):
                    for place, gauge in enumerate(facts.get("directors", ())):
                        course = self._courses.setdefault(place, Course([(time, 0.0)]))
                        course.extend(time, gauge["phase"], gauge["intensity"] / 100)
            self._chunks = recording.chunks
        return list(self._courses.values())
