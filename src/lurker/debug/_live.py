"""A snapshot of a running world, to draw from."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from lurker.debug._ground import ground_axes
from lurker.debug._scope import DrawnBelief, DrawnBody, DrawnEnemy, DrawnLight, Scope
from lurker.geometry._frame import Point
from lurker.simulation.api._body import Body
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core import _snapshots
from lurker.simulation.core._entities import entity_of

_feet = operator.attrgetter("position")


def fill(scope: Scope, world: World, enemies: Iterable[Enemy], layers: Collection[str]) -> None:
    """Put in a scope what it holds of a world. What no chosen layer draws is left out."""
    core, terrain = core_of(world), systems_of(world).terrain
    near = scope.among(enemies, _feet, lambda each: each.sight_range + each.radius)
    scope.enemies = [_enemy(each, layers) for each in near]
    scope.targets = [
        DrawnBody(
            id=each.id,
            position=each.position,
            radius=each.radius,
            noise_radius=each.noise_radius,
            facts=_snapshots.of_body(core, entity_of(each)),
        )
        for each in scope.among(world.targets, _feet)
    ]
    scope.facts = _snapshots.of_world(core) | _snapshots.of_motion(core)
    scope.fixtures = [facts for each in core.roster.others.values() if (facts := each.snapshot())]
    scope.collision = terrain.collision
    if "navmesh" in layers and terrain.meshes.in_use():
        scope.mesh = terrain.finest_mesh().mesh
    if "navmesh" in layers:
        scope.course = systems_of(world).side_view.liveliest()
    if "light" in layers:
        scope.lights = [
            DrawnLight(
                it.position,
                (it.bearer or it).position,
                it.direction,
                it.range,
                it.angle,
                it.intensity,
            )
            for it in world.lights
            if it.on
        ]
    if "belief" in layers:
        scope.beliefs = [
            DrawnBelief([enemy.id for enemy in it.searchers], it.points, it.chances, it.cell)
            for it in world.beliefs
        ]


def _enemy(enemy: Enemy, layers: Collection[str]) -> DrawnEnemy:
    facts = _snapshots.of_body(core_of(enemy), entity_of(enemy))
    if "queries" in layers:
        facts |= systems_of(enemy).tactics.snapshot_in_depth(entity_of(enemy)) or {}
    elif "claims" in layers:
        facts["claim"] = systems_of(enemy).tactics.snapshot_claim(entity_of(enemy))
    path = enemy.path if "paths" in layers else None
    return DrawnEnemy(
        id=enemy.id,
        position=enemy.position,
        radius=enemy.radius,
        facts=facts,
        facing=enemy.facing,
        eye=enemy.eye,
        awareness=enemy.awareness() if facts.get("gradual") else 0.0,
        last_known=enemy.last_known,
        sightings=[each.position for each in enemy.visible],
        path=path.on_ground() if path else (),
        rays=list(_rays(enemy, facts["sight"][3])) if "rays" in layers else (),
    )


def _rays(enemy: Enemy, mask: int) -> Iterator[tuple[Point, bool]]:
    """The sight ray to each target in range and in view, as far as what blocks it."""
    state, collision = entity_of(enemy), systems_of(enemy).terrain.collision
    for target in enemy.world.targets:
        if state.archetype.hunts(target.team) and _in_cone(enemy, target):
            eye, chest = state.eye(), entity_of(target).chest()
            hit = collision.cast(eye, chest, mask)
            reached = np.add(eye, np.subtract(chest, eye) * (hit.share if hit else 1.0))
            yield core_of(enemy).frame.point_out(*reached.tolist()), hit is not None


def _in_cone(enemy: Enemy, target: Body) -> bool:
    if not enemy.is_near(target):
        return False
    axes = ground_axes(enemy.world.level)
    way = complex(*np.subtract(target.position, enemy.position)[axes])
    turn = np.angle(way / complex(*np.take(enemy.facing, axes)), deg=True)
    return bool(2 * abs(turn) <= enemy.sight_angle)
