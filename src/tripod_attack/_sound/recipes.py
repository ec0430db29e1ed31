"""How each sound is made. Those that loop hold a whole number of every cycle."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from tripod_attack._sound.synth import band, clang, clock, echo, hiss, shape, struck, tone
from tripod_attack._village.plan import Floats


def _horn() -> Floats:
    """Two blasts a tritone apart, each sagging as the breath runs out."""
    t = clock(5.0)
    pitch = shape(t, (0, 62), (0.25, 78), (1.9, 77), (2.15, 49), (2.45, 55), (4.2, 54), (5, 45))
    loud = shape(t, (0, 0), (0.2, 1), (1.8, 1), (2.1, 0.15), (2.4, 1), (4.1, 0.9), (5, 0))
    brass = sum(tone(t, pitch * ratio, 12) for ratio in (1, 1.012, 1.5, 2.02))
    rasp = 1 + 0.25 * tone(t, 31)
    return echo(band(np.tanh(brass * rasp * loud * 1.3), 40, 1300) * loud, 3.0, 0.6)


def _footfall() -> Floats:
    t = clock(1.2)
    thud = tone(t, 34 + 70 * np.exp(-t * 16), 3) * struck(t, 0.26)
    steam = hiss(t, 1500, 5000) * shape(t, (0, 0), (0.35, 0), (0.45, 0.05), (1.2, 0))
    return echo(
        thud + hiss(t, 40, 420) * struck(t, 0.13) + 0.16 * clang(t, 131, 0.4) + steam, 1.4, 0.35
    )


def _alarm() -> Floats:
    t = clock(1.5)
    pitch = shape(t, (0, 500), (0.18, 1350), (1.0, 1250), (1.5, 700)) * (1 + 0.07 * tone(t, 17))
    scream = np.tanh(2 * (tone(t, pitch, 3) + tone(t, pitch * 1.06, 2) + hiss(t, 1500, 4000)))
    return echo(scream * shape(t, (0, 0), (0.05, 1), (1.0, 0.8), (1.5, 0)), 1.2, 0.4)


def _suspicion() -> Floats:
    t = clock(0.7)
    query = tone(t, shape(t, (0, 330), (0.3, 310), (0.7, 620)), 3) * (0.6 + 0.4 * tone(t, 26))
    return echo(query * shape(t, (0, 0), (0.05, 1), (0.55, 0.8), (0.7, 0)), 0.6, 0.3)


def _shriek() -> Floats:
    t = clock(0.6)
    pitch = shape(t, (0, 420), (0.12, 980), (0.6, 300)) * (1 + 0.5 * hiss(t, 20, 160))
    throat = np.tanh(3 * tone(t, pitch, 4)) + hiss(t, 1800, 6000)
    return echo(throat * shape(t, (0, 0), (0.03, 1), (0.3, 0.7), (0.6, 0)), 0.5, 0.25)


def _hiss() -> Floats:
    """A rattle that rises for as long as a chaser takes to wind up."""
    t = clock(0.7)
    rattle = hiss(t, 2200, 7000) * (0.6 + 0.4 * tone(t, 18 + 40 * t))
    return (rattle + 0.35 * tone(t, 260 + 900 * t, 3)) * shape(
        t, (0, 0), (0.06, 0.6), (0.62, 1), (0.7, 0)
    )


def _thump(seconds: float, splinters: float) -> Floats:
    t = clock(seconds)
    boards = tone(t, 70 + 90 * np.exp(-t * 30), 4) * struck(t, 0.09) + hiss(t, 90, 700) * struck(
        t, 0.05
    )
    cracks = sum(struck(t, 0.03, start * seconds) for start in (0, 0.08, 0.2, 0.27, 0.45))
    return echo(boards + splinters * hiss(t, 600, 5000) * cracks, 0.4, 0.25)


def _skitter() -> Floats:
    t = clock(1.5)
    starts = np.arange(18) / 13 + np.random.default_rng(1).uniform(0, 0.035, 18)
    taps = sum(struck(t, 0.011, start) for start in starts)
    growl = hiss(t, 70, 260) * (0.5 + 0.5 * tone(t, 22))
    return np.asarray(taps * (hiss(t, 900, 5000) + 0.5 * tone(t, 1240)) + 0.5 * growl)


def _hum() -> Floats:
    t = clock(2.0)
    drone = tone(t, 96, 6) + tone(t, 97.5, 5) + 0.12 * tone(t, 1152) * tone(t, 3)
    return drone * (0.75 + 0.25 * tone(t, 9))


def _charge() -> Floats:
    t = clock(1.4)
    rising = 110 * 2 ** (t * 2.6)
    return (tone(t, rising, 4) + tone(t, rising * 1.41, 2)) * shape(t, (0, 0), (1.3, 1), (1.4, 0))


def _ray() -> Floats:
    t = clock(1.1)
    roar = np.tanh(2 * (tone(t, 70 + 900 * np.exp(-t * 9), 6) + 2 * hiss(t, 200, 6000)))
    return echo(roar * shape(t, (0, 0), (0.01, 1), (0.6, 0.8), (1.1, 0)), 1.2, 0.4)


def _explosion(seconds: float) -> Floats:
    t = clock(seconds)
    boom = 2 * hiss(t, 25, 220) * struck(t, seconds / 4) + hiss(t, 200, 5000) * struck(
        t, seconds / 14
    )
    wreck = sum(clang(t, 83 + 61 * n, 0.5, seconds * n * n / 60) for n in range(6))
    return echo(
        np.tanh(1.5 * boom + 0.3 * wreck) * shape(t, (seconds * 0.7, 1), (seconds, 0)), 2, 0.4
    )


def _step() -> Floats:
    t = clock(0.28)
    heel = hiss(t, 60, 380) * struck(t, 0.03)
    return heel + 0.3 * hiss(t, 900, 4500) * (struck(t, 0.02) + struck(t, 0.035, 0.07))


def _heartbeat() -> Floats:
    t = clock(0.85)
    return tone(t, 52, 3) * struck(t, 0.06) + 0.7 * tone(t, 64, 3) * struck(t, 0.045, 0.24)


def _wind() -> Floats:
    t = clock(16.0)
    gusts = 0.6 + 0.3 * tone(t, 1 / 8) + 0.15 * tone(t, 3 / 16)
    moan = hiss(t, 380, 420) * (0.5 + 0.5 * tone(t, 1 / 16)) ** 3
    unease = (tone(t, 55) + tone(t, 58.25)) * (0.5 - 0.4 * tone(t, 1 / 16))
    return hiss(t, 70, 520) * gusts + 0.3 * moan + 0.16 * unease


def _dread() -> Floats:
    t = clock(4.0)
    strings = sum(tone(t, pitch, 5) for pitch in (220, 233, 311, 466.25, 494)) * (
        0.7 + 0.3 * tone(t, 11)
    )
    pulse = tone(t, 55, 8) * struck(t % 0.25, 0.08) * (1 + (t % 1 < 0.25))
    return np.asarray(0.16 * strings * (0.6 + 0.4 * tone(t, 0.25)) + pulse)


def _fire() -> Floats:
    t = clock(4.0)
    snaps = np.random.default_rng(2).random(len(t)) ** 900
    return hiss(t, 50, 500) + 0.22 * band(snaps, 700, 6000)


def _breath() -> Floats:
    t = clock(2.6)
    drawn = hiss(t, 900, 2400) * shape(t, (0, 0), (0.7, 0.6), (1.0, 0))
    return drawn + hiss(t, 300, 1100) * shape(t, (1.15, 0), (1.35, 1), (2.3, 0))


def _cough() -> Floats:
    t = clock(0.7)
    return (hiss(t, 250, 1500) + 0.3 * tone(t, 150 - 60 * t, 6)) * (
        struck(t, 0.07) + struck(t, 0.09, 0.26)
    )


def _hurt() -> Floats:
    t = clock(0.6)
    blow = tone(t, 50 + 120 * np.exp(-t * 25), 3) * struck(t, 0.12)
    return np.asarray(np.tanh(2 * blow + 2 * hiss(t, 500, 4500) * struck(t, 0.06)))


def _knock(pitch: float, seconds: float) -> Floats:
    t = clock(seconds)
    return hiss(t, pitch / 2, pitch * 3) * struck(t, seconds / 14) + 0.4 * clang(
        t, pitch, seconds / 8
    )


def _swish(low: float, flutter: float) -> Floats:
    t = clock(0.32)
    return np.asarray(
        hiss(t, low, low * 3) * np.sin(t / 0.32 * math.pi) ** 2 * (1 + flutter * hiss(t, 8, 50))
    )


def _chime(seconds: float, *pitches: float) -> Floats:
    t = clock(seconds)
    gap = seconds / 2 / len(pitches)
    notes = sum(tone(t, p, 2) * struck(t, seconds / 4, n * gap) for n, p in enumerate(pitches))
    return echo(notes * shape(t, (seconds * 0.7, 1), (seconds, 0)), 1.5, 0.4)


def _knell() -> Floats:
    t = clock(5.0)
    return echo((clang(t, 98, 1.6) + clang(t, 116.5, 1.2)) * shape(t, (3, 1), (5, 0)), 2, 0.4)


RECIPES: dict[str, Callable[[], Floats]] = {
    "alarm": _alarm,
    "batter": lambda: _thump(0.4, 0.08),
    "blast": lambda: _explosion(2.0),
    "breath": _breath,
    "charge": _charge,
    "clatter": lambda: _knock(760, 0.35),
    "cough": _cough,
    "crash": lambda: _explosion(4.5),
    "dawn": lambda: _chime(7, 196, 293.7, 392, 493.9, 587.3, 440, 784),
    "door": lambda: _knock(210, 0.4),
    "dread": _dread,
    "drop": _shriek,
    "fire": _fire,
    "footfall": _footfall,
    "heartbeat": _heartbeat,
    "hiss": _hiss,
    "horn": _horn,
    "hum": _hum,
    "hurt": _hurt,
    "knell": _knell,
    "leap": _shriek,
    "ray": _ray,
    "read": lambda: _swish(1800, 2.5),
    "skitter": _skitter,
    "smash": lambda: _thump(0.9, 0.9),
    "step": _step,
    "suspicion": _suspicion,
    "take": lambda: _chime(0.8, 440, 659),
    "throw": lambda: _swish(400, 0),
    "torch": lambda: _knock(1400, 0.09),
    "wind": _wind,
}
