"""Copies of Lurker to build and to damage. Its own kernels take minutes, so they get toys."""

import re
import shutil
from pathlib import Path

from support import cli, python

import lurker

PACKAGE = Path(lurker.__file__).parent


class Install:
    """A copy of Lurker whose only kernels are ``lurker.toy.sums``, with a cache for each user."""

    def __init__(self, folder, toy, game):
        self.folder, self.package, self.game = folder, folder / "site" / "lurker", game
        shutil.copytree(PACKAGE, self.package, ignore=shutil.ignore_patterns("prebuilt"))
        (self.package / "toy").mkdir()
        (self.package / "toy" / "__init__.py").touch()
        (self.package / "toy" / "sums.py").write_text(toy)
        self.edit("_jit/_sources.py", r"if found\.ispkg .*", 'if found.name == "toy":')

    def edit(self, name, pattern, new):
        text, count = re.subn(pattern, new, (self.package / name).read_text("utf-8"), count=1)
        assert count
        (self.package / name).write_text(text, "utf-8")

    def hide(self, *packages):
        """Make just these packages seem not to be installed."""
        code = f"import sys; sys.modules.update(dict.fromkeys({packages}))"
        (self.package.parent / "sitecustomize.py").write_text(code)

    def env(self, user):
        places = {"PYTHONPATH": self.package.parent, "LURKER_CACHE_DIR": self.folder / user}
        return {name: str(place) for name, place in places.items()} | {
            "PYTHONDONTWRITEBYTECODE": "1",
            "LURKER_NATIVE": "",
        }

    def prebuild(self, *options):
        return cli("prebuild", *options, env=self.env("author"))

    def play(self, user="player", **env):
        return python("-c", self.game, env=self.env(user) | env)

    def files(self):
        return {file: file.stat().st_mtime_ns for file in self.package.rglob("*")}
