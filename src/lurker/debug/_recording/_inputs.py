"""Which calls change a world, and listening in on them.

The classes' methods are wrapped only while some world is being recorded, so that at all other times
a call costs what it would if there were no recordings.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

from lurker.simulation._body import Body
from lurker.simulation._fixtures import Fixture
from lurker.simulation._pool import Pool
from lurker.simulation._world import World

SETTER = "="
"""Put before a property's name. Every public setter is an input."""

METHODS = frozenset(
    {
        *("add_area", "add_door", "add_hiding_place", "add_light", "add_link", "add_obstacle"),
        *("add_pool", "add_target", "alert", "despawn", "noise", "prepare", "send", "set_cells"),
        *("spawn", "_take_profiles"),
        *("attack", "damage", "face", "follow", "forget", "go_home", "go_to", "pursue", "push"),
        *("random_point", "remove", "report", "slide", "spin", "stop", "stun", "warp"),
        *("search_spot", "shout", "surround"),
    }
)
"""The methods that are inputs, and so the only ones that a file can have a replay call."""

_lock = threading.Lock()
_listeners = 0
_originals: list[tuple[type, str, object]] = []


def owners() -> list[type]:
    """Every class of Lurker's that a world or a handle gets its members from."""
    found = dict.fromkeys([*World.__mro__, *_family(Body), *_family(Fixture), Pool])
    return [each for each in found if each.__module__.startswith("lurker.")]


def is_input(name: str) -> bool:
    """Whether a journal may name it."""
    return name in METHODS or (name.startswith(SETTER) and not name.startswith(f"{SETTER}_"))


def listen() -> None:
    """Have inputs reported to their world's recorder, until a matching `stop_listening`."""
    global _listeners
    with _lock:
        _listeners += 1
        for owner in owners() if _listeners == 1 else ():
            for name, member in list(vars(owner).items()):
                if isinstance(member, property) and member.fset and is_input(SETTER + name):
                    setattr(owner, name, member.setter(_reporting(SETTER + name, member.fset)))
                elif name in METHODS and callable(member):
                    setattr(owner, name, _reporting(name, member))
                else:
                    continue
                _originals.append((owner, name, member))


def stop_listening() -> None:
    """Put the classes back as they were, once the last recording has ended."""
    global _listeners
    with _lock:
        _listeners -= 1
        while _originals and not _listeners:
            setattr(*_originals.pop())


def _family(root: type[object]) -> Iterator[type]:
    yield root
    for child in type.__subclasses__(root):
        yield from _family(child)


def _reporting(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def report(self: Any, *args: Any, **kwargs: Any) -> Any:
        recorder = self._world._recorder
        if recorder is None or recorder.busy:
            return function(self, *args, **kwargs)
        return recorder.call(self, name, function, args, kwargs)

    return report
