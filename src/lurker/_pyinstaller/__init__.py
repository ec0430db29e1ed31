"""Hooks for PyInstaller, which finds them by an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    """Where the hooks are."""
    return [str(Path(__file__).parent)]
