"""``lurker profile``."""

from typing import Annotated

import typer

from lurker.apps._output import print_document


def profile(
    name: Annotated[str, typer.Argument(help="A preset, such as guard, or a TOML file.")],
) -> None:
    """Print a profile in full, with its units, ready to edit."""
    from lurker.simulation.profiles._profile import named_or_loaded

    print_document(named_or_loaded(name).to_toml())
