"""The warning of an attack shows where it will go."""

import numpy as np
import pytest

import lurker
from lurker import debug

LEVELS = {
    "side view": (
        lambda: lurker.Level.from_grid(["." * 12] * 7 + ["#" * 12], side_view=True),
        (3, 2),
        (7, 7),
    ),
    "3D": (lambda: lurker.Level.from_voxels(np.zeros((12, 6, 8), bool)), (3, 3, 5), (7, 3, 0)),
    "top-down": (lambda: lurker.Level.from_grid(["." * 12] * 8), (3, 2), (7, 7)),
}


@pytest.mark.parametrize("speed", [0, 9], ids=["hitscan", "projectile"])
@pytest.mark.parametrize("kind", LEVELS)
def test_a_shot_from_above_is_drawn_along_its_aim(kind, speed):
    make, perch, ground = LEVELS[kind]
    world = lurker.World(make())
    gun = {"ranged": True, "reach": 12, "projectile_speed": speed, "wind_up": 1}
    turret = lurker.Profile(body={"height": 0.6}, movement={"flies": True}, attack=gun)
    enemy, player = world.spawn(turret, perch), world.add_target(ground)
    assert enemy.attack(player)
    (started,) = (each for each in world.run(0.5) if isinstance(each, lurker.AttackStarted))
    (line,) = debug.shapes(world, layers=["attacks"])
    drawn = np.subtract(line.points[1], line.points[0])
    assert drawn / np.linalg.norm(drawn) == pytest.approx(started.aim, abs=0.03)


def test_the_line_of_a_dash_ends_at_the_wall():
    world = lurker.World(lurker.Level.from_grid([".....#...."] * 3))
    world.spawn(lurker.Profile(), (1, 1.5)).dash((1, 0), speed=2, distance=8)
    world.run(0.5)
    (line,) = debug.shapes(world, layers=["attacks"])
    assert line.points[1] == pytest.approx((5, 1.5))
