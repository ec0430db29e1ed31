"""One tick, which flows one way: sense, think, move, resolve."""

from __future__ import annotations

from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from lurker._errors import BrainError, LurkerError
from lurker.navigation.crowd import Signal
from lurker.senses._tables import News
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import (
    Arrived,
    Event,
    Heard,
    LinkFinished,
    LinkStarted,
    Lost,
    Spotted,
)
from lurker.simulation._fixtures import Link

if TYPE_CHECKING:
    from lurker.simulation._world import World


@dataclass(slots=True, kw_only=True)
class Stats:
    """What the latest ``step`` or ``run`` did, and the seconds of real time that each phase took.

    Attributes:
        ticks: How many ticks it ran.
        thinks: How many times a brain was due.
        sense: Sight, hearing and memory.
        think: Brains, with the orders that they gave.
        move: Routes, avoidance and walking.
        resolve: Hits and removals.
        total: The whole call.
    """

    ticks: int = 0
    thinks: int = 0
    sense: float = 0.0
    think: float = 0.0
    move: float = 0.0
    resolve: float = 0.0
    total: float = 0.0


class Witness(Protocol):
    """What a recording or a replay is told of each step."""

    def begin(self, seconds: float) -> None:
        """A step is about to run."""

    def ticked(self) -> None:
        """A tick has run."""

    def end(self, whole: bool) -> None:
        """The step is over, unless something broke into it."""


def advance(world: World, seconds: float) -> list[Event]:
    """Run the ticks that cover that much more time, and hand over the events."""
    world._need_between_steps("step")
    if (witness := world._recorder) is None:
        return _advance(world, seconds, None)
    witness.begin(seconds)
    try:
        events = _advance(world, seconds, witness)
    except BaseException as error:
        witness.end(isinstance(error, BrainError))
        raise
    witness.end(True)
    return events


def _advance(world: World, seconds: float, witness: Witness | None) -> list[Event]:
    clock, thinker, began = world._clock, world._thinker, perf_counter()
    stats = world._stats = Stats()
    if seconds:
        now = clock.now
        for target in world._roster.targets.values():
            target._observe(now, seconds)
        count, ahead = clock.due(seconds)
        world._stepping, clock.ahead = True, 0.0
        try:
            while stats.ticks < count and not thinker.failures:
                _tick(world, stats)
                if witness:
                    witness.ticked()
        finally:
            world._stepping = False
        if stats.ticks == count:
            clock.ahead = ahead
    if thinker.failures:
        raise _first_failure(world)
    events, world._events = world._events, []
    stats.total = perf_counter() - began
    return events


def _first_failure(world: World) -> LurkerError:
    first, *others = world._thinker.failures
    world._thinker.failures = []
    if others:
        first.add_note(f"{len(others)} more brains failed in the same tick.")
    return first


def _tick(world: World, stats: Stats) -> None:
    tick, began = world._clock.tick, perf_counter()
    world._stealth.refresh()
    notices = world._senses.tick(tick)
    if world._senses.noticing:
        world._stealth.announce(world._senses.noticing, tick)
    for notice in notices:
        _announce(world, *notice)
    world._stealth.tick(tick, notices)
    sensed = perf_counter()
    stats.thinks += world._thinker.tick(tick)
    thought = perf_counter()
    for slot, signal, key in world._crowd.tick(tick):
        if isinstance(enemy := world._roster.bodies[slot], Enemy):
            _signal(world, enemy, signal, key)
    moved = perf_counter()
    world._combat.tick(tick)
    world._clock.tick += 1
    stats.ticks += 1
    stats.sense += sensed - began
    stats.think += thought - sensed
    stats.move += moved - thought
    stats.resolve += perf_counter() - moved


def _announce(
    world: World, slot: int, news: int, who: int, x: float, y: float, z: float, loudness: float
) -> None:
    enemy, other = world._roster.bodies[slot], world._roster.body_at(who)
    assert isinstance(enemy, Enemy)
    now, position = world._clock.now, world._frame.point_out(x, y, z)
    event: Event
    if other is None or news == News.HEARD:
        event = Heard(time=now, enemy=enemy, source=other, position=position, loudness=loudness)
    else:
        kind = Spotted if news == News.SPOTTED else Lost
        event = kind(time=now, enemy=enemy, target=other, position=position)
    world._emit(event, enemy)


def _signal(world: World, enemy: Enemy, signal: Signal, key: int) -> None:
    if signal >= Signal.LINK_STARTED:
        _cross(world, enemy, signal, key)
        return
    if signal == Signal.ARRIVED and enemy._order != "pursue":
        world._emit(Arrived(time=world._clock.now, enemy=enemy, position=enemy.position), enemy)
    if enemy._order == "go_to":
        enemy._commanded = False
    world._thinker.wake(enemy)


def _cross(world: World, enemy: Enemy, signal: Signal, key: int) -> None:
    now, here = world._clock.now, enemy.position
    if signal == Signal.LINK_FINISHED:
        link, enemy._link = enemy._link, None
        if link is not None:
            world._emit(LinkFinished(time=now, enemy=enemy, link=link, position=here), enemy)
    elif isinstance(found := world._terrain.fixtures.get(key), Link):
        enemy._link = found
        far_end, duration = world._crowd.crossing(enemy._slot)
        end = world._frame.point_out(*far_end)
        event = LinkStarted(
            time=now, enemy=enemy, link=found, start=here, end=end, duration=duration
        )
        world._emit(event, enemy)
