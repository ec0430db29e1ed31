"""The native library: its bridge, when it is trusted, and how it reaches a game."""

import compileall
import copy
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import pytest
from installs import PACKAGE, Install
from support import ROOT, cli, python

from lurker._jit._systems import this_system

pytestmark = pytest.mark.skipif(
    not (find_spec("ziglang") and this_system()) and not os.environ.get("LURKER_REQUIRE_ALL"),
    reason="needs the ship extra, on a system that has a native library",
)

TOY = """
from __future__ import annotations
import math
from typing import NamedTuple
from lurker._jit import *
from lurker.toy.settings import FACTOR

class Row(Record):
    flag: bool
    x: float
    n: I16

class Inner(NamedTuple):
    grid: Table2[Row]
    cube: Floats3
    pair: tuple[int, int]

class Outer(NamedTuple):
    inner: Inner
    scale: F32

class Found(NamedTuple):
    near: bool
    where: tuple[float, float]
    small: I16

@inline
def scaled(x: float) -> float:
    return FACTOR * x

@kernel
def times(x: float) -> float:
    return quads.times((scaled(x), x, x, x), (1.0, 1.0, 1.0, 1.0))[0]

@kernel
def numbers(
    a: I8, b: I16, c: I32, d: U8, e: U64, f: F32, g: bool, h: int
) -> tuple[I8, I16, I32, U8, U64, F32, bool, int]:
    return a, b, c, d, e, f, not g, h

@kernel
def nested(outer: Outer, nothing: None) -> tuple[int, Found, tuple[bool, bool]]:
    grid, cube, (row, column) = outer.inner
    grid[row, column].x = cube[1, 2, 3] * outer.scale
    return grid.size, Found(True, (grid[row, column].x, 0.5), grid[0, 1].n), (row < 0, row > 0)

@kernel
def records(row: Row, rows: Table[Row]) -> Row:
    prefetch(rows, 0, 64)
    row.n += 1
    return rows[1]

@kernel
def same(rows: Table[Row]) -> tuple[Table[Row], int]:
    return rows, len(rows)

@kernel
def pick(values: Ints, index: int) -> None:
    if values[index] < 0:
        raise ValueError("negative")

@kernel
def mathematics(xs: Floats, out: Floats2) -> None:
    for i, x in enumerate(xs):
        out[i, 0], out[i, 1], out[i, 2] = math.sin(x), math.cos(x), math.exp(x)
        out[i, 3], out[i, 4], out[i, 5] = math.log(x), x**0.7, math.atan2(x, 0.3)
        out[i, 6], out[i, 7], out[i, 8] = math.hypot(x, 0.3), x % 0.3, 10.0**x
        out[i, 9], out[i, 10] = round(x), math.floor(x)
"""
GAME = """
import sys
from lurker.toy.sums import times
print(times(3.0), "numba" in sys.modules or "llvmlite" in sys.modules)
"""
NATIVE, COMPILED = "6.0 False\n", "6.0 True\n"
CALLS = """
import sys, hashlib, numpy as np, pytest
from lurker._jit import prepare, table, table2, unchecked
from lurker.toy.sums import *
prepare(same, numbers, nested, records, pick, mathematics)

given = -128, -32768, -2**31, 255, 2**64 - 1, 0.1, True, -2**63
assert numbers(*given) == (*given[:5], float(np.float32(0.1)), False, -2**63)
assert [*map(type, numbers(*given))] == [int] * 5 + [float, bool, int]
assert numbers(np.int8(-1), 2, 3.0, True, 0, np.float32(-1), np.False_, np.int32(-1)) == (
    -1, 2, 3, 1, 0, -1.0, True, -1)
assert times(x=2) == unchecked(times)(2.0) == 4.0

grid, cube = table2(Row, 2, 3), np.arange(24.0).reshape(2, 3, 4)
grid["n"][0, 1] = -7
outer = Outer(Inner(grid, cube, (1, 2)), np.float32(0.5))
size, found, flags = nested(outer, None)
assert (size, found, flags) == (6, (True, (11.5, 0.5), -7), (False, True))
assert type(found) is Found and grid["x"].tolist() == [[0, 0, 0], [0, 0, 11.5]]

rows = table(Row, 2)
rows["x"] = 1.5, 2.5
row = records(rows[0], rows)
assert same(rows)[0] is rows and row["x"] == 2.5 and rows["n"].tolist() == [1, 0]
equal = np.zeros(2, np.dtype([("flag", "?"), ("x", "f8"), ("n", "i2")], align=True))
assert records(equal[0], equal)["x"] == 0

values = np.array([1, -1, 2, 3], np.int32)
assert pick(values, 0) is None
pytest.raises(ValueError, pick, values, 1).match("negative")
pytest.raises(IndexError, pick, values, 4)
pytest.raises(IndexError, unchecked(pick), values[:0], 0)
frozen = values.copy()
frozen.flags.writeable = False
for wrong in (values.astype("i8"), values[::2], values.reshape(2, 2), frozen, None, "text"):
    pytest.raises(TypeError, pick, wrong, 0)
for wrong in ((values,), (values, 0, 0), (values, "0"), (values, None)):
    pytest.raises(TypeError, pick, *wrong)
pytest.raises(TypeError, records, np.zeros(1, "f8,f8,f8")[0], rows)
pytest.raises(TypeError, nested, Outer(Inner(grid, cube, (1, 2, 3)), 0.5), None)
pytest.raises(TypeError, nested, Outer(Inner(grid, cube[0], (1, 2)), 0.5), None)
pytest.raises(OverflowError, unchecked(pick), values, 2**63)

xs, out = np.linspace(0.001, 30, 20_000), np.zeros((20_000, 11))
mathematics(xs, out)
assert np.allclose(out[:, 0], np.sin(xs)) and np.allclose(out[:, 8], 10**xs)
print(hashlib.sha256(out).hexdigest(), "numba" in sys.modules)
"""
LEAKS = """
import sys, numpy as np
from lurker._jit import table, table2
from lurker.toy.sums import *
rows, big = table(Row, 2), 10**12
outer = Outer(Inner(table2(Row, 2, 3), np.zeros((2, 3, 4)), (1, 2)), 0.5)
def counts(calls):
    for _ in range(calls):
        nested(outer, None), records(rows[0], rows), same(rows)
        numbers(1, 2, 3, 4, big, 0.5, True, big)
    return [sys.getallocatedblocks() // 1000, *map(sys.getrefcount, (rows, outer, big, Found))]
before, after = counts(10), counts(20_000)
assert after[0] <= before[0] + 1 and after[1:] == before[1:], (before, after)
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("built"), TOY, GAME)
    (install.package / "toy" / "settings.py").write_text("FACTOR = 2.0\n")
    done = install.prebuild()
    assert "native library" in done.stdout, done.stderr
    return install


@pytest.fixture
def install(built, tmp_path):
    """A copy of that, moved elsewhere, with its author's cache."""
    moved = copy.copy(built)
    moved.folder = shutil.copytree(built.folder, tmp_path / "a player's games")
    moved.package = moved.folder / "site" / "lurker"
    return moved


