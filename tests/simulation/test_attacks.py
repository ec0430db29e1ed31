"""Named attacks: shapes, locked aim, recovery, cooldowns, bursts, turns and refusals."""

import math

import pytest
from stages import blocks, box, field
from support import only

import lurker
from lurker.brains import selector
from lurker.enemies import chase, use_attack

GUARD = lurker.Profile.preset("guard").replace(sight={"range": 25, "angle": 360})


def duel(at=(51.4, 50), level=None, brain=None, **profile):
    """With no brain, the enemy stands at (50, 50) and attacks when it is told to."""
    world = lurker.World(level or field())
    player = world.add_target(at, footsteps=False)
    kind = GUARD.replace(brain=brain, **profile)
    return world, world.spawn(kind, (50, 50)), player


def victims(events):
    return [event.victim for event in only(events, lurker.Hit)]


@pytest.mark.parametrize(("degrees", "hit"), [(0, True), (55, True), (65, False), (180, False)])
def test_a_locked_arc_hits_only_what_is_still_in_it(degrees, hit):
    world, enemy, player = duel(attack={"arc": 120, "lock_aim": True, "wind_up": 1})
    assert enemy.attack(player)
    turn = math.radians(degrees)
    player.warp((50 + 1.4 * math.cos(turn), 50 + 1.4 * math.sin(turn)))
    assert bool(victims(world.run(1.2))) == hit
    assert enemy.facing == pytest.approx((1, 0))


@pytest.mark.parametrize(("turn_speed", "hit"), [(360, True), (30, False)])
def test_an_arc_that_is_not_locked_follows_as_fast_as_the_attacker_turns(turn_speed, hit):
    attack, movement = {"arc": 60, "wind_up": 1}, {"turn_speed": turn_speed}
    world, enemy, player = duel(attack=attack, movement=movement)
    enemy.attack(player)
    player.warp((48.6, 50.1))
    assert bool(victims(world.run(1.2))) == hit


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_an_arc_hits_every_foe_in_it_and_friends_only_by_friendly_fire(friendly_fire):
    world, enemy, player = duel(attack={"arc": 180, "friendly_fire": friendly_fire})
    other, friend = world.add_target((50.8, 51)), world.spawn(lurker.Profile(), (50.8, 49))
    world.add_target((48.8, 50))
    enemy.attack(player)
    assert victims(world.run(0.5)) == [player, other, friend][: 2 + friendly_fire]


def test_a_blast_reaches_all_round_but_not_through_a_wall():
    level = lurker.Level.from_polygons(box(0, 0, 99, 99), [box(48.9, 45, 48.92, 55)])
    world, enemy, player = duel(level=level, attacks={"slam": {"reach": 2, "blast_radius": 3}})
    near, _, _ = (world.add_target(at) for at in ((50, 53.2), (50, 46.6), (48.5, 50)))
    enemy.attack(player)
    events = world.run(0.5)
    assert victims(events) == [player, near]
    assert {each.name for each in events if hasattr(each, "name")} == {"slam"}
    assert only(events, lurker.Exploded)[0].position == (50, 50)


def test_recovery_holds_it_still_and_progress_runs_through_both_phases():
    world, enemy, player = duel(attack={"wind_up": 0.5, "recovery": 1, "cooldown": 0})
    enemy.attack(player)
    seen = []
    for frame in range(86):
        world.step(1 / 60)
        if frame == 35:
            enemy.go_to((40, 50))
        seen.append((enemy.attacking, enemy.attack_progress))
        assert (enemy.position, enemy.attack_ready) == ((50, 50), False)
    for phase in (True, False):
        shares = [share for attacking, share in seen if attacking == phase]
        assert shares == sorted(shares)
        assert shares[0] < 0.1 < 0.9 < shares[-1]
    world.run(0.5)
    assert (enemy.recovering, enemy.attack_ready, enemy.attack_progress) == (False, True, 0)
    assert enemy.position[0] < 50


