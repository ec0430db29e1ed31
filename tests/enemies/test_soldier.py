"""The soldier, alone and in a squad."""

import itertools
import math

import pytest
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


def caught_in_the_open(pillar):
    world, (soldier,), player = squad_fight(yard(90, 60, (*pillar, 2, 2)), [(30, 30)], (15, 30))
    world.run(2)
    assert (soldier.state, soldier.cover) == ("attack", None)
    soldier.damage(10, by=player)
    return world, soldier, player


def test_hit_in_the_open_it_runs_to_distant_cover_and_fires_on_the_way():
    world, soldier, player = caught_in_the_open((20, 49))
    assert len(only(world.run(4), lurker.Attacked)) >= 3
    hidden = 0
    for _ in range(100):
        world.step(0.1)
        hidden += shielded(world, player.position, soldier.position)
        assert soldier.state == "cover"
    assert hidden > 40


@pytest.mark.parametrize(("group", "state"), [("squad", "cover"), (None, "attack")])
def test_when_one_is_hit_in_the_open_its_squad_runs_for_distant_cover_too(group, state):
    level = yard(60, 60, (18, 44, 3, 1), (23, 44, 3, 1))
    world, (victim, mate), player = squad_fight(level, [(35, 28), (35, 31)], (20, 28), group)
    world.run(2)
    assert (victim.state, mate.state) == ("attack", "attack")
    victim.damage(1, by=player)
    world.run(2)
    assert (victim.state, mate.state) == ("cover", state)


def test_it_gives_ground_to_cover_out_of_range_but_comes_back_and_then_stands():
    world, soldier, player = caught_in_the_open((52, 29))
    assert "falling back" in lines(world.run(7))
    assert shielded(world, player.position, soldier.position)
    while not soldier.attacking:
        world.step(0.1)
        assert world.time < 21
    soldier.damage(10, by=player)
    assert "falling back" not in lines(world.run(1.5))


def test_with_a_short_gun_it_does_not_give_ground():
    world, soldier, _ = caught_in_the_open((52, 29))
    soldier.profile = SOLDIER.replace(attack={"reach": 6})
    events = world.run(6)
    assert "falling back" not in lines(events)
    assert soldier.position[0] < 22


def test_in_the_open_they_side_step_apart_and_keep_their_range():
    places = [(30, 26 + 2 * n) for n in range(4)]
    world, soldiers, player = squad_fight(yard(60, 60), places, (18, 30))
    walked = dict.fromkeys(soldiers, 0.0)
    for _ in range(200):
        world.step(0.1)
        for each in soldiers:
            walked[each] += math.hypot(*each.velocity) * 0.1
            assert 8 < math.dist(each.position, player.position) < 23
    assert min(walked.values()) > 4


def test_explain_gives_its_cover_its_squad_and_its_last_call(tmp_path):
    level = yard(40, 30, (22, 13, 1, 2))
    world, (soldier, _), player = squad_fight(level, [(24, 17), (16, 28)], (8, 15))
    world.run(0.3)
    (x, y), away = soldier.cover.hide, math.dist(soldier.position, soldier.cover.hide)
    cover, squad = soldier.explain(player).tactics
    assert cover.startswith(f"holds cover at ({x:.1f}, {y:.1f}), {away:.1f} m away; it fires from")
    assert squad.startswith("in the squad 'squad', with 1 in `attack`; it called 'taking cover' at")
    world.save(tmp_path / "fight")
    twin = lurker.World.load(tmp_path / "fight")
    assert str(twin.enemies[0].explain(twin.targets[0])).endswith(f"{cover}\n{squad}")
    assert world.spawn("guard", (2, 2)).explain(player).tactics == ()


def test_one_sighting_alerts_the_squad_and_nobody_else():
    world, (_, mate), player = squad_fight(
        yard(60, 30, (30, 0, 1, 28)), [(20, 10), (40, 10)], (8, 10)
    )
    stranger = world.spawn(SOLDIER, (45, 10), group="other")
    assert "contact" in lines(world.run(0.5))
    assert (mate.target, mate.memory.source) == (player, "report")
    assert stranger.memory is None


@pytest.mark.parametrize("walls", [(), ((18, 9, 1, 3),)])
def test_one_that_is_shot_from_out_of_sight_tells_its_squad(walls):
    level = yard(70, 30, (30, 0, 1, 28), (10, 5, 1, 10), *walls)
    world, (victim, mate), player = squad_fight(level, [(20, 10), (60, 10)], (8, 10))
    world.run(0.5)
    victim.damage(1, by=player)
    assert "contact" in lines(world.run(0.2))
    assert not victim.sees()
    assert (mate.target, mate.last_known) == (player, pytest.approx(player.position))


def test_one_that_is_on_a_flank_already_stays_there():
    level = yard(40, 40, (30, 19, 1, 2), (19, 30, 2, 1), (9, 19, 1, 2), (19, 9, 2, 1))
    world, soldiers, player = squad_fight(level, [(32, 20), (20, 32)], (20, 20))
    world.alert(player.position, target=player)
    assert "flanking" not in lines(world.run(15))
    assert all(each.state == "cover" for each in soldiers)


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