def prebuilt(install, pattern):
    (file,) = (install.package / "_jit" / "prebuilt").glob(pattern)
    return file


def drop_the_source(install):
    compileall.compile_dir(install.package, legacy=True, quiet=1)
    for file in install.package.rglob("*.py"):
        file.unlink()


def test_every_type_crosses_the_bridge_as_it_does_with_numba(built):
    linked, compiled = (
        python("-c", CALLS, env=built.env("player") | {"LURKER_NATIVE": way}) for way in "10"
    )
    assert (linked.stderr, compiled.stderr) == ("", "")
    assert linked.stdout == compiled.stdout.replace("True", "False") != compiled.stdout


def test_calls_leak_nothing(built):
    done = python("-c", LEAKS, env=built.env("player") | {"LURKER_NATIVE": "1"})
    assert done.returncode == 0, done.stderr


def test_it_runs_where_numba_is_not_installed_and_writes_nothing(install):
    install.hide("numba", "llvmlite", "ziglang")
    before = install.files()
    play = install.play("newcomer")
    assert (play.stdout.split()[0], play.stderr) == ("6.0", "")
    assert install.files() == before
    assert not (install.folder / "newcomer").exists()


def test_it_is_dropped_once_any_source_changes_and_used_again_once_rebuilt(install):
    assert install.play().stdout == NATIVE
    install.edit("toy/settings.py", "2.0", "3.0")
    assert install.play().stdout == "9.0 True\n"
    assert "source has changed" in install.play(LURKER_NATIVE="1").stderr
    install.prebuild()
    assert install.play().stdout == "9.0 False\n"
    assert prebuilt(install, "lurker-kernels-*")


