import os

import pytest
from hypothesis import HealthCheck, settings
from screens import opengl_screen
from support import DATA, python

# Some tests have kernels of their own. check_native.py runs the others on the native library.
os.environ.setdefault("LURKER_NATIVE", "0")
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Fill the kernel cache before the workers start, or each would compile the same kernels."""
    config.get_terminal_writer().line("compiling any kernels that are not cached")
    done = python("-c", "import lurker._jit as jit; jit.prepare(*jit.all_kernels())", timeout=None)
    if done.returncode:
        raise pytest.UsageError(f"The kernels do not compile:\n{done.stderr}")


@pytest.fixture(scope="session")
def data():
    """The folder of real levels. They belong to other people, so the repository has no copy."""
    if not DATA.is_dir():
        if os.environ.get("LURKER_REQUIRE_ALL"):
            pytest.fail(f"{DATA} is missing")
        pytest.skip("the real levels (../shared/data, or LURKER_DATA) are not here")
    return DATA


@pytest.fixture(scope="session")
def opengl():
    """Environment variables for a process that opens an OpenGL window."""
    with opengl_screen() as env:
        yield env