def test_with_one_attack_cooling_it_closes_to_the_reach_of_the_other():
    attacks = {"bite": {"reach": 1}, "spit": {"ranged": True, "reach": 12, "cooldown": 8}}
    world, _, _ = duel(at=(60, 50), brain="guard", attacks=attacks)
    names = [each.name for each in only(world.run(7.5), lurker.Hit)]
    assert names[0] == "spit"
    assert names[1:] == ["bite"] * len(names[1:])
    assert len(names) >= 5


def test_attacks_are_drawn_by_weight_among_those_that_fit():
    quick = {"wind_up": 0, "cooldown": 0}
    attacks = {"a": quick | {"weight": 3}, "b": quick, "c": quick | {"weight": 0}}
    attacks |= {"far": quick | {"min_range": 3, "reach": 9}, "late": quick | {"below_health": 0.5}}
    world, enemy, player = duel(attacks=attacks)
    names = []
    for _ in range(400):
        assert enemy.attack(player)
        names += [each.name for each in only(world.step(1 / 60), lurker.Attacked)]
    assert set(names) == {"a", "b"}
    assert names.count("a") == pytest.approx(300, abs=30)
    assert enemy.attack(player, name="c")
    world.step(1 / 60)
    enemy.health = 50
    assert enemy.attack(player, name="late")


def test_use_attack_fails_while_it_cools_so_that_a_selector_goes_on():
    world = lurker.World(field())
    world.add_target((53, 50))
    attacks = {"slam": {"cooldown": 3}, "jab": {"cooldown": 0.7}}
    brain = selector(use_attack("slam"), use_attack("jab"), chase)
    world.spawn(GUARD.replace(attacks=attacks), (50, 50), brain=brain)
    names = "".join(each.name[0] for each in only(world.run(6), lurker.Hit))
    assert names.startswith("sjj")
    assert names.count("s") == 2


def test_bursts_empty_a_magazine_which_then_reloads():
    attack = {"ranged": True, "reach": 20, "burst": 3, "magazine": 5, "reload": 2, "cooldown": 1}
    world, enemy, _ = duel(at=(58, 50), brain="guard", attack=attack)
    events = world.run(3)
    times = [each.time for each in only(events, lurker.Attacked)]
    assert [time - times[0] for time in times] == pytest.approx([0, 0.1, 0.2, 1, 1.1], abs=0.06)
    assert [each.duration for each in only(events, lurker.ReloadStarted)] == [2]
    assert (enemy.rounds(), enemy.explain().attacks) == (0, {"attack": "reloading"})
    assert only(world.run(1.3), lurker.AttackStarted)[0].time == pytest.approx(
        times[4] + 2, abs=0.1
    )


@pytest.mark.parametrize(("away", "speed", "share"), [(0.6, 0, 1), (20.6, 0, 0.4), (10.6, 5, 0.35)])
def test_accuracy_falls_with_range_and_with_the_targets_speed(away, speed, share):
    attack = {"ranged": True, "reach": 20.1, "far_accuracy": 0.4, "moving_accuracy": 0.5}
    world, enemy, player = duel(at=(50 + away, 50), attack=attack | {"wind_up": 0, "cooldown": 0})
    hits = 0
    for frame in range(500):
        turn = frame * speed / away / 60
        player.position = (50 + away * math.cos(turn), 50 + away * math.sin(turn))
        enemy.attack(player)
        hits += len(victims(world.step(1 / 60)))
    assert hits / 500 == pytest.approx(share, abs=0.06)


def test_turns_are_counted_for_each_kind_of_attack():
    world, first, player = duel(attacks={"cut": {}, "kick": {}}, group={"attackers": 1})
    second, third = (world.spawn(first.profile, (51.4, y)) for y in (48.7, 51.3))
    assert first.attack(player, name="cut")
    assert second.explain(player).attacks == {"cut": "not its turn", "kick": None}
    assert not second.attack(player, name="cut")
    assert second.attack(player)
    assert (second.attack_name, third.attack(player)) == ("kick", False)
    first.damage(999)
    assert third.attack(player)


