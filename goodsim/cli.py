"""The command line."""

import runpy
import sys

import typer

from goodsim.paths import APP_ROOT

commands = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@commands.callback()
def about() -> None:
    """Similarity learning for sparse linear classifiers."""


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(context: typer.Context) -> None:
    """Serve the app. Other flags, such as --server.port 8600, go to `streamlit run`."""
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *context.args]
    runpy.run_module("streamlit", run_name="__main__")


def main() -> None:
    commands()