def edit_manifest(install, **changes):
    file = prebuilt(install, "native.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        (lambda each: prebuilt(each, "lurker-kernels-*").write_bytes(b"\x7fELF"), "is damaged"),
        (lambda each: prebuilt(each, "lurker-kernels-*").unlink(), "lurker-kernels-"),
        (lambda each: prebuilt(each, "native.json").write_text('{"file": '), "is damaged"),
        (lambda each: edit_manifest(each, system="plan9-mips"), "built for plan9-mips"),
        (lambda each: edit_manifest(each, build=1), "not the build"),
    ],
)
def test_a_library_that_is_wrong_is_passed_over_and_the_reason_is_known(install, harm, reason):
    harm(install)
    play = install.play()
    assert (play.stdout, play.stderr) == (COMPILED, "")
    install.hide("numba")
    assert re.search(f"LurkerError.*{reason}.*lurker prebuild", install.play().stderr)


def test_a_bridge_that_misreads_numpy_fails_its_self_check(install):
    install.edit("_jit/bridge.c", r"Size \*shape, \*strides;", "Size *strides, *shape;")
    done = install.prebuild()
    assert done.returncode == 1
    assert "misreads the arrays" in done.stderr
    assert install.play().stdout == COMPILED


def test_a_packaged_game_trusts_only_a_library_made_for_it(install, built):
    drop_the_source(install)
    assert install.play().stdout == COMPILED
    built.prebuild("--into", install.package / "_jit" / "prebuilt")
    assert install.play().stdout == NATIVE


def test_a_packaged_game_refuses_a_library_with_other_records(install, built):
    install.edit("toy/sums.py", "x: float\n    n: I16", "n: I16\n    x: float")
    drop_the_source(install)
    built.prebuild("--into", install.package / "_jit" / "prebuilt")
    code = "from lurker._jit import prepare; from lurker.toy.sums import *; prepare(records)"
    assert "does not hold" in python("-c", code, env=install.env("player")).stderr


def test_without_the_linker_a_good_library_is_copied_and_a_stale_one_loses_its_seal(install):
    install.hide("ziglang")
    shipped = install.folder / "shipped"
    assert "native library (" in install.prebuild("--into", shipped).stdout
    assert json.loads((shipped / "native.json").read_text())["sealed"]
    (install.package / "toy" / "new.py").touch()
    assert "ship extra" in install.prebuild("--into", shipped).stdout
    assert not json.loads((shipped / "native.json").read_text())["sealed"]


def test_a_kernel_that_needs_numba_at_run_time_is_refused_by_name(install):
    (install.package / "toy" / "loud.py").write_text(
        "import math\nfrom lurker._jit import kernel\n"
        "@kernel\ndef gamma(x: float) -> float:\n    return math.gamma(x)\n"
    )
    done = install.prebuild()
    assert done.returncode == 1
    assert re.search("lurker.toy.loud:gamma .* needs numba_gamma", done.stderr)


def test_lurker_has_no_kernel_that_allocates():
    sources = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    assert not re.findall(r"^@allocating$", sources, re.M)


