"""``lurker demo`` in a side view."""

import re

import pytest

from lurker.apps._cli import main


def printed(capsys, *arguments):
    with pytest.raises(SystemExit):
        main(list(map(str, arguments)))
    return "".join(capsys.readouterr())


def test_the_bot_is_chased_over_the_rooftops(capsys):
    out = printed(capsys, "demo", "--headless", "--scene", "platformer", "--seconds", 30)
    assert "2 jumper" in out
    assert re.search(r"After 30 s: sightings [1-9]\d*, landings [1-9].*escaped [1-9]", out)


def test_any_platformers_map_can_be_played(capsys, data):
    file = data / "platformers" / "pirate" / "levels" / "1.tmx"
    out = printed(capsys, "demo", "--headless", file, "--side-view", "--seconds", 20)
    assert re.search(r"After 20 s: sightings [1-9]\d*, landings [1-9]", out)
    assert "do not work in a side view" in printed(capsys, "audit", file, "--side-view")
    assert "--side-view" in printed(capsys, "info", file)
    assert "10 tiles as one-way" in printed(capsys, "info", file.with_stem("0"), "--side-view")
