"""Noting all that a scene does, and comparing that with what is pinned."""

import collections
import functools
import hashlib
import json
import math
import platform
import sys
from pathlib import Path

import numpy as np
import shapely
from pinned import readings
from pinned.sites import TICK

EXPECTED = Path(__file__).with_name("expected")
PARTS = ("events", "positions", "readings")
_MOST_READ = 30  # enemies whose every attribute is read each second
_MOST_LISTED = 100  # enemies whose positions a full trace lists one by one


def _digest(data):
    return hashlib.sha256(data).hexdigest()[:10]


class Trace:
    """Steps a scene's world, and keeps digests of each second of it.

    Events and positions are noted at every frame, and readings and the fingerprint at the end of
    each second. With ``full``, ``lines`` has all that went into the digests.
    """

    def __init__(self, full=False):
        self.seconds, self.fingerprints, self.lines = [], [], []
        self.kinds = collections.Counter()
        self._full, self._frame, self._clock = full, 0, 0.0
        self._begin_second()

    def _begin_second(self):
        self._parts = {part: [] for part in PARTS}
        self._counts = collections.Counter()

    def note(self, name, value, part="readings"):
        """Pin a value."""
        text = f"{name}: {json.dumps(readings.plain(value))}"
        self._parts[part].append(text.encode())
        if self._full:
            self.lines.append(f"frame {self._frame}, {text}")

    def step(self, world, dt=TICK):
        """Run one frame."""
        events = world.step(dt)
        self._frame += 1
        self._clock += dt
        for event in events:
            self.note("event", event, "events")
        self._counts.update(type(event).__name__ for event in events)
        self._parts["positions"].append(world.positions.tobytes())
        self.note("targets", [each.position for each in world.targets], "positions")
        if self._full:
            self._list_positions(world)
        if self._clock >= len(self.seconds) + 1 - 1e-9:
            self.end_second(world)
        return events

    def run(self, world, seconds, *movers):
        """Run whole frames, and call each of ``movers`` before each."""
        for _ in range(round(seconds / TICK)):
            for mover in movers:
                mover()
            self.step(world)

    def _list_positions(self, world):
        for enemy in world.enemies[:_MOST_LISTED]:
            self.lines.append(f"frame {self._frame}, enemy {enemy.id} at {enemy.position}")
        self.lines.append(f"frame {self._frame}, all at {_digest(world.positions.tobytes())}")

    def end_second(self, world):
        self.fingerprints.append(world.fingerprint())
        for name, values in readings.of_world(world, _MOST_READ).items():
            for key, value in values.items():
                self.note(f"{name} {key}", value)
        for enemy in world.enemies[:_MOST_READ]:
            way = enemy.path and enemy.path.points
            self.note(f"Enemy {enemy.id} way", [enemy.desired_velocity, way])
        for belief in world.beliefs:
            self.note("belief", _digest(belief.points.tobytes() + belief.chances.tobytes()))
        digests = {part: _digest(b"".join(each)) for part, each in self._parts.items()}
        self.seconds.append(digests | {"counts": dict(sorted(self._counts.items()))})
        self.kinds += self._counts
        self._begin_second()


@functools.cache
def arithmetic():
    """Names this system's way of rounding. Scenes only go bit for bit alike where it is the same.

    The C library, NumPy's vector code and BLAS each round their last bits in their own way, and
    GEOS decides the corners of a 2D mesh.
    """
    xs = np.arange(1, 4001) / 573
    plain = [
        f(x) for f in (math.sin, math.cos, math.tan, math.atan, math.exp, math.log) for x in xs
    ]
    plain += [f(x, 0.7) for f in (math.atan2, math.pow, math.hypot) for x in xs]
    vector = [f(xs) for f in (np.sin, np.cos, np.arctan, np.exp, np.log)]
    vector += [np.arctan2(xs, 0.7), np.hypot(xs, 0.7), xs[:3999].reshape(-1, 3) @ xs[:3], [xs @ xs]]
    rounding = _digest(np.concatenate([plain, *vector]).tobytes())
    return (
        f"{sys.platform} {platform.machine().lower()}, Python {sys.version_info[0]}."
        f"{sys.version_info[1]}, GEOS {shapely.geos_version_string}, rounding {rounding}"
    )


def pinned_arithmetic():
    """What ``arithmetic`` gave where the scenes were pinned."""
    return _read("arithmetic")[0]


def difference(name, trace):
    """When and how a scene first differs from its pin, or None."""
    seconds, fingerprints = _read(name), _read(f"{name}.fingerprints")
    for number, (then, now) in enumerate(zip(seconds, trace.seconds, strict=False)):
        if parts := [part for part in PARTS if then[part] != now[part]]:
            counts = [
                f" {kind}: {before} before, {after} now."
                for kind in sorted(then["counts"] | now["counts"])
                if (before := then["counts"].get(kind, 0)) != (after := now["counts"].get(kind, 0))
            ]
            return f"{', '.join(parts)} differ from {number} to {number + 1} s.{''.join(counts)}"
    if len(seconds) != len(trace.seconds):
        return f"it lasts {len(trace.seconds)} s, and {len(seconds)} s are pinned."
    for number, (then, now) in enumerate(zip(fingerprints, trace.fingerprints, strict=True)):
        if then != now:
            return f"it behaves the same, but its fingerprint differs at {number + 1} s."
    return None


def renew(name, trace):
    """Pin a scene. Fingerprints change with any new state, so they have a file of their own."""
    _write(name, trace.seconds)
    _write(f"{name}.fingerprints", trace.fingerprints)
    _write("arithmetic", [arithmetic()])


def _read(name):
    file = EXPECTED / f"{name}.jsonl"
    lines = file.read_text("utf-8").splitlines() if file.exists() else []
    return [json.loads(line) for line in lines]


def _write(name, rows):
    text = "".join(f"{json.dumps(row)}\n" for row in rows)
    (EXPECTED / f"{name}.jsonl").write_text(text, "utf-8", newline="\n")
