"""Installs that differ from ours: classic pygame, other versions, and a frozen command."""

import multiprocessing
import re
import sys
import tomllib

import pytest
from support import ROOT, python

from lurker.apps._cli import main

CLASSIC = "import pygame, runpy; del pygame.IS_CE, pygame.Font, pygame.FRect; "


@pytest.mark.parametrize(
    "run",
    [
        "from lurker.apps._cli import main; main(['demo', '--seconds', '1'])",
        f"runpy.run_path({str(ROOT / 'examples' / 'pygame_heist.py')!r})",
    ],
    ids=["demo", "example"],
)
def test_with_classic_pygame_the_message_says_what_to_install(run):
    pytest.importorskip("pygame")
    result = python("-c", CLASSIC + run, env={"SDL_VIDEODRIVER": "no such driver"})
    assert result.returncode == 1
    assert "pip install pygame-ce" in result.stderr
    assert "Traceback" not in result.stderr


def test_every_dependency_is_bounded_on_both_sides():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    needs = [need for group in groups for need in group]
    assert [need for need in needs if not re.match(r"[\w-]+>=[\d.]+,<[\d.]+", need)] == []


def test_a_frozen_command_becomes_a_worker_before_it_reads_its_arguments(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(multiprocessing, "freeze_support", lambda: sys.exit("worked"))
    with pytest.raises(SystemExit, match="worked"):
        main(["--multiprocessing-fork"])
