"""Systems stand apart: any can be taken out of the registry, and each says what it emits."""

import inspect
import os
import re

import pytest
from stages import DOORWAY, two_rooms
from support import python

import lurker
from lurker.simulation import registry
from lurker.simulation.api import _world
from lurker.simulation.api._handle import core_of

SOURCE = inspect.getsource(registry)
NAMES = re.findall(r"(?m)^ {8}self\.(\w+) = \w+System\(", SOURCE)  # those of every world
FOUNDATION = ["terrain", "movement", "perception"]


@pytest.fixture
def without(monkeypatch):
    def take_out(name):
        """Run the registry's own source, less one statement."""
        statement = rf"        self\.{name} = \w+System\([^)]*\)\n"
        source, count = re.subn(statement, "", SOURCE)
        assert count == 1
        exec(source, scope := {"__name__": registry.__name__})
        scope["_Absent"] = registry._Absent
        monkeypatch.setattr(_world, "Systems", scope["Systems"])

    return take_out


def test_the_foundation_comes_first():
    assert NAMES[:3] == FOUNDATION
    assert {"lighting", "pools", "combat"} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES[3:])
def test_a_world_runs_without_any_one_system(without, name):
    without(name)
    world = lurker.World(two_rooms())
    assert len(core_of(world).systems) == len(NAMES) - 1
    world.add_door(DOORWAY, open=True)
    world.add_target((3, 5), health=1000)
    enemies = [
        world.spawn(kind, (8, 2 + 2 * row), facing=(-1, 0))
        for row, kind in enumerate(("guard", "stalker", "scout", "zombie"))
    ]
    before, events = world.positions, world.run(4)
    assert any(isinstance(event, lurker.Spotted) for event in events)
    assert (world.positions != before).any() == (name not in ("thinking", "orders"))
    if name not in ("thinking", "orders"):
        assert any(isinstance(event, lurker.Hit) for event in events) == (name != "combat")
    world.despawn(enemies[0])
    assert isinstance(world.run(0.1)[0], lurker.Despawned)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("lighting", lambda world: world.add_light((3, 3), 5)),
        ("pools", lambda world: world.add_pool("chaser", size=2, home=(3, 3))),
    ],
)
def test_a_call_that_needs_a_missing_system_says_so(without, name, call):
    without(name)
    with pytest.raises(lurker.LurkerError, match=f"no {name} system"):
        call(lurker.World(two_rooms()))


def test_every_public_event_is_declared_by_one_system_or_is_the_cores():
    declared = [name for each in core_of(lurker.World(two_rooms())).systems for name in each.events]
    public = [kind.__name__ for kind in lurker.Event.__subclasses__()]
    assert sorted([*declared, "Spawned", "Despawned", "StateChanged"]) == sorted(set(public))


@pytest.mark.skipif(os.environ.get("LURKER_NATIVE") == "1", reason="a library compiles nothing")
def test_a_game_of_plain_guards_loads_no_kernel_of_a_feature_that_it_does_not_use():
    code = """
import lurker
from lurker._jit import all_kernels
world = lurker.World(lurker.Level.from_grid(["." * 20] * 9))
world.spawn("guard", (2, 2), target=world.add_target((5, 2)))
assert any(isinstance(event, lurker.Hit) for event in world.run(5))
print(*{each.__module__ for each in all_kernels() if each.overloads})
"""
    result = python("-c", code, env={"LURKER_NATIVE": "0"})
    assert "crowd" in result.stdout, result.stderr
    unused = ("projectiles", "gaze", "flight", "tactics", "jumps", "side_view", "belief")
    assert [name for name in unused if name in result.stdout] == []
