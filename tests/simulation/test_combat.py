import math

import numpy as np
import pytest
from stages import TICK, divided, field, storeys, until, watcher
from support import only

import lurker


def duel(gap=0.5, health=100, level=None, at=(50, 50), **attack):
    world = lurker.World(level or field())
    enemy = world.spawn(watcher(attack=attack), at)
    target = world.add_target((at[0] + 0.6 + gap, at[1]), health=health)
    world.run(0.3)
    return world, enemy, target


def test_an_attack_winds_up_hits_and_cools_down():
    world, enemy, target = duel(wind_up=0.5, cooldown=2, damage=(7, 7))
    assert enemy.in_reach
    assert enemy.attack()
    assert enemy.attacking
    started, struck, hit = world.run(1)
    assert [type(started), type(struck)] == [lurker.AttackStarted, lurker.Attacked]
    assert (struck.origin, struck.aim) == ((50, 50), (1, 0))
    assert hit.time - started.time == pytest.approx(0.5)
    assert (hit.victim, hit.attacker, hit.damage, target.health) == (target, enemy, 7, 93)
    assert not enemy.attack()
    world.run(1)
    assert enemy.attack()


def test_reach_is_the_gap_between_bodies_and_needs_a_clear_line():
    assert duel(gap=0.99)[1].attack()
    assert not duel(gap=1.01)[1].attack()
    _, enemy, target = duel(gap=1.5, level=divided(), at=(19, 5), reach=3)
    assert not enemy.attack(target)


def test_glass_stops_a_blow_but_not_a_shot():
    level = lurker.Level.from_grid(["..=.."], barriers="=")
    for ranged in (False, True):
        _, enemy, _ = duel(gap=1.4, level=level, at=(1.5, 0.5), reach=3, ranged=ranged)
        assert enemy.sees()
        assert enemy.in_reach == enemy.attack() == ranged


def test_no_attack_through_a_floor():
    world = lurker.World(storeys())
    enemy = world.spawn(watcher(attack={"reach": 5}), (5, 8, 0))
    assert not enemy.attack(world.add_target((5, 8, 3)))
    assert enemy.attack(world.add_target((6, 8, 0)))


def test_stepping_away_during_the_wind_up_dodges():
    world, enemy, target = duel()
    enemy.attack()
    target.warp((54, 50))
    events = world.run(1)
    assert only(events, lurker.Attacked)
    assert not only(events, lurker.Hit)


def volley(count, **attack):
    world, enemy, target = duel(
        gap=8, health=None, reach=10, ranged=True, wind_up=0, cooldown=0, **attack
    )
    events = []
    for _ in range(count):
        assert enemy.attack()
        events += world.step(TICK)
    return world, enemy, target, events


def test_damage_is_drawn_from_its_range_and_accuracy_decides_hits():
    _, _, target, events = volley(600, accuracy=0.3, damage=(10, 39))
    damages = [hit.damage for hit in only(events, lurker.Hit)]
    assert len(damages) == pytest.approx(180, abs=35)
    assert 10 <= min(damages) < 12 < 37 < max(damages) <= 39
    assert target.alive


def test_a_hit_left_to_the_game_has_an_aim_as_true_as_the_accuracy():
    world, enemy, target, events = volley(300, accuracy=0.5, hits=False)
    assert not only(events, lurker.Hit)
    shots = [
        world.raycast(shot.origin, np.add(shot.origin, np.multiply(shot.aim, 20)), ignore=[enemy])
        for shot in only(events, lurker.Attacked)
    ]
    assert sum(bool(shot and shot.body is target) for shot in shots) == pytest.approx(150, abs=30)


def test_being_hurt_alerts():
    world = lurker.World(field())
    enemy, sniper = world.spawn(watcher(), (50, 50)), world.add_target((10, 10))
    enemy.damage(30, by=sniper)
    assert (enemy.health, enemy.target, enemy.last_known) == (70, sniper, (10, 10))
    assert enemy.memory.source == "hurt"


