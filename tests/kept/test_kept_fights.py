"""Files that use what release 0.2.0 added open whole, whatever has changed since.

Nothing here depends on how bodies steer, on a preset's choices, or on the exact mesh.
"""

import tomllib
from collections import Counter, defaultdict, deque

import numpy as np
import pytest
from kept import showing, showing_fights
from kept.fighting_game import BRAINS, RECORDED_SECONDS, SITES
from kept.showing import Release, differences
from pinned.sites import TICK

import lurker
from lurker import debug, playtest

pytestmark = pytest.mark.filterwarnings("error::lurker.LurkerWarning")

RELEASE = Release("0.2.0")
# What was under way at the save, and how many seconds early or late a later release may end it.
_ON_THE_GROUND = {
    ("Barked", "duellist"): 2 * TICK,  # It was waiting for the next step.
    ("Attacked", "slammer"): 2 * TICK,
    ("Attacked", "gunner"): 2 * TICK,
    ("Exploded", "lobber"): 0.1,
    ("Bumped", "rusher"): 0.1,
    ("Hit", "dummy"): 0.1,
    ("DoorOpened", "porter"): 2 * TICK,
    ("StateChanged", "duellist"): 0.3,
    ("LinkFinished", "cat"): 0.1,
}
UNDER_WAY = {
    "2d": _ON_THE_GROUND,
    "3d": _ON_THE_GROUND | {("Landed", "thrown"): 0.1, ("Landed", "cat"): 0.1},
    "side": {("Landed", "thrown"): 0.1, ("Landed", "cat"): 0.2, ("Arrived", "climber"): 1},
}
LAYERS = {
    "2d": "attacks projectiles claims director notes arcs",
    "3d": "attacks projectiles claims director notes arcs altitudes",
    "side": "projectiles fixtures paths",
}


@pytest.fixture(params=SITES)
def site(request):
    return SITES[request.param]


def load(site):
    """The world, the cast, and what the release showed."""
    name = f"fight-{site.name}.lurker"
    world, then = lurker.World.load(RELEASE.folder / name, brains=BRAINS), RELEASE.shown(name)
    return world, showing.cast_of(world, then["cast"]), then


def assert_as_saved(world, site):
    then, now = RELEASE.shown(f"fight-{site.name}.lurker")["things"], showing_fights.of_world(world)
    assert now.keys() == then.keys()
    off_mesh = 0.1 * site.scale
    assert list(differences(then, now, {"position": off_mesh, "eye": off_mesh})) == []


def test_a_save_shows_all_that_it_showed_in_the_release(site):
    assert_as_saved(load(site)[0], site)


def test_it_still_does_when_saved_again_in_the_present_format(site, tmp_path):
    load(site)[0].save(tmp_path / "again.lurker")
    assert_as_saved(lurker.World.load(tmp_path / "again.lurker", brains=BRAINS), site)


@pytest.mark.parametrize("name", ["2d", "3d"])
def test_a_save_has_every_feature_in_the_middle_of_its_work(name):
    world, cast, _ = load(SITES[name])
    assert (cast.slammer.attack_name, cast.rusher.activity) == ("slam", "dash")
    assert 0 < cast.slammer.attack_progress < 1
    assert (cast.gunner.attacking, cast.gunner.rounds("gun")) == (True, 4)
    assert [cast.loader.can_attack(cast.hero, name=it) for it in ("gun", "fan")] == [False, True]
    assert cast.fanner.recovering
    assert Counter(world.projectiles.names) == {"fan": 3, "lob": 1, "dart": 1}
    assert (cast.duellist.state, cast.friend.leader) == ("draw", cast.hero)
    assert cast.squad[0].squad == cast.squad
    assert any(soldier.cover for soldier in cast.squad)
    assert (cast.skulker.stance, cast.skulker.claimed) == ("crouch", cast.skulker.cover.hide)
    assert cast.scorer.claimed is not None
    assert (cast.director.hunter, cast.director.intensity > 0) == (cast.hunter, True)
    assert (cast.siege.phase, len(cast.siege.members)) == ("build_up", 2)
    assert (cast.door.opening, cast.gate.enabled) == (True, False)
    assert cast.owl.gaze != cast.owl.facing
    assert (cast.charmed.team, cast.bat.speed_factor) == ("player", 0.8)
    assert (cast.bat.move_status, cast.fish.move_status) == ("moving", "moving")
    assert cast.cat.link.kind == {"2d": "jump", "3d": "drop"}[name]
    assert name == "2d" or (cast.thrown.airborne and cast.rider.position[1] > 1)


def test_a_side_view_has_bodies_in_the_air_on_a_ladder_and_on_a_platform():
    world, cast, _ = load(SITES["side"])
    assert (cast.cat.airborne, cast.thrown.airborne, cast.climber.activity) == (True, True, "climb")
    assert len(world.projectiles) == 3
    offset, start = np.subtract(cast.rider.position, cast.lift.position), cast.lift.position
    world.run(1)
    assert abs(cast.lift.position[0] - start[0]) == pytest.approx(20, abs=1)
    assert np.subtract(cast.rider.position, cast.lift.position) == pytest.approx(offset, abs=1)


