"""The soldier, alone and in a squad."""

import itertools
import math

from firefights import pillared, shielded, yard
from support import only

import lurker

SOLDIER = lurker.Profile.preset("soldier")


def squad_fight(level, places, threat, group="squad"):
    world = lurker.World(level, seed=3)
    player = world.add_target(threat, health=1e9)
    facing = [a - b for a, b in zip(threat, places[0], strict=True)]
    return world, [world.spawn(SOLDIER, at, facing=facing, group=group) for at in places], player


def lines(events):
    return [event.line for event in only(events, lurker.Barked)]


def test_it_peeks_fires_ducks_and_reloads_out_of_sight():
    world, (soldier,), player = squad_fight(yard(40, 30, (22, 13, 1, 2)), [(24, 17)], (8, 15))
    shots = exposed = reloads = 0
    for _ in range(200):
        events = world.step(0.1)
        shots, reloads = (
            shots + len(only(events, lurker.Attacked)),
            reloads + len(only(events, lurker.ReloadStarted)),
        )
        exposed += not shielded(world, player.position, soldier.position)
        assert soldier.state == "cover" or world.time < 0.3
    assert shots >= 18
    assert reloads >= 1
    assert exposed < 90


def test_six_soldiers_share_out_four_places_and_the_rest_fight_on():
    level = yard(50, 40, *((28, y, 1, 1) for y in (14, 18, 22, 26)))
    world, soldiers, _ = squad_fight(level, [(31, 15 + 2 * n) for n in range(6)], (14, 20), None)
    world.alert((14, 20), target=world.targets[0])
    fired = set()
    for _ in range(80):
        fired |= {event.enemy for event in only(world.step(0.1), lurker.Attacked)}
        places = [each.cover.hide for each in soldiers if each.cover]
        assert all(math.dist(a, b) > 1.4 for a, b in itertools.combinations(places, 2))
    assert len(places) == 4
    assert fired == set(soldiers)


def test_one_sighting_alerts_the_squad_and_nobody_else():
    world, (_, mate), player = squad_fight(
        yard(60, 30, (30, 0, 1, 28)), [(20, 10), (40, 10)], (8, 10)
    )
    stranger = world.spawn(SOLDIER, (45, 10), group="other")
    assert "contact" in lines(world.run(0.5))
    assert (mate.target, mate.memory.source) == (player, "report")
    assert stranger.memory is None


def test_one_flanks_while_the_others_fire():
    world, soldiers, player = squad_fight(pillared(1), [(8 + n, 8) for n in range(4)], (20, 20))
    events, widest = [], 0
    for _ in range(150):
        events += world.step(0.1)
        assert sum(each.state == "flank" for each in soldiers) <= 1
        turns = [math.atan2(20 - each.position[1], 20 - each.position[0]) for each in soldiers]
        widest = max(widest, max(turns) - min(turns))
    assert {"flanking", "covering", "reloading"} <= set(lines(events))
    assert widest > math.radians(60)
    assert player.health < 1e9 - 200


def test_after_losses_they_fall_back():
    level = yard(50, 40, *((x, y, 1, 2) for x in (18, 26) for y in (12, 17, 22, 27)))
    world, soldiers, player = squad_fight(level, [(20, 14 + 4 * n) for n in range(4)], (8, 20))
    world.run(1.5)
    for each in soldiers[:2]:
        each.damage(1e3, by=player)
    assert lines(world.run(8)).count("falling back") == 2
    assert all(each.position[0] > 25 for each in soldiers[2:])


def test_when_the_target_has_gone_it_searches_and_goes_back():
    world, (soldier,), player = squad_fight(yard(40, 30, (22, 13, 1, 2)), [(24, 17)], (8, 15))
    world.run(3)
    world.despawn(player)
    world.alert((8, 15))
    states = [event.new for event in only(world.run(45), lurker.StateChanged)]
    assert states[-4:] == ["investigate", "search", "return", "idle"]
    assert soldier.cover is None


def test_a_squad_patrols_in_a_wedge():
    world = lurker.World(yard(80, 20))
    route = [(5, 10), (75, 10)]
    head, *rest = (world.spawn(SOLDIER, (5, 10 + n), route=route, group="a") for n in range(3))
    world.run(20)
    for _ in range(20):
        world.step(0.1)
        assert all(abs(math.hypot(*each.velocity) - 1.8) < 0.5 for each in rest)
    assert head.position[0] > 25
    offsets = sorted(
        (y - head.position[1], x - head.position[0]) for x, y in (it.position for it in rest)
    )
    assert math.dist(offsets[0], (-1.28, -1.6)) < 0.7
    assert math.dist(offsets[1], (1.28, -1.6)) < 0.7
    head.damage(1e3)
    world.run(1.5)
    assert [each.state for each in rest] == ["patrol", "follow"]


def test_a_firefight_goes_on_exactly_from_a_save(tmp_path):
    world, _, _ = squad_fight(pillared(1), [(8 + n, 8) for n in range(4)], (20, 20))
    for seconds in (0.1, 1.5, 0.5):
        world.run(seconds)
        world.save(tmp_path / "fight")
        loaded = lurker.World.load(tmp_path / "fight")
        assert [it.cover for it in loaded.enemies] == [it.cover for it in world.enemies]
        world.run(1.5)
        loaded.run(1.5)
        assert loaded.fingerprint() == world.fingerprint()
