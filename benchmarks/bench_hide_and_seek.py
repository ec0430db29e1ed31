"""Hide-and-seek on real levels: the belief search against the guard's, and sharing against not.

A hider is seen, runs silently to a random spot out of sight 10 to 30 m away, and keeps still. Every
seeker is the shipped guard, with its senses, speeds and time, and all sides play the same games.
The belief search differs only by ``search.belief``. A game ends when the hider is seen at its spot,
or when all have given up.

Until a search begins the sides act alike, and the chase alone often ends the game. So games are
played until 200 have come to a search. The goal is judged on those, and the rates over all games
are given too, as are those for a longer search. Three seekers that chase at once seldom miss,
shared map or not, so they also play a harder game, in which they wait until the hider has hidden.

Development used seeds from 10,000 up. Figures come from seeds from 0 up.
"""

from __future__ import annotations

import argparse
import functools
import itertools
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
LONG_SEARCH = 30.0
HIDER_SPEED = 6.0
NEAREST, FARTHEST = 10.0, 30.0
FRAME = 0.1
TICK_RATE = 20  # for every side; it makes the thousands of games much quicker to play

_GUARD = lurker.Profile.preset("guard")
_PATIENT = _GUARD.replace(search={"duration": LONG_SEARCH}, memory={"duration": 2 * LONG_SEARCH})
_BELIEF = {"belief": True}
_Points = NDArray[np.float64]


class Side(NamedTuple):
    """Who seeks."""

    profile: lurker.Profile
    number: int = 1
    group: str | None = None
    head_start: bool = False


ALONE = (
    Side(_GUARD),
    Side(_GUARD.replace(search=_BELIEF)),
    Side(_PATIENT),
    Side(_PATIENT.replace(search=_BELIEF)),
)
THREES = (Side(ALONE[1].profile, 3), Side(ALONE[1].profile, 3, "seekers"))
LATE_THREES = tuple(side._replace(profile=ALONE[3].profile, head_start=True) for side in THREES)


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


def play(name: str, side: Side, seed: int) -> tuple[bool, bool]:
    """Whether it came to a search, and whether the hider was found."""
    level, game = _level(name), game_of(name, seed)
    world = lurker.World(level, seed=seed, tick_rate=TICK_RATE)
    hider = world.add_target(game.way[0], footsteps=False)
    seekers = [
        world.spawn(side.profile, post, facing=game.way[0] - post, group=side.group)
        for post in game.posts[: side.number]
    ]
    for seeker in seekers:
        seeker.brain_enabled = not side.head_start
    events = world.run(side.profile.sight.interval)

    marks = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(game.way, axis=0), axis=1)))
    stride = HIDER_SPEED * level.units_per_metre * FRAME
    for run in np.arange(stride, marks[-1] + stride, stride):
        hider.position = [np.interp(run, marks, axis) for axis in game.way.T]
        events += world.step(FRAME)
    for seeker in seekers:
        seeker.brain_enabled = True
    found = False
    while not found and any(seeker.last_known for seeker in seekers):
        events += world.run(side.profile.sight.interval)
        found = any(seeker.sees(hider) for seeker in seekers)
    states = {event.new for event in events if isinstance(event, lurker.StateChanged)}
    return "search" in states, found


class Tally(NamedTuple):
    """Whether each side found the hider, in the games that came to a search and in them all."""

    searches: NDArray[np.bool_]
    games: NDArray[np.bool_]


def tally(name: str, sides: tuple[Side, ...], searches: int, first_seed: int) -> Tally:
    """Play until enough games have come to a search."""
    searched: list[list[bool]] = []
    chased: list[list[bool]] = []
    seeds = itertools.count(first_seed)
    while len(searched) < searches:
        seed = next(seeds)
        came_to_it, found = play(name, sides[0], seed)
        if came_to_it:
            searched.append([found, *(play(name, side, seed)[1] for side in sides[1:])])
        else:
            chased.append([found] * len(sides))
    return Tally(np.array(searched), np.array(searched + chased))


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


def _against_the_guard(work: str, found: NDArray[np.bool_], has_goal: bool = False) -> Row:
    (guard, belief), rates = found.T, _resampled(found)
    ratio = belief.mean() / max(guard.mean(), 1e-9)
    low, high = np.percentile(rates[:, 1] / np.maximum(rates[:, 0], 1e-9), [2.5, 97.5])
    ours = f"belief {_rate(belief)}: {ratio:.2f}× ({low:.2f} to {high:.2f})"
    row = Row(work, ours, f"guard {_rate(guard)}")
    return row._replace(goal="2×", met=bool(ratio >= 2)) if has_goal else row


def _against_apart(work: str, found: NDArray[np.bool_], has_goal: bool = False) -> Row:
    apart, shared = found.T
    gain = 100 * (shared.mean() - apart.mean())
    least, most = 100 * np.percentile(np.diff(_resampled(found))[:, 0], [2.5, 97.5])
    ours = f"one map {_rate(shared)}: {gain:+.1f} points ({least:+.1f} to {most:+.1f})"
    row = Row(work, ours, f"a map each {_rate(apart)}")
    return row._replace(goal="more, beyond chance", met=bool(least > 0)) if has_goal else row


def _rows(name: str, games: int, first_seed: int) -> list[Row]:
    title = f"Hiders found on {name.split('/')[1]}"
    short, long = (
        f"{games} searches of {time:g} s" for time in (_GUARD.search.duration, LONG_SEARCH)
    )
    searches, every = tally(name, ALONE, games, first_seed)
    threes, late = (
        tally(name, sides, games, first_seed).searches for sides in (THREES, LATE_THREES)
    )
    return [
        _against_the_guard(f"{title}, {short}", searches[:, :2], has_goal=True),
        _against_the_guard(f"{title}, all {len(every)} games, chases included", every[:, :2]),
        _against_the_guard(f"{title}, {long}", searches[:, 2:]),
        _against_apart(f"{title} by three, {short}", threes, has_goal=True),
        _against_apart(f"{title} by three, {long}, after a head start", late),
    ]


def measure(games: int = GAMES, first_seed: int = 0) -> list[Row]:
    """Rates with 95% confidence intervals. They do not depend on the machine."""
    for name in LEVELS:
        lurker.World(_level(name)).prepare(ALONE[1].profile)
    with ProcessPoolExecutor() as pool:
        work = functools.partial(_rows, games=games, first_seed=first_seed)
        return [row for rows in pool.map(work, LEVELS) for row in rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--first-seed", type=int, default=0)
    show(measure(**vars(parser.parse_args())))
