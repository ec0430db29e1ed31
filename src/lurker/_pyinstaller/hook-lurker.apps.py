"""A frozen ``lurker`` command finds its commands and its version as it starts."""

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

hiddenimports = collect_submodules("lurker.apps")
datas = copy_metadata("lurker")
