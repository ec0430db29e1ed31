"""After ``world.prepare``, a first use has nothing left to load."""

import json
import os

import pytest
from support import python
from walking import room

import lurker

_FIRST_USES = """
import json, sys
import numpy as np
import lurker
from lurker._jit import _decorators

def loaded():
    kernels = {name for name, each in _decorators.KERNELS.items() if each.overloads}
    return kernels | set(sys.modules)

flat = sys.argv[1] == "2D"
solid = np.zeros((24, 24, 6), bool)
solid[12, 4:20, :1] = True
level = lurker.Level.from_grid(solid[..., 0].T) if flat else lurker.Level.from_voxels(solid)
at = lambda x, y, z=0: (x, y) if flat else (x, y, z)
square = lambda x, y: [at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)]
world = lurker.World(level)
player = world.add_target(at(10, 12))
world.prepare("guard", player)
before = loaded()
guard = world.spawn("guard", at(15, 12))
report = {"guard": [0, sorted(loaded() - before)]}
uses = {
    "paths": lambda: world.path(at(2, 2), at(20, 12)).on_ground(),
    "doors": lambda: world.add_door(square(12, 1), opened_by="guard"),
    "obstacles": lambda: [world.add_obstacle(square(2 * x, 22)) for x in range(1, 8)],
    "areas": lambda: world.add_area(square(5, 5), "mud"),
    "links": lambda: world.add_link(at(10, 6), at(15, 6), arc=True),
    "lights": lambda: world.light_at(world.add_light(at(9, 9), 5).position),
    "stealth": lambda: (world.add_hiding_place(square(3, 9)), guard.notice_rates([at(9, 9)])),
    "projectiles": lambda: world.shoot(at(2, 2, 1), at(9, 0), damage=1),
    "sphere_casts": lambda: world.sphere_cast(at(2, 9, 1), at(20, 9, 1), 0.3),
    "tactics": lambda: guard.find_cover(at(2, 12), within=10),
    "looks": lambda: guard.look_at(at(0, 0)),
    "dashes": lambda: guard.dash(at(1, 0), speed=8, distance=2),
}
if flat:
    uses["cells"] = lambda: world.set_cells([(20, 20)], solid=True)
else:
    uses["launches"] = lambda: guard.launch((1, 0, 3))
    uses["platforms"] = lambda: world.add_platform(square(2, 15), to=(2.5, 15.5, 2), speed=1)

def spawn(name):
    return lambda: world.spawn(name, at(18, 16, 0), target=player)

def the_rest():
    world.noise(at(11, 12), 30)
    player.slide(at(0.1, 0))
    str(guard.explain(player)), guard.view_polygon(), world.raycast(at(2, 9, 1), at(20, 9, 1))
    world.save(sys.argv[2])
    world.save_in_background(sys.argv[2]).result()

names = "stalker soldier archer charger boss jumper drone scout mother medic companion".split()
steps = [("the rest", (), {}, the_rest)]
steps += [(name, (), {"features": name}, use) for name, use in uses.items()]
steps += [(name, (name,), {}, spawn(name)) for name in names]
for name, profiles, features, use in steps:
    start = loaded()
    world.prepare(*profiles, **features)
    prepared = loaded()
    use()
    world.run(2)
    report[name] = [len(prepared - start), sorted(loaded() - prepared)]
print(json.dumps(report))
"""


@pytest.mark.skipif(os.environ.get("LURKER_NATIVE") == "1", reason="it counts what Numba loads")
@pytest.mark.parametrize("kind", ["2D", "3D"])
def test_a_first_use_loads_no_kernel_and_no_module(kind, tmp_path):
    done = python("-c", _FIRST_USES, kind, tmp_path / "game", env={"LURKER_NATIVE": "0"})
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert {name: late for name, (_, late) in report.items() if late} == {}
    # Nor had anything loaded these before the game asked for them.
    for name in ("paths", "doors", "lights", "projectiles", "tactics", "dashes", "stalker"):
        assert report[name][0] > 0, name


def test_preparing_changes_nothing_in_a_game():
    def played(features):
        world = lurker.World(room(20, 20))
        player = world.add_target((3, 3))
        for x in range(10, 18):
            world.spawn("zombie", (x, 17), target=player)
        world.run(1)
        world.prepare(features=features)
        world.run(1)
        world.add_obstacle((6, 8, 5, 1))
        world.run(2)
        return world.positions.tolist()

    assert played("all") == played(["doors", "paths"]) == played(())


@pytest.mark.parametrize(
    ("features", "words"), [("door", "Did you mean 'doors'"), (["paths", 3], "3"), (None, "None")]
)
def test_an_unknown_feature_is_refused(features, words):
    with pytest.raises(lurker.BadValueError, match=f"features.*{words}"):
        lurker.World(room(5, 5)).prepare(features=features)
