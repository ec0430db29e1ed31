"""Hide-and-seek on real levels: the belief search against the guard's, and sharing against not.

A hider is seen, runs silently to a random spot out of sight 10 to 30 m away, and keeps still. All
searchers are the shipped guard, with its senses and speeds, and all get the same games and the same
time. The belief search differs only by ``search.belief``.

The search was tuned on seeds from 10,000 up, and figures come from seeds from 0 up.
"""

from __future__ import annotations

import argparse
import functools
import math
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from report import Row, real_level, show

import lurker

LEVELS = ("grids/den520d.map", "grids/AR0500SR.map", "meshes/dungeon.obj")
GAMES = 200
SECONDS = 60.0
"""From the hider's first step to the end of the game."""
HIDER_SPEED = 6.0
NEAREST, FARTHEST = 10.0, 30.0
FRAME = 0.1
TICK_RATE = 20  # for every side; it makes the thousands of games three times quicker to play

_GUARD = lurker.Profile.preset("guard").replace(
    search={"duration": SECONDS}, memory={"duration": SECONDS}
)
_BELIEVER = _GUARD.replace(search={"belief": True})
_Points = NDArray[np.float64]


class Side(NamedTuple):
    """Who seeks."""

    profile: lurker.Profile
    count: int = 1
    group: str | None = None


SIDES = {
    "guard": Side(_GUARD),
    "wide": Side(_GUARD.replace(search={"radius": FARTHEST})),
    "belief": Side(_BELIEVER),
    "apart": Side(_BELIEVER, 3),
    "shared": Side(_BELIEVER, 3, "seekers"),
}


class Game(NamedTuple):
    """Where three seekers stand, and the way that the hider runs."""

    posts: _Points
    way: _Points


@functools.cache
def _level(name: str) -> lurker.Level:
    return lurker.load_level(real_level(name))


def _in_view(level: lurker.Level, posts: _Points, feet: _Points) -> NDArray[np.bool_]:
    """For each post, whether there is a clear line from an eye there to a body's chest."""
    up = np.eye(3)["xyz".index(level.up)] if level.up else np.zeros(2)
    metre = level.units_per_metre
    chests = np.tile(feet + up * 1.26 * metre, (len(posts), 1))
    return level.lines_of_sight(posts + up * 1.62 * metre, chests)


def _spots(nav: lurker.NavMesh, around: _Points, most: float, seed: int) -> Iterator[_Points]:
    yield from nav.random_points(40, around, most, seed=seed)


@functools.cache
def game_of(name: str, seed: int) -> Game:
    """The seekers start together, 6 to 11 m from the hider, and all have it in plain view."""
    level, random = _level(name), np.random.default_rng(seed)
    nav, metre = level.navmesh(_GUARD), level.units_per_metre
    while True:
        draws = random.integers(2**31, size=4).tolist()
        start = nav.random_points(1, seed=draws[0])[0]

        def watches(post: _Points, start: _Points = start) -> bool:
            near = 6 * metre <= math.dist(post, start) <= 11 * metre
            return near and bool(_in_view(level, post[None], start)[0])

        first = next(filter(watches, _spots(nav, start, 11 * metre, draws[1])), None)
        if first is None:
            continue
        posts = np.array([first, *filter(watches, _spots(nav, first, 2 * metre, draws[2]))][:3])
        for spot in _spots(nav, start, FARTHEST * metre, draws[3]) if len(posts) == 3 else ():
            path = nav.path(start, spot)
            far_enough = math.dist(start, spot) >= NEAREST * metre
            hidden = not _in_view(level, posts, spot).any()
            if path.complete and far_enough and path.length <= FARTHEST * metre and hidden:
                return Game(posts, np.array(path.on_ground()))


