"""The ``lurker`` command."""

from __future__ import annotations

import importlib
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from lurker._errors import LurkerError
from lurker.apps import _commands


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lurker {version('lurker')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Enemy AI for Python games."""


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help would show ``<bool>`` beside a flag, as if it took a value."""
    for each in parameters:
        if getattr(each, "is_flag", False):
            each.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def build() -> typer.Typer:
    """The app, with every command. Commands import Numba only once they run."""
    app = typer.Typer(
        cls=_Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
    )
    app.callback()(_options)
    for found in pkgutil.iter_modules(_commands.__path__):
        module = importlib.import_module(f"{_commands.__name__}.{found.name}")
        app.command(found.name, cls=_Command)(getattr(module, found.name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input ends it with one message and a status of 1."""
    if getattr(sys, "frozen", False):
        # A frozen program starts each worker process by running itself again.
        import multiprocessing

        multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        # A level's names must print on a Windows console too, whatever its code page.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            f"warning: {message}", file=sys.stderr
        )
        try:
            build()(arguments, prog_name="lurker")
        except LurkerError as error:
            print(f"error: {error}", file=sys.stderr)
            raise SystemExit(1) from None
