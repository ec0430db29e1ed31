"""Saves and recordings of every release open whole, whatever has changed since.

Nothing here depends on how bodies steer or on the exact mesh. The pinned scenes hold that.
"""

import copy
import json

import msgspec
import night
import numpy as np
import pytest
from kept import showing
from kept.busy_game import RECORDED_SECONDS, SITES
from kept.showing import Release, differences
from pinned.brains import BRAINS
from pinned.sites import TICK

import lurker
from lurker import debug
from tripod_attack._rules.saving import load_game

# A brain that is not recognised starts afresh with a warning, and that is not opening whole.
pytestmark = pytest.mark.filterwarnings("error::lurker.LurkerWarning")


@pytest.fixture(params=["0.1.0", "0.2.0"])
def release(request):
    return Release(request.param)


@pytest.fixture(params=SITES)
def site(request, release):
    """A site, with its files in that release and what the release showed of them."""
    site = copy.copy(SITES[request.param])
    site.save, site.recording = (release.folder / f"{site.name}.{it}" for it in ("lurker", "rec"))
    site.saved, site.recorded = release.shown(site.save.name), release.shown(site.recording.name)
    return site


def load(site):
    return lurker.World.load(site.save, brains=BRAINS)


def cast_of(world, site):
    return vars(showing.cast_of(world, site.saved["cast"]))


def assert_whole(world, then):
    now = showing.of_world(world)
    assert now.keys() == then.keys()
    # Another bake may put a body's feet a little elsewhere.
    off_mesh = 0.1 * world.level.units_per_metre
    assert list(differences(then, now, {"position": off_mesh, "eye": off_mesh})) == []


def assert_as_saved(world, site):
    then = site.saved
    slack = {"light": 0.02, "chances": 0.1}
    assert list(differences(then["places"], showing.of_places(world, site), slack)) == []
    assert_whole(world, then["things"])


def test_a_save_shows_all_that_it_showed_in_the_release(site):
    assert_as_saved(load(site), site)


def test_it_still_does_when_saved_again_in_the_present_format(site, tmp_path):
    load(site).save(tmp_path / "again.lurker")
    assert_as_saved(lurker.World.load(tmp_path / "again.lurker", brains=BRAINS), site)


def test_a_save_has_every_feature_in_the_middle_of_its_work(site):
    world = load(site)
    cast = cast_of(world, site)
    assert (cast["swinger"].attacking, cast["archer"].attacking) == (True, True)
    assert cast["climber"].link is cast["ladder"]
    assert (cast["walker"].move_status, cast["spinner"].stunned) == ("moving", True)
    assert 0 < cast["lookout"].awareness(cast["decoy"]) < 1
    assert cast["lookout"].searchlight.on
    assert set(cast["pack"][0].belief.searchers) == set(cast["pack"])
    assert (len(cast["pool"].members), cast["pool"].waiting) == (2, 2)
    assert (cast["victim"].alive, cast["victim"].in_play) == (False, True)
    assert cast["finder"].memory.source == "body"
    assert cast["zombie"].target is cast["ally"]
    assert cast["captain"].profile.custom["bounty"] == 50
    assert len(world.hiding_places) == 1


def test_a_blackboard_keeps_its_types(site):
    cast = cast_of(load(site), site)
    notes = cast["captain"].blackboard
    assert (notes["plain"], notes["point"]) == ([1, 2.5, "naïve <b>", None, True], (1.0, 2.0))
    assert notes["keyed"] == {1: "one", (2, 3): "pair", "$tuple": "no tag"}
    assert (notes["grid"].dtype, notes["grid"].tolist()) == (np.int32, [[0, 1, 2], [3, 4, 5]])
    assert notes["handles"][:2] == [cast["hero"], cast["lamp"]]
    assert [each.in_play for each in notes["gone"]] == [False, False]
    assert (type(notes["event"]), notes["event"].attacker) == (lurker.Hit, notes["gone"][0])
    assert (type(notes["memory"]), notes["memory"].target) == (lurker.Memory, cast["hero"])


