"""Patterns that tile, from which the textures are mixed."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod_attack._village.plan import Floats

Pixels = NDArray[np.uint8]
SIZE = 512


@functools.cache
def _frequencies(size: int, stretch: float) -> Floats:
    across, down = np.fft.rfftfreq(size, 1 / size), np.fft.fftfreq(size, 1 / size)
    return np.asarray(np.hypot(across[None, :], down[:, None] * stretch))


def clouds(seed: int, scale: float, *, stretch: float = 1.0, size: int = SIZE) -> Floats:
    """Fractal noise of mean 0 and spread 1, with ``scale`` blobs across, drawn out downwards."""
    frequency = _frequencies(size, stretch)
    phase = np.random.default_rng(seed).normal(size=(2, *frequency.shape))
    weight = (frequency**2 + scale**2) ** -0.85 * np.minimum(frequency / scale, 1) ** 2
    field = np.fft.irfft2((phase[0] + 1j * phase[1]) * weight)
    return np.asarray(field / field.std())


def coordinates(size: int = SIZE) -> tuple[Floats, Floats]:
    """Each pixel's place across and down, from 0 to 1."""
    across, down = np.meshgrid(*[(np.arange(size) + 0.5) / size] * 2)
    return across, down


def courses(seed: int, columns: int, rows: int, wobble: float = 0.0) -> tuple[Floats, Floats]:
    """Staggered blocks: the distance in pixels to a joint, and a random number for each block."""
    across, down = coordinates()
    random = np.random.default_rng(seed)
    down = down + wobble * (0.004 * clouds(seed, 5) + 0.016 * np.sin(down * np.pi * 6))
    row = np.floor(down * rows).astype(int) % rows
    across = across + (row / 2 + wobble * random.random(rows)[row]) / columns
    across += wobble * (0.004 * clouds(seed + 1, 8) + 0.03 * np.sin(across * np.pi * 4 + row * 2.4))
    column = np.floor(across * columns).astype(int) % columns
    to_side = (0.5 - abs(across * columns % 1 - 0.5)) * SIZE / columns
    to_bed = (0.5 - abs(down * rows % 1 - 0.5)) * SIZE / rows
    rounded = to_side * to_bed / (np.hypot(to_side, to_bed) + 1e-6)
    return rounded, random.random((rows, columns))[row, column]


def relief(height: Floats, depth: float) -> Floats:
    """The shading of a bumpy surface that is lit from above."""
    slope = np.roll(height, -1, 0) - np.roll(height, 1, 0)
    slope += 0.4 * (np.roll(height, -1, 1) - np.roll(height, 1, 1))
    return np.clip(1 + depth * slope, 0.45, 1.5)


def mix(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
    """Colours blended pixel by pixel."""
    first = np.asarray(a, dtype=float)
    return np.asarray(
        first + (np.asarray(b) - first) * np.clip(np.asarray(share, float), 0, 1)[..., None]
    )


def pixels(colour: ArrayLike, shade: ArrayLike = 1.0, alpha: ArrayLike = 1.0) -> Pixels:
    """An RGBA picture, top row first."""
    lit = np.asarray(colour) * np.asarray(shade)[..., None]
    shape = np.broadcast_shapes(lit.shape[:-1], np.shape(alpha))
    picture = np.empty((*shape, 4), np.uint8)
    picture[..., :3] = np.clip(lit * 255, 0, 255)
    picture[..., 3] = np.clip(np.asarray(alpha) * 255, 0, 255)
    return picture
