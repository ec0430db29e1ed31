"""The demo with no window: a bot plays, and the events are printed."""

from __future__ import annotations

from collections import Counter

import lurker
from lurker.apps._demo._game import Game, Setting
from lurker.apps._demo._recordings import Recordings
from lurker.geometry._frame import Point
from lurker.playtest._text import printable

_FRAME = 1 / 60


def play_headless(setting: Setting, seconds: float, recordings: Recordings) -> None:
    """Play for a span of the world's time, as fast as the machine allows."""
    game = Game(setting)
    recordings.start(game.world)
    tally = Counter[str]()
    kinds = Counter(enemy.profile.name for enemy in game.world.enemies)
    cast = ", ".join(f"{count} {kind}" for kind, count in kinds.items()) or "none"
    print(printable(f"Enemies, {game.placement.origin}: {cast}."))
    print(f"The player starts at {_place(game.player.position)}, bound for {_place(game.goal)}.")
    for _ in range(round(seconds / _FRAME)):
        game.play_bot(_FRAME)
        for event in game.step(_FRAME):
            name = type(event).__name__
            tally[event.new if isinstance(event, lurker.StateChanged) else name] += 1
            if line := describe(event):
                print(f"{event.time:7.2f} s  {name:<16} {printable(line)}")
        if game.outcome == "won":
            print(f"{game.world.time:7.2f} s  {'Won':<16} no enemy is left")
            break
        if game.outcome:
            tally[game.outcome] += 1
            sequel = "starts again" if game.outcome == "caught" else "heads for a new goal"
            print(f"{game.world.time:7.2f} s  {game.outcome.title():<16} the player {sequel}")
            game.carry_on()
    totals = {"sightings": "Spotted", "chases": "chase", "losses": "Lost", "hits": "Hit"}
    totals |= {"caught": "caught", "escaped": "escaped"}
    counts = ", ".join(f"{word} {tally[key]}" for word, key in totals.items())
    print(f"After {game.world.time:.4g} s: {counts}.")


def describe(event: lurker.Event) -> str | None:
    """A line for an event, or None for the many that only repeat what others say."""
    match event:
        case lurker.Spotted(enemy=enemy, target=target, position=position):
            return f"{_name(enemy)} spotted {_name(target)} at {_place(position)}"
        case lurker.Lost(enemy=enemy, target=target, position=position):
            return f"{_name(enemy)} lost {_name(target)} at {_place(position)}"
        case lurker.Heard(enemy=enemy, source=source, position=position):
            return f"{_name(enemy)} heard {_name(source)} at {_place(position)}"
        case lurker.StateChanged(enemy=enemy, old=old, new=new) if {old, new} - {"idle", "wander"}:
            return f"{_name(enemy)}: {old} -> {new}"
        case lurker.AwarenessChanged(enemy=enemy, old=old, new=new):
            return f"{_name(enemy)}: {old} -> {new}"
        case lurker.Shouted(enemy=enemy, position=position):
            return f"{_name(enemy)} called the others to {_place(position)}"
        case lurker.Barked(enemy=enemy, line=line):
            return f"{_name(enemy)}: {line}"
        case lurker.Hit(victim=victim, attacker=attacker, damage=damage, name=attack):
            means = f" by its {attack}" if attack else ""
            return f"{_name(attacker)} hit {_name(victim)} for {damage:.0f}{means}"
        case lurker.Died(victim=victim, killer=killer):
            return f"{_name(killer)} killed {_name(victim)}"
        case lurker.Spawned(enemy=enemy, position=position):
            return f"{_name(enemy)} at {_place(position)}"
        case lurker.Despawned(enemy=enemy):
            return f"{_name(enemy)} left play"
    return None


def _name(body: object) -> str:
    if isinstance(body, lurker.Enemy):
        return f"{body.profile.name} {body.id}"
    return "something" if body is None else "the player"


def _place(point: Point) -> str:
    return f"({', '.join(f'{part:.1f}' for part in point)})"
