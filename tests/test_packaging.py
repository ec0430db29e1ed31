"""Lurker as others install it: from a wheel or from a Git URL, outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, python

UV = shutil.which("uv")


def install(source, folder):
    """Only the project goes into the folder; its dependencies are those of this Python."""
    if UV is None:
        if os.environ.get("LURKER_REQUIRE_ALL"):
            pytest.fail("uv is missing")
        pytest.skip("needs uv, to build and install the project")
    command = [UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", folder]
    subprocess.run([*command, source], check=True, capture_output=True)
    env = {"PYTHONPATH": str(folder)}
    where = python("-c", "import lurker; print(lurker.__file__)", env=env, cwd=folder.parent)
    assert where.stdout.startswith(str(folder))
    return lambda *arguments: python("-m", "lurker", *arguments, env=env, cwd=folder.parent)


def test_a_wheel_runs_the_demo_and_the_game(tmp_path):
    if UV:
        subprocess.run(
            [UV, "build", "--wheel", "-o", tmp_path, ROOT], check=True, capture_output=True
        )
    run = install(next(tmp_path.glob("*.whl"), None), tmp_path / "site")
    assert (tmp_path / "site" / "lurker" / "py.typed").exists()
    demo = run("demo", "--headless", "--seconds", 30)
    assert demo.returncode == 0, demo.stderr
    assert "guard" in demo.stdout
    game = run("play", "--headless", "--bot", "reckless", "--seed", 1)
    assert game.stdout.splitlines()[-1].startswith(("won", "died", "timeout")), game.stderr


def test_a_git_url_runs_the_demo(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs Git, and a clone to install from")
    demo = install(f"git+{ROOT.as_uri()}", tmp_path / "site")("demo", "--headless", "--seconds", 30)
    assert demo.returncode == 0, demo.stderr
    assert "guard" in demo.stdout


def test_importing_lurker_or_asking_for_help_loads_no_engine_and_no_compiler():
    code = (
        "import sys, lurker; from lurker.apps._cli import build; build();"
        "assert 'numba' not in sys.modules; lurker.World;"
        "assert not {'pygame', 'arcade', 'panda3d', 'ursina', 'distributed'} & set(sys.modules)"
    )
    result = python("-c", code)
    assert result.returncode == 0, result.stderr
