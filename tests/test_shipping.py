"""Prebuilt kernels, the cache's limits, and what the PyInstaller hook collects."""

import os
import re
import runpy
import stat
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from installs import PACKAGE, Install
from support import ROOT, python

import lurker

TOY = """
from lurker._jit import kernel
from lurker._jit._quads import minus
@kernel
def gap(a: float, b: float) -> float:
    return minus((a, a, a, a), (b, b, b, b))[0]
@kernel
def twice(a: float) -> float:
    return 2 * a
"""
GAME = """
from lurker._jit import prepare
from lurker.toy.sums import gap, twice
prepare(gap, twice)
print(gap(5.0, 2.0), twice(2.0))
"""
ANSWER = "3.0 4.0\n"


@pytest.fixture
def install(tmp_path):
    install = Install(tmp_path, TOY, GAME)
    install.hide("ziglang")  # With the linker, a native library would be used instead.
    return install


def test_a_prebuilt_read_only_install_never_compiles_on_any_processor(install):
    assert install.prebuild().stdout.startswith("2 kernels")
    install.package = install.package.parent.rename(install.folder / "moved") / "lurker"
    before = install.files()
    modes = {file: file.stat().st_mode for file in [install.package, *before]}
    for file, mode in modes.items():
        file.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    try:
        # The second processor is another than the author's, and its user has nowhere to write.
        plays = [install.play(), install.play("moved/lurker/py.typed/x", NUMBA_CPU_FEATURES="")]
    finally:
        for file, mode in modes.items():
            file.chmod(mode)
    assert [(play.stdout, play.stderr) for play in plays] == [(ANSWER, "")] * 2
    assert install.files() == before
    assert not (install.folder / "player").exists()


def test_an_edited_intrinsic_is_never_served_from_an_old_build(install):
    install.prebuild()
    old = set(os.listdir(install.package / "_jit" / "prebuilt"))
    install.edit("_jit/_quads.py", r"IRBuilder\.fsub", "IRBuilder.fadd")
    assert install.play().stdout == "7.0 4.0\n"
    install.edit("_jit/_quads.py", r"for value in values", "for value in (values[0], values[0])")
    assert install.play().stdout == "10.0 4.0\n"
    install.prebuild()
    new = set(os.listdir(install.package / "_jit" / "prebuilt"))
    assert (len(new), len(old & new)) == (2, 1)


def test_games_that_start_at_once_share_an_empty_cache(install):
    with ThreadPoolExecutor() as threads:
        plays = list(threads.map(install.play, ["player"] * 2))
    assert [play.stdout for play in plays] == [ANSWER] * 2
    assert len(os.listdir(install.folder / "player" / "kernels")) == 2
    assert install.play().stderr == ""


def test_the_cache_drops_what_has_gone_unused_longest(install):
    install.play()
    cache = install.folder / "player" / "kernels"
    gap, twice = sorted(cache.iterdir())
    gap.unlink()
    os.utime(twice, (0, 0))
    for age in range(1, 1100):
        (cache / f"old-{age}.kernel").touch()
        os.utime(cache / f"old-{age}.kernel", (age, age))
    assert install.play().stdout == ANSWER
    kept = set(os.listdir(cache))
    assert len(kept) == 1024
    assert {gap.name, twice.name, "old-1099.kernel"} <= kept


def test_a_folder_that_cannot_be_written_is_refused_at_once(install):
    result = install.prebuild("--into", install.package / "py.typed" / "x")
    assert result.returncode == 1
    assert "--into" in result.stderr
    assert "compiling" not in result.stderr


def test_every_kernel_is_found_and_has_the_same_name_in_each_process():
    code = "from lurker._jit import *; print(*(k.cache.portable_name for k in all_kernels()))"
    envs = [{"PYTHONHASHSEED": seed, "LURKER_NATIVE": "0"} for seed in "12"]
    first, second = (python("-c", code, env=env).stdout for env in envs)
    assert first == second
    sources = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    assert len(first.split()) == len(re.findall(r"^@(?:kernel|allocating)$", sources, re.M))


def test_the_hook_collects_the_data_and_the_lazy_modules_but_no_engine():
    pytest.importorskip("PyInstaller")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    module, name = project["entry-points"]["pyinstaller40"]["hook-dirs"].split(":")
    (folder,) = getattr(pytest.importorskip(module), name)()
    hook = runpy.run_path(str(Path(folder) / "hook-lurker.py"))
    data = {f"{Path(place).as_posix()}/{Path(file).name}" for file, place in hook["datas"]}
    assert {"lurker/__init__.pyi", "lurker/enemies/presets/guard.toml"} <= data
    lazy = {getattr(lurker, name).__module__ for name in lurker.__all__}
    assert any(place.endswith(".dist-info") for _, place in hook["datas"])
    assert {"lurker.enemies", "lurker.debug", *lazy} <= set(hook["hiddenimports"])
    assert not [name for name in hook["hiddenimports"] if "engines" in name or "apps" in name]
