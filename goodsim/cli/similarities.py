"""The --similarity option, which `goodsim app` and `goodsim study` share."""

from typing import Annotated

import typer

from goodsim.methods.loading import FLAG

Similarities = Annotated[
    list[str] | None,
    typer.Option(
        FLAG,
        metavar="FILE.py:NAME",
        help="A similarity of your own: a class, an object, a function or a Method. Repeatable.",
    ),
]
