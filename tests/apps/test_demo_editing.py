"""The demo takes up edits to its scenario and its level."""

import os

import pytest

import lurker
from lurker.apps._demo._editing import Editing, edited_game
from lurker.apps._demo._game import Game, Setting
from lurker.apps._demo._scenes import MIXED
from lurker.playtest import Scenario

ROWS = "############\n#..........#\n#..........#\n#..........#\n############\n"
SCENARIO = """\
level = "rooms.txt"
player = {start = [1.5, 1.5], goal = [10.5, 1.5]}

[[enemies]]
profile = "guard"
at = [9, 3]
sight.range = 2
"""


def test_profiles_change_in_place_levels_restart_and_mistakes_change_nothing(tmp_path):
    def load():
        scenario = Scenario.load(tmp_path / "game.toml")
        return Setting(scenario.level, MIXED, 0, None, scenario)

    def save(name, text, time):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (time, time))

    save("rooms.txt", ROWS, 1)
    save("game.toml", SCENARIO, 1)
    editing = Editing(load, edited_game)
    game = Game(editing.setting)
    game.player.warp((2.5, 3.5))
    save("game.toml", SCENARIO.replace("range = 2", "range = 3"), 2)
    assert (editing.poll(game, 1), game.world.enemies[0].sight_range) == (game, 3)
    save("game.toml", SCENARIO.replace("range = 2", "rang = 4"), 3)
    with pytest.warns(lurker.LurkerWarning, match=r"game\.toml, line 7") as caught:
        assert [editing.poll(game, 1) for _ in range(3)] == [game] * 3
    assert (len(caught), editing.take_news(game).taken) == (1, False)
    save("game.toml", SCENARIO, 4)
    assert editing.poll(game, 1) is game
    save("rooms.txt", ROWS.replace("#..........#", "#....#.....#", 1), 5)
    fresh = editing.poll(game, 1)
    assert [it.world.line_of_sight((2, 1.5), (9, 1.5)) for it in (game, fresh)] == [True, False]
    assert fresh.player.position == game.player.position
    save("rooms.txt", ROWS.replace("#..........#\n##", "#.#........#\n##"), 6)
    x, y = editing.poll(fresh, 1).player.position  # The new wall is where it stood.
    assert 0.5 < max(abs(x - 2.5), abs(y - 3.5)) < 1
