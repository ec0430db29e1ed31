"""Tactics in recordings, in other units, and for bodies that have no mesh to search."""

import math

import pytest
from firefights import pillared
from support import only

import lurker
from lurker import debug, tactics
from lurker.enemies import flee

SIDE_VIEW = ["#" + "." * 38 + "#"] * 5 + ["#" * 40]


def test_a_soldier_fights_in_a_level_of_pixels():
    rows = ["." * 40] * 14 + ["." * 22 + "#" + "." * 17] * 2 + ["." * 40] * 14
    world = lurker.World(lurker.Level.from_grid(rows, cell=32, units_per_metre=32))
    world.add_target((8 * 32, 15 * 32))
    soldier = world.spawn("soldier", (25 * 32, 19 * 32), facing=(-1, 0))
    assert len(only(world.run(8), lurker.Attacked)) >= 9
    assert math.dist(soldier.cover.hide, (23.3 * 32, 15 * 32)) < 32
    route = tactics.covert_route(soldier, (35 * 32, 15 * 32))
    assert 10 * 32 < route.length < 15 * 32


@pytest.mark.parametrize("kind", ["side view", "flier"])
def test_with_no_mesh_a_soldier_fights_in_the_open_and_a_runner_runs(kind):
    if kind == "flier":
        level = lurker.Level.from_voxels([[[False] * 6] * 20] * 40)
        spot, changes = (lambda x: (x, 10, 0.0)), {"flies": True}
    else:
        level = lurker.Level.from_grid(SIDE_VIEW, side_view=True)
        spot, changes = (lambda x: (x, 5)), {}
    world, facing = lurker.World(level, brains={"runner": flee}), (-1, 0, 0)[: level.dimensions]
    player, profile = (
        world.add_target(spot(5)),
        lurker.Profile.preset("soldier").replace(movement=changes),
    )
    soldier = world.spawn(profile, spot(12), facing=facing, group="a")
    runner = world.spawn(profile, spot(15), facing=facing, brain="runner")
    assert only(world.run(4), lurker.Attacked)
    assert (soldier.state, soldier.cover) == ("attack", None)
    assert math.dist(runner.position, player.position) > 14


def test_a_recorded_firefight_replays_and_draws_its_claims(tmp_path):
    world = lurker.World(pillared(1))
    with debug.record(world, tmp_path / "fight.rec"):
        player = world.add_target((20, 20))
        squad = [world.spawn("soldier", (8 + n, 8), group="a") for n in range(3)]
        squad[0].damage(1, by=player)
        for _ in range(50):
            world.step(0.1)
    recording = debug.Recording(tmp_path / "fight.rec")
    assert debug.replay(tmp_path / "fight.rec").world.fingerprint() == world.fingerprint()
    pictures = [recording.picture(4.5, layers=it).tobytes() for it in ([], ["claims"], ["queries"])]
    assert len(set(pictures)) == 3
