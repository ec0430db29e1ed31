"""Levels, fliers and independent checks for the tests of flight."""

import itertools

import numpy as np
import trimesh
from ray_levels import box, level_of

import lurker

TICK = 1 / 60


def flier(radius=0.3, height=None, **movement):
    """A profile that flies, and has no brain or senses."""
    return lurker.Profile(
        body={"radius": radius, "height": height or 2 * radius},
        movement={"flies": True, "walk_speed": 4, **movement},
    )


def room(x=20, y=12, z=6):
    """The slabs of a closed room from the origin to a corner."""
    slabs = []
    for axis, end in itertools.product(range(3), (0, 1)):
        low, high = [-0.2] * 3, [x + 0.2, y + 0.2, z + 0.2]
        if end:
            low[axis] = (x, y, z)[axis]
        else:
            high[axis] = 0
        slabs.append(box(low, high))
    return slabs


def wall(at, width, tall=None, x=10, thick=0.2):
    """A wall across the room, with a window whose middle is at (y, z)."""
    (y, z), half, up = at, width / 2, (tall or width) / 2
    spans = [(0, y - half, 0, 6), (y + half, 12, 0, 6), (0, 12, 0, z - up), (0, 12, z + up, 6)]
    return [box((x, a, c), (x + thick, b, d)) for a, b, c, d in spans if d > c]


def world_of(*meshes, **options):
    return lurker.World(level_of(*meshes), **options)


def fly(world, enemy, seconds=30):
    """Step until an order ends. Returns the track, and the events."""
    track, events = [enemy.position], []
    for _ in range(round(seconds / TICK)):
        events += world.step(TICK)
        track.append(enemy.position)
        if enemy.move_status != "moving":
            break
    return np.array(track), events


def run(world, enemies, seconds):
    """Step for a time. Returns the positions, by tick and then by enemy."""
    tracks = []
    for _ in range(round(seconds / TICK)):
        world.step(TICK)
        tracks.append([enemy.position for enemy in enemies])
    return np.array(tracks)


def clearance(meshes, track, enemy):
    """The nearest that a body came to any triangle, in its own size: at 1 they touch."""
    body = enemy.profile.body
    size = np.array([body.radius, body.radius, body.height / 2])
    centres = np.add(np.reshape(track, (-1, 3)), (0, 0, size[2])) / size
    least = np.inf
    for triangle in np.concatenate([mesh.triangles for mesh in meshes]) / size:
        near = trimesh.triangles.closest_point(np.tile(triangle, (len(centres), 1, 1)), centres)
        least = min(least, np.linalg.norm(near - centres, axis=1).min())
    return least


def reloaded(world, folder):
    world.save(folder / "game.save")
    return lurker.World.load(folder / "game.save")


def length_of(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
