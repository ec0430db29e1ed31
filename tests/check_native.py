"""Check the native library of a freshly built wheel, with Numba blocked.

python tests/check_native.py           the pinned scenes must go bit for bit as they do on Numba
python tests/check_native.py tests     and then these tests must pass (any arguments of pytest's)
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import ROOT, python

PLAY = """
import sys
from pinned.scenes import SCENES, play
for name in SCENES:
    trace = play(name)
    for second, both in enumerate(zip(trace.fingerprints, trace.seconds, strict=True), 1):
        print(f"{name} at {second} s:", *both)
assert ("numba" in sys.modules) == (sys.argv[1] == "numba")
"""


def install_wheel(folder):
    """Returns the environment in which Lurker is that wheel, and Numba cannot be imported."""
    build = [sys.executable, ROOT / "tools" / "build_wheels.py", "this", "--out", folder]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    for name in ("numba", "llvmlite"):
        (folder / "site" / f"{name}.py").write_text(f"raise ImportError('{name} is blocked')")
    return {"PYTHONPATH": str(folder / "site"), "LURKER_NATIVE": "1"}


def scenes(way, env):
    played = python("-c", PLAY, way, env=env, cwd=ROOT / "tests", timeout=None)
    if played.returncode:
        sys.exit(f"The scenes failed on {way}:\n{played.stderr}")
    return played.stdout.splitlines()


def compare(native):
    numba = {"PYTHONPATH": str(ROOT / "src"), "LURKER_NATIVE": "0"}
    with ThreadPoolExecutor() as threads:
        compiled, linked = threads.map(scenes, ["numba", "the library"], [numba, native])
    for one, other in zip(compiled, linked, strict=True):
        if one != other:
            sys.exit(f"The two ways differ.\n  Numba:   {one}\n  library: {other}")
    assert compiled
    print(f"All {len(compiled)} fingerprints are the same on Numba and on the library.", flush=True)


def needs_numba(file):
    """Whether a file of tests compiles kernels of its own, or installs Lurker from source."""
    return file.name == "test_packaging.py" or "@kernel\n" in file.read_text("utf-8")


def main(arguments):
    with tempfile.TemporaryDirectory() as folder:
        native = install_wheel(Path(folder))
        compare(native)
        if not arguments:
            return 0
        skipped = [
            f"--ignore={file}" for file in filter(needs_numba, ROOT.glob("tests/**/test_*.py"))
        ]
        command = [sys.executable, "-m", "pytest", *skipped, *arguments]
        return subprocess.run(command, env=os.environ | native).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
