"""Scenarios for the playtest's tests, and bots that other processes can import."""

import os
import time
from pathlib import Path

import pytest

from lurker.apps._cli import main
from lurker.playtest import Scenario

# A sentry looks west along the short way. The long way, round the south, is out of its sight.
YARD = '''
[level]
rows = """
......................
@....................X
......................
.###################..
......................
"""
'''
SENTRY = """
[[enemies]]
name = "sentry"
at = [17, 1.5]
facing = [-1, 0]
"""
# Even a blind sentry would feel a bot that it met, so this one is deaf and out of the way.
SENTRY_ASIDE = SENTRY.replace("[17, 1.5]", "[17, 0.5]") + "hearing.sensitivity = 0\n"
PATROL = """
[player]
health = 20
[[enemies]]
route = [[8, 1.5], [20.5, 1.5], [20.5, 4.5], [8, 4.5]]
patrol.mode = "back_and_forth"
"""


def written(folder, text, name="level.toml"):
    """The path of a new file."""
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def loaded(folder, text, **options):
    """The scenario that a text describes."""
    return Scenario.load(written(folder, text), **options)


def command(capsys, *arguments):
    """The status, the output and the errors of ``lurker``, run in this process."""
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code, *capsys.readouterr()


def dawdler(player):
    """Rushes, after long enough for a test to interfere. It leaves a note of each run."""
    if not player.time:
        if folder := os.environ.get("LURKER_TEST_NOTES"):
            with Path(folder, str(os.getpid())).open("a") as notes:
                notes.write(".")
        time.sleep(0.05)
    player.go_to(player.goal, gait="run")