def machine_of(library):
    """The format of a library and the number of its processor, from its header."""
    if library.startswith(b"\x7fELF"):
        return "ELF", struct.unpack_from("<H", library, 18)[0]
    if library.startswith(b"MZ"):
        (header,) = struct.unpack_from("<I", library, 60)
        return "PE", struct.unpack_from("<H", library, header + 4)[0]
    assert library.startswith(b"\xcf\xfa\xed\xfe")
    return "Mach-O", struct.unpack_from("<I", library, 4)[0]


def test_one_command_builds_a_wheel_for_each_system(install):
    pytest.importorskip("hatchling")
    project, env = install.folder, install.env("author")
    install.package.parent.rename(project / "src")
    shutil.copytree(ROOT / "tools", project / "tools")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, project)
    done = python(project / "tools" / "build_wheels.py", env=env)
    assert done.returncode == 0, done.stderr
    machines = {}
    for file in (project / "dist").iterdir():
        with zipfile.ZipFile(file) as wheel:
            library, manifest = sorted(name for name in wheel.namelist() if "/prebuilt/" in name)
            machines[tag := file.stem.rpartition("-")[2]] = machine_of(wheel.read(library))
            assert json.loads(wheel.read(manifest))["file"] == library.rpartition("/")[2]
            if tag == this_system().wheel:
                wheel.extractall(project / "site")
    assert machines == {
        "manylinux_2_17_x86_64": ("ELF", 62),
        "manylinux_2_17_aarch64": ("ELF", 183),
        "win_amd64": ("PE", 0x8664),
        "macosx_11_0_x86_64": ("Mach-O", 0x1000007),
        "macosx_11_0_arm64": ("Mach-O", 0x100000C),
    }
    assert install.play().stdout == NATIVE


def test_a_frozen_game_holds_the_library_and_no_compiler(install):
    pytest.importorskip("PyInstaller")
    (install.folder / "game.py").write_text(GAME)
    hooks = install.package / "_pyinstaller"
    command = ["-m", "PyInstaller", "--additional-hooks-dir", hooks, "game.py"]
    done = python(*command, env=install.env("author"), cwd=install.folder)
    assert done.returncode == 0, done.stderr
    game = install.folder / "dist" / "game"
    shutil.rmtree(install.package)
    program = game / ("game.exe" if sys.platform == "win32" else "game")
    assert subprocess.run([program], capture_output=True, text=True).stdout == NATIVE
    names = " ".join(file.name for file in game.rglob("*"))
    assert "backend_c." in names
    assert not re.findall(r"numba|llvm|\.kernel\b|_avif|_webp|_cffi|_yaml|mtrand", names)


def test_nuitka_is_given_a_sealed_library_the_data_and_the_users_options(install):
    """A real build takes many minutes, so a stand-in copies the files that it is told to."""
    (install.package.parent / "nuitka.py").write_text(
        "import os, shutil, sys\nprint(*sys.argv[1:])\n"
        "for kind, *places in (each.split('=') for each in sys.argv):\n"
        "    if kind == '--include-data-files':\n"
        "        os.makedirs(f'game.dist/{places[1]}', exist_ok=True)\n"
        "        shutil.copy(places[0], f'game.dist/{places[1]}')\n"
        "sys.exit(7)"
    )
    (install.folder / "game.py").write_text(GAME)
    options = {"env": install.env("author"), "cwd": install.folder}
    assert "no such file" in cli("nuitka", "gaem.py", **options).stderr
    done = cli("nuitka", "game.py", "--", "--mode=onefile", **options)
    given = done.stdout.split()
    assert (done.returncode, given[-2:]) == (7, ["--mode=onefile", "game.py"]), done.stderr
    assert {"--include-package-data=lurker.enemies", "--nofollow-import-to=numba"} <= set(given)
    assert not re.findall("standalone|engines|apps", done.stdout)
    drop_the_source(install)
    shutil.rmtree(install.package / "_jit" / "prebuilt")
    (install.package / "__init__.pyi").unlink()
    shutil.copytree(install.folder / "game.dist" / "lurker", install.package, dirs_exist_ok=True)
    assert install.play().stdout == NATIVE
