"""Notes, gas, cells, saving, and the ends of the game."""

import math
import random
import zipfile

import pytest
from kept.showing import Release
from night import STEP, causes, look_at, play, press, put, quiet_game

import lurker
from tripod_attack._bots import BOTS
from tripod_attack._rules.game import RELOAD, Game
from tripod_attack._rules.missiles import Missile
from tripod_attack._rules.saving import load_game, save_game
from tripod_attack._settings import Settings
from tripod_attack._village import plan
from tripod_attack._village.village import village


def places(game):
    return {thing.place for thing in game.leads}


def harmless(game):
    game.martians.mother.brain_enabled = False
    game.world.pools[0].enabled = False
    game.target.health = 1e9
    return game


def test_the_notes_lead_to_the_mask_and_all_three_cells():
    game = harmless(quiet_game())
    bot, told = BOTS["reckless"](game), []
    assert places(game) == {"roadside"}
    while game.player.cells < 3 and game.world.time < 200:
        cues = game.step(0.05, bot.run_errand(0.05)._replace(sprint=True))
        told += [cue.text for cue in cues if cue.cause.name in ("READ", "TAKE")]
    assert told[:3] == ["roadside", "surgery", "mask"]
    assert told.count("cell") == 3
    assert not game.leads


def test_nothing_is_taken_through_a_wall():
    game = quiet_game()
    table = village().places["surgery"]
    put(game, *plan.SURGERY.spot(-3, -4.55))
    assert math.dist(game.player.eye, table) < 2.2
    press(game, crouch=True)
    play(game, 0.5, crouch=True)
    look_at(game, table)
    assert game.within_reach is None


def test_only_what_is_in_view_can_be_used():
    game = quiet_game()
    put(game, -4.6, -110.5)
    note = game.leads[0].at
    for turn, lift, prompt in (
        (0, 0, "Read"),
        (25, -15, "Read"),
        (70, 0, ""),
        (180, 0, ""),
        (0, 40, ""),
    ):
        look_at(game, note)
        game.player.heading += turn
        game.player.pitch += lift
        assert game.prompt == prompt
        assert ("READ" in causes(press(game, use=True))) == bool(prompt)


def test_every_flame_lights_up_someone_beside_it():
    game = quiet_game()
    for x, y, z in (flame.at for flame in village().flames):
        around = [
            (x + dx, y + dy, z + 0.6) for dx, dy in ((1.2, 0), (-1.2, 0), (0, 1.2), (0, -1.2))
        ]
        assert game.world.light_levels(around).max() > 0.45, (x, y, z)
    put(game, *plan.INN.spot(-5.3, 0))
    assert game.world.light_at(game.target) > 0.8


@pytest.mark.parametrize(
    ("spot", "advice"),
    [((3, -72), "bracken"), (plan.SURGERY.spot(-3, 0), "curtain"), (plan.CHURCH[:2], "the other")],
)
def test_the_advice_on_dying_suits_the_place(spot, advice):
    game = quiet_game()
    put(game, *spot)
    game.state.hurt_by = "chaser"
    assert advice in game.epitaph
    assert ("bracken" in game.epitaph) == (advice == "bracken")


@pytest.mark.parametrize("mask", [False, True])
def test_the_gas_kills_unless_masked(mask):
    game = quiet_game()
    game.player.mask = mask
    put(game, plan.HOLLOW.x - 2, plan.HOLLOW.y)
    play(game, 10)
    assert (game.health, game.state.outcome) == ((100, None) if mask else (0, "died"))
    assert game.state.hurt_by == ("" if mask else "gas")


def test_health_comes_back_slowly_after_a_pause():
    game = quiet_game()
    game.target.damage(60)
    play(game, 5)
    assert game.health == 40
    play(game, 11)
    assert game.health == pytest.approx(55, abs=0.5)


def test_three_cells_aimed_straight_at_her_bring_her_down():
    game = harmless(quiet_game(scouts=1))
    game.player.cells = 3
    for wounds, distance in enumerate((27, 20, 10), 1):
        put(game, 2, -30 - distance)
        look_at(game, game.martians.hood)
        assert game.state.outcome is None
        press(game, throw="cell")
        cues = play(game, RELOAD["cell"])
        assert game.state.invasion.wounds == wounds
    assert game.state.outcome == "won"
    assert "CRASH" in causes(cues)
    assert not any(enemy.alive for enemy in game.world.enemies)


def test_a_cell_cannot_be_thrown_without_one_or_while_the_next_warms():
    game = quiet_game()
    assert causes(press(game, throw="cell")) == ["SAY"]
    game.player.cells = 2
    assert causes(press(game, throw="cell")) == ["THROW"]
    assert causes(press(game, throw="cell")) == ["SAY"]
    assert game.player.cells == 1