def test_explain_says_why_each_attack_is_refused():
    shot = {"reach": 20, "projectile_speed": 20}
    attacks = {
        "jab": {},
        "lob": {"min_range": 9, "reach": 20},
        "bow": shot,
        "gun": {"ranged": True, "reach": 20},
    }
    world, enemy, player = duel(at=(56, 50), attacks=attacks)
    world.spawn(lurker.Profile(), (53, 50))
    world.run(0.3)
    expected = {"bow": "a friend in the line", "gun": None, "jab": "too far", "lob": "too near"}
    assert enemy.explain().attacks == expected
    assert "bow: a friend in the line; gun: ready; jab: too far" in str(enemy.explain())
    enemy.attack()
    world.run(0.5)
    world.add_door(((54, 45), (54, 55)))
    why = enemy.explain(player).attacks
    assert (why["gun"], why["bow"]) == ("cooling down", "blocked by the door")


@pytest.mark.parametrize("whole_body", [False, True])
@pytest.mark.parametrize("speed", [0, 30])
def test_a_head_over_a_wall_is_seen_and_shot_at(whole_body, speed):
    world = lurker.World(blocks(((0, 0, -1), (30, 20, 0)), ((14, 0, 0), (14.2, 20, 1.55))))
    player = world.add_target((15, 10, 0))
    attack = {"ranged": True, "reach": 20, "projectile_speed": speed}
    enemy = world.spawn(GUARD.replace(sight={"whole_body": whole_body}, attack=attack), (4, 10, 0))
    hits = only(world.run(2), lurker.Hit)
    assert (enemy.sees(player), bool(hits)) == (whole_body, whole_body)
    assert {each.part for each in hits} <= {"head" if speed else None}
    assert world.raycast((14.5, 10, 1.7), (16, 10, 1.7)).part == "head"
    assert world.raycast((14.5, 10, 1.2), (16, 10, 1.2)).part == "body"


def test_a_new_profiles_reach_counts_at_once():
    world, enemy, _ = duel(at=(58, 50))
    world.run(0.3)
    for reach in (15, 1):
        enemy.profile = enemy.profile.replace(attack={"ranged": True, "reach": reach})
        assert enemy.in_reach == (reach == 15)


def test_a_shooter_steps_to_the_edge_of_a_pit_and_does_not_walk_round_it():
    rows = ["." * 20] + ["." * 9 + "==" + "." * 9] * 19
    world = lurker.World(lurker.Level.from_grid(rows, barriers="="))
    world.add_target((14, 16))
    enemy = world.spawn(GUARD.replace(attack={"ranged": True, "reach": 9}), (1, 16))
    assert only(world.run(6), lurker.Hit)[0].time < 2
    assert enemy.position[1] == pytest.approx(16, abs=0.5)


@pytest.mark.parametrize("throws", [False, True])
def test_under_a_perch_it_throws_or_stands_and_never_runs_on_the_spot(throws):
    world = lurker.World(blocks(((0, 0, -1), (30, 30, 0)), ((14, 14, 0), (16, 16, 3))))
    world.add_target((14.3, 15, 3))
    rock = {"reach": 15, "projectile_speed": 14, "projectile_gravity": 9.8, "cooldown": 2}
    attacks = {"bite": {}} | ({"rock": rock} if throws else {})
    enemy = world.spawn(GUARD.replace(attacks=attacks, memory={"relentless": True}), (4, 15, 0))
    events = world.run(8)
    assert bool(victims(events)) == throws
    for _ in range(120):
        before = enemy.position
        world.step(1 / 60)
        assert math.dist(before, enemy.position) * 60 >= math.hypot(*enemy.desired_velocity) - 1.5


@pytest.mark.parametrize("order", ["push first", "damage first", "blow"])
def test_knockback_moves_the_dying_too(order):
    world, enemy, _ = duel(at=(5, 5), attack={"damage": 999, "knockback": 8})
    victim = world.spawn(lurker.Profile(team="red"), (51, 50))
    world.add_door(((52.5, 45), (52.5, 55)))
    if order == "blow":
        enemy.attack(victim)
    for call in {"push first": "pd", "damage first": "dp"}.get(order, ""):
        victim.push((8, 0)) if call == "p" else victim.damage(999)
    world.run(1.5)
    assert not victim.alive
    assert 52 < victim.position[0] < 52.2


