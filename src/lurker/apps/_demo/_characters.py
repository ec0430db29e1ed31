"""The demo's characters and props, as shapes."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from lurker import Enemy
from lurker.apps._demo._game import Game
from lurker.apps._demo._gunfight import BLAST_SECONDS, Gunfight
from lurker.apps._demo._placement import along_ground
from lurker.debug import Colour, Dot, Fan, Label, Line, Shape, View, state_colour
from lurker.geometry._frame import Point

GOLD = (255, 206, 84, 255)
_INK = (12, 14, 20, 255)
_PALE = (240, 246, 255, 255)
_PLAYER = (96, 232, 150, 255)
_COATS = {
    "guard": (88, 134, 220, 255),
    "guard_tree": (88, 134, 220, 255),
    "stalker": (96, 104, 150, 255),
    "roamer": (200, 130, 80, 255),
    "zombie": (132, 150, 70, 255),
    "scout": (205, 215, 230, 255),
    "chaser": (205, 60, 70, 255),
    "mother": (140, 128, 150, 255),
    "archer": (190, 170, 90, 255),
    "charger": (170, 100, 60, 255),
    "boss": (150, 60, 150, 255),
    "soldier": (120, 140, 96, 255),
    "medic": (225, 225, 215, 255),
    "companion": (60, 150, 110, 255),
}
_STRANGER = (160, 110, 210, 255)
_SIGNS = {"chase": "!", "attack": "!!", "investigate": "?", "search": "?"}
_SMALLEST = 11
_LABEL_RISE = 19
_RIPPLE = 0.7


def characters(game: Game, view: View, heading: Point, signs: bool) -> Iterator[Shape]:
    """The goal, the stone, the player and the enemies of the storey in view."""
    now, player = game.world.time, game.player
    yield from _gunfire(game, game.fight) if game.fight else _goal(game, view)
    if game.avatar.stone and (age := (now - game.avatar.stone[1]) / _RIPPLE) < 1:
        fading = (*_PALE[:3], round(200 * (1 - age)))
        yield Line(
            _ring(game, game.avatar.stone[0], game.abilities.throw_noise * math.sqrt(age)), fading
        )
        yield Dot(game.avatar.stone[0], _PALE)

    coat = state_colour("dead") if game.outcome == "caught" else _PLAYER
    size = player.radius * (0.85 if game.avatar.gait == "sneak" else 1.0)
    for halo in (34, 22):
        yield Dot(player.position, (*coat[:3], 45), size=2 * size * view.zoom + halo)
    yield from _person(view, player.position, heading, size, _PALE, coat)
    enemies = game.world.enemies
    shown = view.shows(game.world.positions).tolist()
    near = [enemy for enemy, kept in zip(enemies, shown, strict=True) if kept]
    for enemy in sorted(near, key=lambda each: each.height):
        if enemy.profile.name == "mother":
            yield from _legs(game, view, enemy)
        coat, mood = _COATS.get(enemy.profile.name, _STRANGER), state_colour(enemy.state)
        if not enemy.alive:
            yield Dot(enemy.position, (*coat[:3], 70), size=2 * enemy.radius * view.zoom)
            continue
        if enemy.team == player.team:
            mood = _PLAYER
        yield from _person(view, enemy.position, enemy.gaze, enemy.radius, coat, mood)
        if game.fight:
            yield from _health_bar(view, enemy, mood)
            if bark := game.fight.barks.get(enemy):
                x, y = view.to_pixel(enemy.position)
                yield Label(view.to_point((x, y - 14)), f"{bark.line.capitalize()}!", GOLD)
        elif signs and enemy.state in _SIGNS:
            yield from _badge(view, enemy, _SIGNS[enemy.state], mood)


def _goal(game: Game, view: View) -> Iterator[Shape]:
    colour = (*GOLD[:3], 255 if view.shows([game.goal])[0] else 90)
    for share in (1.0, 0.55 + 0.15 * math.sin(3 * game.world.time)):
        yield Line(_ring(game, game.goal, game.abilities.goal_radius * share), colour, width=3)


def _gunfire(game: Game, fight: Gunfight) -> Iterator[Shape]:
    for shot in fight.tracers:
        way = math.dist(shot.origin, shot.target.position)
        end = tuple(at + part * way for at, part in zip(shot.origin, shot.aim, strict=True))
        yield Line((shot.origin, end), (*GOLD[:3], 170), width=2)
    for blast in fight.blasts:
        fading = (*_PALE[:3], round(150 * (1 - (game.world.time - blast.time) / BLAST_SECONDS)))
        yield Fan(np.array(_ring(game, blast.position, blast.radius / game.metre)), fading)


def _health_bar(view: View, enemy: Enemy, colour: Colour) -> Iterator[Shape]:
    x, y = view.to_pixel(enemy.position)
    radius = max(enemy.radius * view.zoom, _SMALLEST / 2)
    left, width, y = x - 1.5 * radius, 3 * radius, y - radius - 9
    for share, paint, thickness in ((1, _INK, 6), (enemy.health / enemy.max_health, colour, 4)):
        ends = view.to_point((left, y)), view.to_point((left + share * width, y))
        yield Line(ends, paint, width=thickness)


def _ring(game: Game, centre: Point, metres: float) -> list[Point]:
    return [_beside(game, centre, math.tau * step / 48, metres) for step in range(49)]


def _beside(game: Game, centre: Point, turn: float, metres: float) -> Point:
    way = along_ground(game.level, math.cos(turn), math.sin(turn))
    return tuple(at + part * metres * game.metre for at, part in zip(centre, way, strict=True))


def _person(
    view: View,
    at: Point,
    facing: Point,
    radius: float,
    coat: Colour,
    trim: Colour,
) -> Iterator[Shape]:
    """A disc in a ring, with an eye on the side that it faces."""
    size = max(2 * radius * view.zoom, _SMALLEST)
    eye = tuple(np.add(at, np.multiply(facing, 0.3 * size / view.zoom)).tolist())
    yield Dot(at, _INK, size=size + 6)
    yield Dot(at, trim, size=size + 2)
    yield Dot(at, coat, size=size - 2)
    yield Dot(eye, _INK, size=size * 0.42)
    yield Dot(eye, trim, size=size * 0.26)


def _badge(view: View, enemy: Enemy, sign: str, mood: Colour) -> Iterator[Shape]:
    x, y = view.to_pixel(enemy.position)
    y -= max(enemy.radius * view.zoom, _SMALLEST / 2) + 15
    yield Dot(view.to_point((x, y)), mood, size=19)
    yield Label(view.to_point((x, y + _LABEL_RISE)), sign, _PALE)


def _legs(game: Game, view: View, mother: Enemy) -> Iterator[Shape]:
    """Three legs, which swing in turn while she walks."""
    hip, span = mother.position, mother.radius / game.metre * 2.4
    for leg in range(3):
        turn = math.tau * (leg + 0.25) / 3
        swing = 0.25 * math.sin(3 * game.world.time + turn)
        foot = tuple(np.multiply(mother.velocity, swing) + _beside(game, hip, turn, span))
        knee = _beside(game, hip, turn + 0.3, span * 0.65)
        width = 0.35 * game.metre * view.zoom
        yield Line((hip, knee, foot), _INK, width=width + 4)
        yield Line((hip, knee, foot), _COATS["mother"], width=width)
        for joint in (knee, foot):
            yield Dot(joint, _COATS["mother"], size=2.2 * width)
