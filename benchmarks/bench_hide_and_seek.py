"""Hide-and-seek on real levels: the belief search against the guard's, and sharing against not.

A hider is seen, runs silently to a random spot out of sight 10 to 30 m away, and keeps still. Every
seeker is the shipped guard, with its senses, speeds and time, and all sides play the same games.
The belief search differs only by ``search.belief``, and sharing only by ``group``. A game ends when
the hider is seen at its spot, or when all have given up. Every game counts.

The seekers watch from their posts until the hider has reached its spot, since it is from there that
the spot is out of sight. Seekers that give chase at once often see it arrive, so that it never
hides and no search is tested. That game is reported too, but the goals are not judged on it.

Three seekers play twice as many games, because the difference between them is small. They search
for 30 s, by when nearly every hider is found. So they are judged on how many they find in the
guard's usual 8 s of searching, and on how soon they find them. The time to find runs from when the
seekers set off, and a hider that is found late or never counts as 30 s.

Development used seeds from 10,000 up. Figures come from seeds from 0 up.
"""

from __future__ import annotations

import argparse
import functools
import math
from collections.abc import Iterator, Sequence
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
    head_start: bool = True


ALONE = (Side(_GUARD), Side(_GUARD.replace(search=_BELIEF)))
PATIENT = (Side(_PATIENT), Side(_PATIENT.replace(search=_BELIEF)))
THREES = (Side(PATIENT[1].profile, 3), Side(PATIENT[1].profile, 3, "seekers"))


class Outcome(NamedTuple):
    """How long a find took, and how much of that was searching. Both are infinite for a miss."""

    seconds: float
    searching: float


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


def play(name: str, side: Side, seed: int) -> Outcome:
    """One game. The clock starts when the hider reaches its spot."""
    level, game = _level(name), game_of(name, seed)
    world = lurker.World(level, seed=seed, tick_rate=TICK_RATE)
    hider = world.add_target(game.way[0], footsteps=False)
    seekers = [
        world.spawn(side.profile, post, facing=game.way[0] - post, group=side.group)
        for post in game.posts[: side.number]
    ]
    for seeker in seekers:
        seeker.brain_enabled = not side.head_start
    world.run(side.profile.sight.interval)

    marks = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(game.way, axis=0), axis=1)))
    stride = HIDER_SPEED * level.units_per_metre * FRAME
    for run in np.arange(stride, marks[-1] + stride, stride):
        hider.position = [np.interp(run, marks, axis) for axis in game.way.T]
        world.step(FRAME)
    for seeker in seekers:
        seeker.brain_enabled = True
    began, searched_from = world.time, math.inf
    while any(seeker.last_known for seeker in seekers):
        if any(seeker.state == "search" for seeker in seekers):
            searched_from = min(searched_from, world.time)
        world.run(side.profile.sight.interval)
        if any(seeker.sees(hider) for seeker in seekers):
            return Outcome(world.time - began, max(world.time - searched_from, 0.0))
    return Outcome(math.inf, math.inf)


def tally(name: str, sides: Sequence[Side], seeds: range) -> tuple[_Points, _Points]:
    """The two times of each `Outcome`, with a row for each game and a column for each side."""
    outcomes = np.array([[play(name, side, seed) for side in sides] for seed in seeds])
    return outcomes[:, :, 0], outcomes[:, :, 1]


def _rate(found: NDArray[np.bool_]) -> str:
    """With Wilson's 95% interval."""
    count, share, z = len(found), found.mean(), 1.96
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + (z / count / 2) ** 2) / (1 + z * z / count)
    return f"{share:.1%} ({centre - half:.1%} to {centre + half:.1%})"


def _resampled(results: NDArray[np.bool_] | _Points) -> _Points:
    """Means for each column, by a bootstrap that keeps each game's outcomes together."""
    draws = np.random.default_rng(0).integers(len(results), size=(4000, len(results)))
    means: _Points = results[draws].mean(axis=1)
    return means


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


def _sooner(work: str, seconds: _Points, names: tuple[str, str], has_goal: bool = False) -> Row:
    seconds = np.minimum(seconds, LONG_SEARCH)
    theirs, mine = seconds.mean(axis=0)
    least, most = np.percentile(np.diff(_resampled(seconds))[:, 0], [2.5, 97.5])
    ours = f"{names[1]} {mine:.2f} s: {mine - theirs:+.2f} s ({least:+.2f} to {most:+.2f})"
    row = Row(work, ours, f"{names[0]} {theirs:.2f} s")
    return row._replace(goal="sooner, beyond chance", met=bool(most < 0)) if has_goal else row


def _rows(name: str, games: int, first_seed: int) -> list[Row]:
    level, usual = name.split("/")[1], _GUARD.search.duration
    seeds, twice = (range(first_seed, first_seed + count) for count in (games, 2 * games))
    alone, patient = (tally(name, sides, seeds)[0] for sides in (ALONE, PATIENT))
    chased = tally(name, [side._replace(head_start=False) for side in ALONE], seeds)[0]
    threes, searching = tally(name, THREES, twice)
    one, three = f"on {level}, {games} games", f"by three on {level}, {len(twice)} games"
    short, long = (f"searching for {time:g} s" for time in (usual, LONG_SEARCH))
    return [
        _against_the_guard(f"Hiders found {one}, {short}", np.isfinite(alone), has_goal=True),
        _against_the_guard(f"Hiders found {one}, {long}", np.isfinite(patient)),
        _against_the_guard(f"Hiders found {one}, {short}, chased at once", np.isfinite(chased)),
        _sooner(f"Mean time to find {one}", patient, ("guard", "belief")),
        _against_apart(f"Hiders found {three}, {short}", searching <= usual + 1e-6, has_goal=True),
        _against_apart(f"Hiders found {three}, {long}", np.isfinite(threes)),
        _sooner(f"Mean time to find {three}", threes, ("a map each", "one map"), has_goal=True),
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
