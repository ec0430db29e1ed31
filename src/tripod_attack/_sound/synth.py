"""A small synthesiser: oscillators, noise, filters and a night-time echo."""

from __future__ import annotations

import io
import math
import wave

import numpy as np

from tripod_attack._village.plan import Floats

RATE = 22_050


def clock(seconds: float) -> Floats:
    """The time of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def shape(time: Floats, *points: tuple[float, float]) -> Floats:
    """Straight lines through (time, value) points."""
    return np.asarray(np.interp(time, *np.array(points).T))


def struck(time: Floats, decay: float, start: float = 0.0) -> Floats:
    """The envelope of a blow: a quick rise at ``start``, then a fall."""
    since = np.maximum(time - start, 0)
    return np.asarray(np.minimum(since / 0.003, 1) * np.exp(-since / decay))


def tone(time: Floats, pitch: Floats | float, harmonics: int = 1) -> Floats:
    """A sine at a pitch that may vary; with more harmonics, a brassy saw."""
    phase = np.cumsum(np.zeros_like(time) + pitch) * math.tau / RATE
    return np.asarray(sum(np.sin(phase * n) / n for n in range(1, harmonics + 1)))


def band(sound: Floats, low: float, high: float) -> Floats:
    """The part between two pitches, at full strength. It wraps round, so a loop stays seamless."""
    pitch = np.fft.rfftfreq(len(sound), 1 / RATE) + 1e-6
    gain = 1 / (1 + (low / pitch) ** 4) / (1 + (pitch / high) ** 4)
    kept = np.fft.irfft(np.fft.rfft(sound) * gain, len(sound))
    return np.asarray(kept / (3 * kept.std()))


def hiss(time: Floats, low: float, high: float, seed: int = 0) -> Floats:
    """Noise between two pitches."""
    return band(np.random.default_rng([seed, round(high)]).normal(size=len(time)), low, high)


def clang(time: Floats, pitch: float, decay: float, start: float = 0.0) -> Floats:
    """Struck metal, whose partials are not harmonic."""
    partials = enumerate((1, 2.32, 3.87, 5.41, 6.93), 1)
    return np.asarray(
        sum(tone(time, pitch * r) * struck(time, decay / n, start) / n for n, r in partials)
    )


def echo(sound: Floats, seconds: float, wet: float) -> Floats:
    """The sound as it comes back from the hills."""
    time = clock(seconds)
    tail = hiss(time, 40, 1800, 9) * np.exp(-5 * time / seconds)
    length = len(sound) + len(tail)
    padded = 1 << length.bit_length()
    room = np.fft.irfft(np.fft.rfft(sound, padded) * np.fft.rfft(tail, padded))[:length]
    dry = np.pad(sound, (0, len(tail)))
    return np.asarray(dry + room * wet * abs(sound).max() / abs(room).max())


def wav(sound: Floats) -> bytes:
    """A mono WAV file, just short of full volume."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((sound / abs(sound).max() * 30_000).astype("<i2").tobytes())
    return file.getvalue()