def test_named_attacks_merge_convert_print_and_go_away(tmp_path):
    one = GUARD.replace(attacks={"big bite": {"reach": 64, "damage": 3}, "spit": {}}, units=32)
    two = one.replace(attacks={"big bite": {"cooldown": 4}, "spit": None})
    (bite,) = two.attacks.values()
    assert (bite.reach, bite.damage, bite.cooldown) == (2, (3, 3), 4)
    (path := tmp_path / "guard.toml").write_text(two.to_toml(), "utf-8")
    assert lurker.Profile.load(path) == two != one


@pytest.mark.parametrize(
    ("attacks", "words"),
    [
        ({"bite": {"raech": 1}}, r"attacks\.bite\.raech is not a profile key.*reach"),
        ({"bite": {"arc": 500}}, r"attacks\.bite\.arc must be a number from 1 to 360"),
        ({"bite": {"min_range": 5}}, r"attacks\.bite\.min_range .* Raise the reach"),
        ({"reach": 2}, r"attacks\.reach must be a table"),
        (["bite"], "attacks is a table"),
    ],
)
def test_a_bad_attack_names_its_key(attacks, words):
    with pytest.raises(lurker.BadValueError, match=words):
        GUARD.replace(attacks=attacks)


def test_an_unknown_attack_is_refused_with_the_likely_name():
    _, enemy, _ = duel(attacks={"swipe": {}})
    with pytest.raises(lurker.BadValueError, match=r"no attack named 'swpie'.*swipe"):
        enemy.attack(name="swpie")


KINDS = {
    "blow": {},
    "arc": {"arc": 90},
    "blast": {"blast_radius": 2},
    "arrow": {"projectile_speed": 9},
    "charge": {"dash_speed": 9},
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("hunts", [None, ["player"]])
def test_an_attack_ordered_on_a_body_that_it_does_not_hunt_lands(kind, hunts):
    sight = {} if hunts is None else {"targets": hunts}
    world, enemy, _ = duel((10, 10), attack={"reach": 6} | KINDS[kind], sight=sight)
    dummy = world.spawn(lurker.Profile(), (55, 50))
    assert enemy.attack(dummy)
    assert victims(world.run(2)) == [dummy]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("attacker_turns", [False, True])
def test_a_change_of_team_calls_off_an_attack_on_a_new_friend(kind, attacker_turns):
    world, enemy, _ = duel((10, 10), attack={"reach": 6} | KINDS[kind])
    other = world.spawn(lurker.Profile(team="player"), (55, 50))
    assert enemy.attack(other)
    enemy.team = other.team = other.team if attacker_turns else enemy.team
    assert not enemy.attacking
    assert not victims(world.run(2))


@pytest.mark.parametrize("named", [False, True])
def test_it_backs_away_far_enough_to_shoot_a_target_wider_than_itself(named):
    bow = {"min_range": 3, "reach": 10, "projectile_speed": 10}
    world = lurker.World(field())
    giant = world.add_target((54.5, 50), radius=2)
    kind = GUARD.replace(attacks={"bow": bow}) if named else GUARD.replace(attack=bow)
    world.spawn(kind, (50, 50), target=giant)
    assert len(victims(world.run(8))) >= 4


def test_a_shot_too_slow_to_count_its_ticks_hangs_in_the_air():
    world = lurker.World(field())
    world.shoot((1, 1), (1e-320, 0), damage=1)
    world.run(0.1)
    assert world.projectiles.positions.tolist() == [[1, 1]]


def test_a_turn_at_one_attack_lasts_while_its_holder_makes_another():
    attacks = {"jab": {"reach": 3, "cooldown": 1}, "smash": {"reach": 3, "cooldown": 5}}
    profile = lurker.Profile(attacks=attacks, group={"attackers": 1})
    world = lurker.World(lurker.Level.from_grid(["." * 10] * 10))
    player = world.add_target((5, 5))
    first, second = (world.spawn(profile, (x, 5)) for x in (3, 7))
    assert first.attack(player, name="smash")
    world.run(1)
    assert first.attack(player, name="jab")
    assert not second.attack(player, name="smash")
    world.run(4.1)
    assert second.attack(player, name="smash")
