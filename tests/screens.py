"""A screen for tests that need OpenGL."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest

_PROBE = """
from panda3d.core import load_prc_file_data
from direct.showbase.ShowBase import ShowBase
load_prc_file_data("", "audio-library-name null\\nwin-size 64 64")
assert ShowBase().win.gsg.driver_shader_version_major >= 3
"""


def unavailable(reason):
    """Skip, unless every test is required to run."""
    if os.environ.get("LURKER_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@contextlib.contextmanager
def opengl_screen():
    """The variables that lead a process to a screen with OpenGL: on Linux, a private Xvfb."""
    with contextlib.ExitStack() as stack:
        env = {}
        if sys.platform not in ("win32", "darwin"):
            if not shutil.which("Xvfb"):
                unavailable("Xvfb is not installed")
            command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"]
            server = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            )
            stack.callback(server.terminate)
            if not (number := server.stdout.readline().decode().strip()):
                unavailable("Xvfb did not start")
            env = {"DISPLAY": f":{number}"}
        probe = subprocess.run(
            [sys.executable, "-c", _PROBE], env=os.environ | env, capture_output=True, timeout=300
        )
        if probe.returncode:
            unavailable("there is no OpenGL 3.3: on Debian, install libgl1 and libgl1-mesa-dri")
        yield env
