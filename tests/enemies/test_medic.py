"""The medic, which is a planner."""

import math

from firefights import pillared, yard
from support import only

import lurker

PATIENT = lurker.Profile(brain=None, body={"max_health": 100})


def ward(level, medic_at, patient_at):
    world = lurker.World(level)
    medic, patient = world.spawn("medic", medic_at, group="a"), world.spawn(PATIENT, patient_at)
    patient.group, patient.health = "a", 30
    return world, medic, patient


def test_it_plans_its_way_to_the_wounded_of_its_own_group_and_treats_them():
    world, medic, patient = ward(yard(40, 30, (20, 5, 1, 20)), (10, 15), (30, 15))
    stranger, player = world.spawn(PATIENT, (12, 15)), world.add_target((1, 1), team="enemies")
    stranger.health = 30
    events = world.run(0.3)
    assert "plan for help: unpack (0.6), approach (4), treat (1.2)" in str(medic.explain(player))
    events += world.run(10)
    states = [each.new for each in only(events, lurker.StateChanged)]
    assert states[-4:] == ["unpack", "approach", "treat", "return"]
    assert (patient.health, stranger.health) == (80, 30)
    assert [each.line for each in only(events, lurker.Barked)] == ["patching you up"]


def test_it_flees_a_near_threat_and_leaves_a_patient_who_lies_beside_it():
    world, medic, patient = ward(pillared(1), (17, 20), (22, 20))
    player = world.add_target((20, 20))
    world.alert(player.position, target=player)
    world.run(4)
    assert math.dist(medic.position, player.position) > 6
    assert patient.health == 30


def test_a_patient_that_it_cannot_reach_is_not_healed():
    world, _, patient = ward(yard(40, 30, (20, 0, 1, 30)), (10, 15), (30, 15))
    world.run(10)
    assert patient.health == 30


def test_it_goes_on_exactly_from_a_save_in_each_step(tmp_path):
    world, medic, _ = ward(yard(40, 30), (10, 15), (20, 15))
    for state in ("unpack", "approach", "treat"):
        while medic.state != state:
            world.step(0.1)
            assert world.time < 9
        world.save(tmp_path / "ward")
        twin = lurker.World.load(tmp_path / "ward")
        world.run(0.4), twin.run(0.4)
        assert twin.fingerprint() == world.fingerprint()