def play(name: str, side: str, seed: int) -> bool | None:
    """Whether the hider was found. None if it never got away: it was in sight as it stopped."""
    level, game, (profile, count, group) = _level(name), game_of(name, seed), SIDES[side]
    world = lurker.World(level, seed=seed, tick_rate=TICK_RATE)
    hider = world.add_target(game.way[0], footsteps=False)
    seekers = [
        world.spawn(profile, post, facing=game.way[0] - post, group=group)
        for post in game.posts[:count]
    ]
    world.run(profile.sight.interval)
    began = world.time

    marks = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(game.way, axis=0), axis=1)))
    stride = HIDER_SPEED * level.units_per_metre * FRAME
    for run in np.arange(stride, marks[-1] + stride, stride):
        hider.position = [np.interp(run, marks, axis) for axis in game.way.T]
        world.step(FRAME)
    if any(seeker.sees(hider) for seeker in seekers):
        return None
    while (left := began + SECONDS - world.time) > 1e-6:
        if any(isinstance(event, lurker.Spotted) for event in world.run(min(left, 1.0))):
            return True
    return False


def play_all(name: str, sides: tuple[str, ...], seed: int) -> tuple[bool | None, ...]:
    """One game, for each side."""
    return tuple(play(name, side, seed) for side in sides)


def outcomes(name: str, sides: tuple[str, ...], games: int, first_seed: int) -> NDArray[np.bool_]:
    """A row for each of the first ``games`` games in which the hider got away from every side."""
    rows: list[tuple[bool | None, ...]] = []
    while len(rows) < games:
        row = (play(name, sides[0], first_seed),)
        if row[0] is not None:
            rows += [
                full for full in [row + play_all(name, sides[1:], first_seed)] if None not in full
            ]
        first_seed += 1
    return np.array(rows, bool)


def _rate(found: NDArray[np.bool_]) -> str:
    """With Wilson's 95% interval."""
    count, share, z = len(found), found.mean(), 1.96
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + (z / count / 2) ** 2) / (1 + z * z / count)
    return f"{share:.1%} ({centre - half:.1%} to {centre + half:.1%})"


def _resampled(found: NDArray[np.bool_]) -> _Points:
    """Rates for each column, by a bootstrap that keeps each game's outcomes together."""
    draws = np.random.default_rng(0).integers(len(found), size=(4000, len(found)))
    rates: _Points = found[draws].mean(axis=1)
    return rates


def _rows(name: str, games: int, first_seed: int) -> list[Row]:
    alone = outcomes(name, ("guard", "belief", "wide"), games, first_seed)
    three = outcomes(name, ("apart", "shared"), games, first_seed)
    (guard, belief, wide), (apart, shared) = alone.T, three.T
    rates = _resampled(alone)
    ratio = belief.mean() / max(guard.mean(), 1e-9)
    low, high = np.percentile(rates[:, 1] / np.maximum(rates[:, 0], 1e-9), [2.5, 97.5])
    gain = 100 * (shared.mean() - apart.mean())
    least, most = 100 * np.percentile(np.diff(_resampled(three))[:, 0], [2.5, 97.5])
    title = f"Hiders found in {SECONDS:g} s, {games} games on {name.split('/')[1]}"
    return [
        Row(
            f"{title}: one searcher",
            f"belief {_rate(belief)}, {ratio:.2f}× the guard ({low:.2f} to {high:.2f})",
            f"guard {_rate(guard)}; with a {FARTHEST:g} m radius {_rate(wide)}",
            "2× the guard",
            ratio >= 2,
        ),
        Row(
            f"{title}: three searchers",
            f"one map {_rate(shared)}, {gain:+.1f} points ({least:+.1f} to {most:+.1f})",
            f"a map each {_rate(apart)}",
            "more than a map each",
            gain > 0,
        ),
    ]


def measure(games: int = GAMES, first_seed: int = 0) -> list[Row]:
    """Rates with 95% confidence intervals. They do not depend on the machine."""
    for name in LEVELS:
        lurker.World(_level(name)).prepare(_BELIEVER)
    with ProcessPoolExecutor() as pool:
        work = functools.partial(_rows, games=games, first_seed=first_seed)
        return [row for rows in pool.map(work, LEVELS) for row in rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--first-seed", type=int, default=0)
    show(measure(**vars(parser.parse_args())))