def test_a_missed_cell_can_always_be_fetched():
    """Onto roofs, into the belfry, over the boundary, into hedges, fires and haystacks."""
    game, dice = harmless(quiet_game()), random.Random(3)
    game.player.mask, ground = True, village().ground
    targets = [(plot.x, plot.y) for plot in plan.PLOTS] + [prop[1:3] for prop in plan.PROPS[::3]]
    targets += [(99.5, 0), (130, 150), (-20, -124.5), *plan.OPEN_FIRES[:2]]
    targets += [tuple(hedge[1, :2]) for hedge in village().hedges[::12]]
    game.state.things.clear()
    for x, y in targets:
        above = ground.under(float(x) + dice.uniform(-1, 1), float(y) + dice.uniform(-1, 1), 34)
        if math.dist(above[:2], game.martians.hood[:2]) < 10:
            continue
        game.state.missiles.append(Missile("cell", above, above, (0.0, 0.0, -10.0)))
        put(game, *plan.START)
        play(game, 10, lambda: not game.state.missiles, step=0.1)
        (cell,) = game.leads
        assert game.objective == "Pick up the cell that you threw"
        bot = BOTS["reckless"](game)
        way = game.world.level.navmesh().path(game.player.at, cell.at).on_ground()
        near = [point for point in way if math.dist(point, cell.at) > 4]
        put(game, *map(float, near[-1] if near else way[0]))
        deadline = game.world.time + 40
        while game.state.things and game.world.time < deadline:
            game.step(0.05, bot.run_errand(0.05)._replace(sprint=True))
        assert not game.state.things, (x, y, cell)


def test_a_saved_game_goes_on_exactly_as_it_would_have(tmp_path):
    game = Game.new("hard", 4)
    game.player.cells, game.target.health = 2, 1000
    put(game, 2, -52)
    press(game, torch=True)
    play(game, 20, lambda: game.martians.chasers)
    play(game, 1.5)
    press(game, throw="cell", pitch=50)
    assert game.martians.chasers
    assert game.state.missiles
    save_game(game, tmp_path / "new" / "save.zip")
    copy = load_game(tmp_path / "new" / "save.zip")
    played = [play(each, 6, forward=-1, right=0.3) for each in (game, copy)]
    assert "BLAST" in causes(played[0])
    assert played[0] == played[1]
    assert game.state == copy.state
    assert game.world.fingerprint() == copy.world.fingerprint()


def test_a_saved_game_of_version_1_gains_all_that_a_new_game_has(tmp_path):
    game, new = load_game(Release("0.1.0").folder / "tripod-attack.zip"), Game.new("hard")
    play(game, 2)
    save_game(game, tmp_path / "again.zip")
    for each in (game, copy := load_game(tmp_path / "again.zip")):
        play(each, 3)
        for part in ("doors", "areas", "lights", "hiding_places", "directors"):
            assert len(getattr(each.world, part)) == len(getattr(new.world, part)), part
        profiles = {body.profile for body in (*new.world.enemies, *new.world.pools)}
        assert {body.profile for body in (*each.world.enemies, *each.world.pools)} == profiles
        heights = [
            z - village().ground.height(x, y)
            for x, y, z in (scout.position for scout in each.martians.scouts)
        ]
        assert min(heights) > 1.4
    assert game.world.fingerprint() == copy.world.fingerprint()


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "state", "world", "newer"])
def test_a_damaged_save_is_refused_clearly(tmp_path, damage):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    save_game(Game.new(), good)
    if damage in ("empty", "cut"):
        bad.write_bytes(good.read_bytes()[: 5000 * (damage == "cut")])
    elif damage != "missing":
        with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as copy:
            for name in source.namelist():
                spoilt = damage == ("world" if "world" in name else "state")
                renamed = name.replace("-2", "-3") if damage == "newer" else name
                copy.writestr(renamed, b'{"player": 3}' if spoilt else source.read(name))
    with pytest.raises(lurker.BadFileError, match=r"bad\.zip.*Start a new one"):
        load_game(bad)


def test_a_save_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(lurker.BadFileError, match="cannot be written"):
        save_game(Game.new(), tmp_path / "file" / "save.zip")


@pytest.mark.parametrize("stored", ["", "[]", '{"volume": 900}', '{"quality": "ultra"}'])
def test_damaged_settings_give_the_defaults(tmp_path, monkeypatch, stored):
    monkeypatch.setenv("TRIPOD_ATTACK_HOME", str(tmp_path))
    Settings(volume=3).store()
    assert Settings.load() == Settings(volume=3)
    (tmp_path / "settings.json").write_text(stored)
    assert Settings.load() == Settings()


def test_her_feet_stay_planted_and_keep_up():
    game = Game.new()
    game.target.alive = False
    stride, footfalls = game.state.invasion.stride, 0
    for _ in range(round(100 / STEP / 3)):
        before = stride.feet
        footfalls += causes(play(game, 3 * STEP, step=3 * STEP)).count("FOOTFALL")
        still = [new for old, new in zip(before, stride.feet, strict=True) if old == new]
        assert len(still) >= 2
        assert all(foot[2] == village().ground.height(*foot[:2]) for foot in still)
        assert all(math.dist(foot[:2], game.martians.hood[:2]) < 18 for foot in stride.feet)
    assert footfalls > 50
