"""Engines that open a window, or change Panda3D's axes, are tested in a process of their own."""

from pathlib import Path

import pytest
from support import python


@pytest.mark.parametrize("engine", ["arcade", "panda3d", "ursina"])
def test_in_a_window(engine, opengl):
    checks = Path(__file__).with_name(f"in_{engine}.py")
    result = python("-m", "pytest", "-q", "-p", "no:cacheprovider", checks, env=opengl)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("engine", ["arcade", "panda3d", "ursina"])
def test_without_an_engine_the_message_gives_the_command(engine):
    result = python(
        "-c", f"import sys; sys.modules['{engine}'] = None; import lurker.engines.{engine}"
    )
    assert "MissingExtraError" in result.stderr
    assert f"pip install {engine}" in result.stderr
