"""A frozen ``lurker`` command finds its commands as it starts."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = collect_submodules("lurker.apps")
