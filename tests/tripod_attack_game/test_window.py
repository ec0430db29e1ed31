"""The screens and the sounds."""

import importlib.util
import io
import json
import os
import wave
from pathlib import Path

import numpy as np
import pytest
from screens import unavailable
from support import ROOT, python

from tripod_attack._rules.cues import Cause
from tripod_attack._sound.recipes import RECIPES
from tripod_attack._sound.synth import wav


def test_every_screen_from_the_title_to_both_endings(tmp_path):
    if importlib.util.find_spec("panda3d") is None:
        unavailable("Panda3D is not installed")
    path = os.pathsep.join([str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")])
    env = {"TRIPOD_ATTACK_HOME": str(tmp_path), "PYTHONPATH": path}
    done = python(Path(__file__).with_name("drive_offscreen.py"), env=env)
    if "could not open a window" in done.stderr:
        unavailable("there is no OpenGL here")
    assert done.returncode == 0, done.stderr
    assert "(error)" not in done.stderr
    seen = json.loads(done.stdout)
    assert seen.pop("continued")
    assert not seen.pop("running")
    middle, corner = seen.pop("pain")
    assert middle < 3 < 60 < corner, "the red wash must show, and keep off the arcs"
    assert seen.pop("lowest line") > -0.8, "a note runs off its page"
    assert {name: each["screen"] for name, each in seen.items()} == {
        "title": "TITLE",
        "note": "READING",
        "medium": "PAUSED",
        **dict.fromkeys(("village", "debug", "interior", "torch"), "PLAYING"),
        **dict.fromkeys(("died", "won"), "ENDING"),
    }
    assert "Continue" not in seen["title"]["choices"]
    assert seen["won"]["choices"][0] == "New game"
    assert [name for name, each in seen.items() if each["drawn"]] == ["debug"]
    assert all(each["contrast"] > 12 for each in seen.values()), seen
    assert min(seen[name]["light"] for name in ("village", "interior")) > 30, "too dark to read"
    assert seen["torch"]["light"] > seen["interior"]["light"] * 1.15


def test_every_happening_has_a_sound():
    assert {cause.name.lower() for cause in Cause} - set(RECIPES) == {"say"}


@pytest.mark.parametrize("name", ["horn", "footfall", "heartbeat", "alarm", "hum", "wind"])
def test_sounds_are_pitched_as_they_should_be_and_end_without_a_click(name):
    with wave.open(io.BytesIO(wav(RECIPES[name]()))) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(-1), "<i2") / 32768
    loudest = np.fft.rfftfreq(len(samples), 1 / rate)[abs(np.fft.rfft(samples)).argmax()]
    assert loudest > 900 if name == "alarm" else 25 < loudest < 450
    assert abs(samples[0] - samples[-1]) < 0.1
    assert samples.std() > 0.05
