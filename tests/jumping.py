"""Levels, jumpers and an independent check for the tests of jumps, falls and lifts."""

import numpy as np
import trimesh
from ray_levels import box, level_of

import lurker

TICK = 1 / 60
FLOOR = box((0, 0, -0.5), (20, 12, 0))


def jumper(height=0.0, distance=0.0, drop=0.0, **movement):
    """A profile that jumps, and has no brain."""
    keys = {"jump_height": height, "jump_distance": distance, "drop_height": drop}
    return lurker.Profile(movement={"walk_speed": 4, **keys, **movement})


def deck(height, x=8):
    """A block across the near end of the floor."""
    return box((0, 0, 0), (x, 12, height))


def banks(gap, width=6):
    """Two floors with a bottomless gap between them, which starts at x = 8."""
    return [box((0, 0, -0.5), (8, width, 0)), box((8 + gap, 0, -0.5), (20, width, 0))]


def world_of(*meshes, **options):
    return lurker.World(level_of(*meshes), **options)


def run(world, enemies, seconds=20, until=None, each_tick=None):
    """Step until the orders end. Returns the positions by tick and by enemy, and the events."""
    tracks, events = [[each.position for each in enemies]], []
    for _ in range(round(seconds / TICK)):
        if each_tick:
            each_tick()
        events += world.step(TICK)
        tracks.append([each.position for each in enemies])
        if until() if until else all(each.move_status != "moving" for each in enemies):
            break
    return np.array(tracks), events


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]


def crossings(mesh, starts, ends, radius=0.3, height=1.8, up=2):
    """How many of these steps take a body's feet, head or flanks through a triangle, by Embree."""
    moved = np.linalg.norm(ends - starts, axis=1) > 1e-9
    starts, ways, hit = starts[moved], (ends - starts)[moved], np.zeros(moved.sum(), bool)
    axes = np.eye(3)
    flanks = [0.6 * radius * side * axes[a] for a in range(3) if a != up for side in (-1, 1)]
    offsets = [share * height * axes[up] for share in (0.12, 0.5, 0.95)]
    for offset in [*offsets, *(flank + offsets[1] for flank in flanks)]:
        points, rows, _ = mesh.ray.intersects_location(starts + offset, ways, multiple_hits=False)
        reach = np.linalg.norm(np.reshape(points, (-1, 3)) - starts[rows] - offset, axis=1)
        hit[rows[reach < np.linalg.norm(ways[rows], axis=1)]] = True
    return starts[hit]


def is_clear(meshes, tracks):
    """Whether no body of `run`'s tracks went through a triangle."""
    steps = tracks[:-1].reshape(-1, 3), tracks[1:].reshape(-1, 3)
    return not len(crossings(trimesh.util.concatenate(meshes), *steps))


def goes_on_alike(world, folder, seconds=3):
    """Whether a saved and loaded world is the same, now and later."""
    world.save(folder / "game.save")
    loaded = lurker.World.load(folder / "game.save")
    same = loaded.fingerprint() == world.fingerprint()
    kinds = [[type(event) for event in each.run(seconds)] for each in (world, loaded)]
    return same and kinds[0] == kinds[1] and loaded.fingerprint() == world.fingerprint()