def test_what_was_under_way_ends_when_it_did_in_the_release(site):
    world, then = load(site), site.saved
    cast, events = cast_of(world, site), showing.sequel(world, 8)
    on_time = [
        ("Hit", "follower"),  # these three were waiting for the next step
        ("Heard", "spinner"),
        ("StateChanged", "sleeper"),
        ("Attacked", "swinger"),
        ("Attacked", "archer"),
        ("LinkFinished", "climber"),
        ("Despawned", "victim"),
        ("StateChanged", "sentry"),
    ]
    for kind, part in on_time:
        who = then["cast"][part]
        times = [
            each["time"]
            for each in events
            if each["event"] == kind and who == (each.get("enemy") or each["victim"])
        ]
        expected = then["first_times"][f"{kind} {who}"]
        assert times[:1] == [pytest.approx(expected, abs=2 * TICK)], (kind, part)
    began, _ = cast["sentry"].blackboard["vigil"]
    assert began < 0.1


def test_a_save_plays_on_sensibly(site):
    world = load(site)
    cast, metre = cast_of(world, site), site.scale
    health, facing = cast["hero"].health, cast["spinner"].facing
    searchers = np.array([each.position for each in cast["pack"]])
    for _ in range(round(16 / TICK)):
        before = dict(zip(world.enemies, world.positions.copy(), strict=True))
        world.step(TICK)
        for enemy, now in zip(world.enemies, world.positions, strict=True):
            assert np.linalg.norm(now - before.get(enemy, now)) < 0.5 * metre, enemy
    assert cast["hero"].health < health - 50
    assert cast["walker"].position == pytest.approx(site.at(54, 11.5), abs=1.5 * metre)
    assert cast["climber"].position == pytest.approx(site.at(55, 22.5, 3), abs=0.5 * metre)
    assert cast["follower"].position == pytest.approx(cast["walker"].position, abs=3 * metre)
    assert (cast["spinner"].stunned, cast["spinner"].facing != facing) == (False, True)
    assert cast["lookout"].alertness(cast["decoy"]) == "alert"
    moved = np.linalg.norm([each.position for each in cast["pack"]] - searchers, axis=1)
    assert moved.max() > 2 * metre
    assert cast["pool"].waiting + len(cast["pool"].members) == 4
    known = [int(name.split()[1]) for name in site.saved["cast"].values() if type(name) is str]
    assert world.spawn("guard", site.at(2, 2)).id > max(known)


def test_a_recording_shows_all_that_it_showed_in_the_release(site):
    now = showing.of_recording(debug.Recording(site.recording))
    then = site.recorded["things"]
    assert now.keys() == then.keys()
    assert list(differences(then, now)) == []


def test_a_recording_draws_every_layer(site):
    recording = debug.Recording(site.recording)
    storey = None if site.name == "2d" else 0

    def drawn(*layers):
        return recording.picture(recording.start + 2.5, size=400, layers=layers, storey=storey)

    bare = drawn().tobytes()
    assert [name for name in showing.LAYERS.split() if drawn(name).tobytes() == bare] == []


def test_a_recording_starts_from_the_saved_world_and_replays(site):
    path = site.recording
    assert_as_saved(debug.replay(path, brains=BRAINS, until=0, force=True).world, site)
    # Another version may steer otherwise, and then says where. But it must take every input.
    result = debug.replay(path, brains=BRAINS, force=True)
    assert "now fails" not in result.note
    assert result.ticks == RECORDED_SECONDS * 60 if result.matched else result.ticks >= 1


def test_a_saved_game_of_tripod_attack_opens_whole_and_plays_on(release):
    game, then = load_game(release.folder / "tripod-attack.zip"), release.shown("tripod-attack.zip")
    assert list(differences(then["state"], json.loads(msgspec.json.encode(game.state)))) == []
    assert_whole(game.world, then["things"])
    assert (game.player.torch, len(game.state.read), len(game.state.missiles)) == (True, 1, 1)
    assert game.martians.chasers
    health = game.health
    assert "BLAST" in night.causes(night.play(game, 6))
    night.play(game, 30, until=lambda: game.health < health)
    assert game.health < health
