"""The command line."""

import os
import runpy
import signal
import sys
import warnings

import typer

from goodsim import option_hints
from goodsim.cli.failures import failures_explained
from goodsim.cli.models import fit, predict
from goodsim.cli.site import OwnLessons, site
from goodsim.cli.study import Similarities, study
from goodsim.errors import set_within
from goodsim.files import print_any_character
from goodsim.lessons.files import FOLDER_VARIABLE, check_lessons
from goodsim.methods.loading import FLAG, load_catalog
from goodsim.paths import APP_ROOT

commands = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@commands.callback()
def about(context: typer.Context) -> None:
    """Similarity learning for sparse linear classifiers."""
    context.with_resource(set_within(option_hints.front_end, option_hints.COMMAND_LINE))


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(
    context: typer.Context, lessons: OwnLessons = None, similarity: Similarities = None
) -> None:
    """Serve the app. Other flags, such as --server.port 8600, go to `streamlit run`."""
    with failures_explained(None):
        if lessons is not None:
            check_lessons(lessons)
            os.environ[FOLDER_VARIABLE] = str(lessons.resolve())
        load_catalog(tuple(similarity or ()))
    # What follows "--" goes to the pages, as their own command line.
    own = [f"{FLAG}={reference}" for reference in similarity or ()]
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *context.args, "--", *own]
    runpy.run_module("streamlit", run_name="__main__")


commands.command(context_settings={"allow_extra_args": True})(study)
commands.command()(fit)
commands.command()(predict)
commands.command()(site)


def main() -> None:
    print_any_character()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers end too
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    commands()