def test_a_blackboard_keeps_its_containers():
    _, cast, _ = load(SITES["2d"])
    notes = cast.dummy.blackboard
    assert [*map(type, notes.values())] == [Counter, defaultdict, deque, set, list]
    assert (notes["counts"], notes["seen"]) == ({"a": 2, "b": 1}, {1, 2})
    assert (notes["lists"]["a"], notes["lists"]["new"]) == ([1], [])
    assert ([*notes["recent"]], notes["recent"].maxlen) == ([1, 2], 3)
    assert notes["handles"] == [cast.director, cast.door]


def test_what_was_under_way_ends_when_it_did_in_the_release(site):
    world, _, then = load(site)
    times = showing_fights.first_times(world, 6)
    for (kind, part), slack in UNDER_WAY[site.name].items():
        key = f"{kind} {then['cast'][part]}"
        assert times.get(key) == pytest.approx(then["first_times"][key], abs=slack), (kind, part)


def test_a_save_plays_on_sensibly(site):
    world, cast, _ = load(site)
    health, metre = cast.hero.health, site.scale
    walks = {each: each.destination for each in world.enemies if each.profile.brain is None}
    for _ in range(round(16 / TICK)):
        before = dict(zip(world.enemies, world.positions, strict=True))
        world.step(TICK)
        for enemy, now in zip(world.enemies, world.positions, strict=True):
            assert np.linalg.norm(now - before.get(enemy, now)) < 0.5 * metre, enemy
    assert cast.hero.health < health
    parts = "cat bat climber" if site.name == "side" else "cat bat fish owl porter skulker"
    for enemy in (getattr(cast, part) for part in parts.split()):
        assert enemy.position == pytest.approx(walks[enemy], abs=0.6 * metre), enemy
    if site.name != "side":
        assert (len(cast.siege.members), cast.siege.phase) == (4, "fade")
        assert (cast.duellist.state, cast.loader.rounds("gun")) == ("wait", 6)
        assert cast.sniper.health < 9000


def test_a_recording_shows_all_that_it_showed_in_the_release(site):
    name = f"fight-{site.name}.rec"
    now = showing.of_recording(debug.Recording(RELEASE.folder / name))
    then = RELEASE.shown(name)["things"]
    assert now.keys() == then.keys()
    assert list(differences(then, now)) == []
    assert any(event["kind"] == "Note" for event in now["Events"])


def test_a_recording_draws_the_new_layers(site):
    recording = debug.Recording(RELEASE.folder / f"fight-{site.name}.rec")
    times = [recording.start + later for later in (0.1, 1.2)]

    def drawn(*layers):
        return [recording.picture(time, size=400, layers=layers).tobytes() for time in times]

    bare = drawn()
    assert [name for name in LAYERS[site.name].split() if drawn(name) == bare] == []


def test_a_recording_starts_from_the_saved_world_and_replays(site):
    path = RELEASE.folder / f"fight-{site.name}.rec"
    assert_as_saved(debug.replay(path, brains=BRAINS, until=0, force=True).world, site)
    # Another version may steer otherwise, and then says where. But it must take every input.
    result = debug.replay(path, brains=BRAINS, force=True)
    assert "now fails" not in result.note
    assert result.ticks == RECORDED_SECONDS * 60 if result.matched else result.ticks >= 1


def test_a_profile_keeps_the_value_of_every_key():
    file = RELEASE.folder / "ogre.toml"
    then, now = (tomllib.loads(it) for it in (file.read_text("utf-8"), _rewritten(file)))
    assert len(then["attacks"]) == 5
    assert list(differences(then, now)) == []


def _rewritten(file):
    return lurker.Profile.load(file).to_toml()


def test_a_scenario_opens_whole_and_is_played():
    scenario = playtest.Scenario.load(RELEASE.folder / "ambush.toml")
    world = scenario.world()
    (ogre,), (door,), (pool,), (director,) = (
        world.enemies,
        world.doors,
        world.pools,
        world.directors,
    )
    assert (ogre.profile.attacks["slam"].damage, ogre.profile.escort.leash) == ((33, 33), 7)
    assert (pool.profile.attacks["bite"].reach, pool.profile.escort.distance) == (0.5, 2)
    assert (tuple(door.opened_by), door.open_time) == (("ogre",), 2)
    world.add_target(scenario.start)
    walker = world.spawn(lurker.Profile(), (2, 0.5))
    walker.go_to((2, 4.5))
    jumps = [each for each in world.run(3) if isinstance(each, lurker.LinkStarted)]
    assert [each.height for each in jumps if each.enemy is walker] == [pytest.approx(1.5)]
    assert (len(director.members), director.phase) == (2, "fade")
    assert playtest.play(scenario, "rush", seed=1).outcome == "escaped"