def test_death_fires_once_then_the_corpse_lies_and_is_removed():
    world = lurker.World(field())
    enemy = world.spawn("guard", (50, 50))
    killer = world.add_target((55, 50))
    world.run(0.3)
    enemy.damage(1000, by=killer)
    enemy.damage(1000)
    assert (enemy.alive, enemy.state, enemy.health, enemy.sees(killer)) == (False, "dead", 0, False)
    with pytest.raises(lurker.GoneError, match="dead"):
        enemy.go_to((1, 1))
    assert world.raycast((45, enemy.position[1]), (54, enemy.position[1])) is None
    assert world.enemies_within((50, 50), 5) == []
    where, lies = enemy.position, enemy.profile.body.corpse_time
    (died,) = only(world.run(lies - 0.1), lurker.Died)
    assert (died.victim, died.killer) == (enemy, killer)
    assert (world.enemies, enemy.position) == ([enemy], where)
    (gone,) = world.run(0.2)
    assert (type(gone), world.enemies) == (lurker.Despawned, [])


def test_a_corpse_does_not_block():
    world = lurker.World(lurker.Level.from_grid(["." * 12]))
    corpse = world.spawn(watcher(body={"corpse_time": 60}), (6, 0.5))
    walker = world.spawn(watcher(), (1, 0.5))
    corpse.damage(100)
    walker.go_to((11, 0.5))
    until(world, lambda: walker.move_status == "arrived", 8)
    assert corpse.position == (6, 0.5)


def test_nobody_hunts_a_dead_target_until_it_lives_again():
    world = lurker.World(field())
    enemy, target = world.spawn("guard", (50, 50)), world.add_target((53, 50), health=15)
    events = until(world, lambda: not target.alive, 10)
    assert [died.killer for died in only(events, lurker.Died)] == [enemy]
    assert enemy.target is None
    assert not only(world.run(3), lurker.Hit | lurker.AttackStarted | lurker.Spotted)
    target.warp(np.add(enemy.position, np.multiply(enemy.facing, 3)))
    target.alive = True
    assert target.health == 15
    assert only(world.run(0.5), lurker.Spotted)


def test_teams_fight_with_knockback_and_stun():
    world = lurker.World(field())
    red = world.spawn(
        watcher(team="red", attack={"knockback": 6, "stun": 1, "wind_up": 0.1}), (50, 50)
    )
    blue = world.spawn(watcher(team="blue", attack={"wind_up": 0.5}), (51, 50), facing=(-1, 0))
    world.run(0.3)
    assert (red.target, blue.target) == (blue, red)
    assert red.attack()
    assert blue.attack()
    assert [hit.victim for hit in only(world.run(0.9), lurker.Hit)] == [blue]
    assert blue.stunned
    assert blue.position[0] > 51.3
    world.run(0.3)
    assert not blue.stunned


def test_a_stun_holds_an_enemy_which_then_carries_on():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (50, 50))
    enemy.go_to((55, 50))
    enemy.stun(1)
    enemy.stun(0.1)
    world.run(1)
    assert enemy.position == (50, 50)
    world.run(5)
    assert math.dist(enemy.position, (55, 50)) < 0.05


def test_a_reach_of_nothing_hurts_on_contact():
    world = lurker.World(field())
    world.spawn(lurker.Profile.preset("zombie").replace(attack={"reach": 0}), (50, 50))
    world.add_target((53, 50))
    assert only(world.run(3), lurker.Hit)


def test_no_blow_lands_once_a_cutscene_has_begun():
    world = lurker.World(field())
    guard = world.spawn("guard", (50, 50))
    world.add_target((51, 50))
    until(world, lambda: guard.attacking, 1)
    guard.brain_enabled = False
    assert not only(world.run(1), lurker.Attacked | lurker.Hit)
