"""`goodsim fit` and `goodsim predict`."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from goodsim import limits
from goodsim.cli import reading_flags as flags
from goodsim.cli.failures import failures_explained
from goodsim.cli.progress import shown_progress
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, warn
from goodsim.experiment.fitting import Fitted, fit_for_export
from goodsim.experiment.split import labels_of
from goodsim.files import as_csv, check_writable, write_atomically
from goodsim.io.model_file import load_model, save_model
from goodsim.io.predicting import predict_file
from goodsim.io.reading.reader import read_dataset
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.columns.table_input import column_encoder
from goodsim.models.validation import check_parameters
from goodsim.rules import PENALTY_NAMES, SEED
from goodsim.text import count, first_few, number, percent

NOT_CSV = (".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".arff", ".json", ".gz", ".zip")
File = Annotated[
    Path, typer.Argument(help="Delimited text, a workbook, Parquet, ARFF, Orange or LIBSVM.")
]


def _is_standard_output(out: Path) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(out.stat(), os.fstat(sys.stdout.fileno()))
    return False


def _check_target(out: Path | None, *inputs: Path) -> None:
    if out is None:
        return
    check_writable(out)
    if out.is_file() and any(each.exists() and out.samefile(each) for each in inputs):
        raise DataError(f"--out would overwrite the input {out}. Choose another name.")


def _whole_number_or_word(text: str | None) -> int | str | None:
    try:
        return int(text or "")
    except ValueError:
        return text


def _refuse_continuous_label(data: Dataset) -> None:
    if data.y.dtype.kind == "f":  # the reader gives classes as whole numbers or text
        raise DataError(
            f"The label, {data.y.name!r}, is continuous, or over the limit of "
            f"{limits.MAX_CLASSES} classes. Cut it in two with --threshold (its median is "
            f"{data.y.median():g}), or choose another with --label."
        )


def _selected_columns(model: SLLC) -> list[str]:
    encoder = column_encoder(model)
    is_used = np.any([each.similarity_.A_.any(axis=1) for each in model.estimators_], axis=0)
    return list(compress(encoder.names if encoder else [], is_used))


def _print_notes(notes: list[str] | tuple[str, ...]) -> None:
    for note in notes:
        typer.echo(f"Note: {note}", err=True)


def fit(
    context: typer.Context,
    file: File,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to save the model.")],
    sigma: Annotated[float | None, typer.Option(help="Kernel width σ. Tuned if not given.")] = None,
    kernel: Annotated[
        str | None, typer.Option(help="gaussian, or none to work on the columns themselves.")
    ] = None,
    penalty: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"What β is the price of: {', '.join(PENALTY_NAMES)}."),
    ] = None,
    beta: Annotated[float | None, typer.Option(help="Penalty β. Tuned if not given.")] = None,
    gamma: Annotated[float | None, typer.Option(help="Margin γ. It acts through β.")] = None,
    tau: Annotated[float | None, typer.Option(help="Reasonable share τ.")] = None,
    lam: Annotated[float | None, typer.Option(help="Sparsity λ.")] = None,
    components: Annotated[
        str | None, typer.Option(metavar="N|all", help="Kernel components to keep.")
    ] = None,
    attribute_scaling: Annotated[
        str | None,
        typer.Option(metavar="range|robust", help="How to scale the columns. Tuned if not given."),
    ] = None,
    balanced: Annotated[bool, typer.Option("--balanced", help="Weigh classes equally.")] = False,
    seed: Annotated[int, typer.Option(help="Draws the held-out rows.")] = 0,
    label: flags.Label = None,
    threshold: flags.Threshold = None,
    types: flags.Types = None,
    groups: flags.Groups = None,
    order: flags.Order = None,
    merge_labels: flags.MergeLabels = None,
    header: flags.Header = None,
    separator: flags.Separator = None,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    missing: flags.Missing = None,
    percent: flags.Percent = None,
) -> None:
    """Tune on 70 % of the rows, test on the rest, and save a model refitted on all of them."""
    options = {"sigma": sigma, "beta": beta, "gamma": gamma, "tau": tau, "lam": lam}
    given: dict[str, Any] = options | {
        "kernel": kernel,
        "penalty": penalty,
        "attribute_scaling": attribute_scaling,
        "n_components": _whole_number_or_word(components),
        "class_weight": "balanced" if balanced else None,
    }
    given = {name: value for name, value in given.items() if value is not None}
    with failures_explained(out), collect_notes() as notes:
        _check_target(out, file)
        SEED.check("--seed", seed)
        check_parameters(SLLC().set_params(**given))
        data = read_dataset(
            file, label, threshold=threshold, **flags.reading_options(context).given
        )
        _refuse_continuous_label(data)
        ColumnEncoder.fit(data.X)  # refuses or pools a huge category, before any tuning
        say = partial(typer.echo, err=_is_standard_output(out))
        _print_notes([*data.notes, *notes])
        say(
            f"Read {count(len(data.X), 'row')} of {count(data.X.shape[1], 'attribute')}; "
            f"{data.y.name!r} has {len(labels_of(data).names)} classes."
        )
        n_printed = len(notes)
        with shown_progress() as progress:
            fitted = fit_for_export(data, seed, given, progress)
        save_model(fitted.model, out)
    _print_notes(notes[n_printed:])
    for line in _results(fitted):
        say(line)
    say(f"Saved {out}, refitted on all rows, with {count(fitted.model.n_landmarks_, 'landmark')}.")


def _results(fitted: Fitted) -> Iterator[str]:
    model = fitted.model
    if fitted.tuned:
        values = (
            f"{name} = {value if isinstance(value, str) else number(value)}"
            for name, value in fitted.tuned.items()
        )
        yield f"Tuned: {', '.join(values)}."
    yield (
        f"Held-out accuracy on {count(fitted.n_test, 'row')}: {fitted.accuracy}. Balanced, it is "
        f"{percent(fitted.balanced_accuracy)}. Always guessing the larger class gets "
        f"{percent(fitted.baseline)}."
    )
    yield from fitted.about_test
    if (model.kernel, model.penalty) == ("none", "sparse"):
        yield f"Columns with a row in A: {first_few(_selected_columns(model), 20) or 'none'}."
    if not model.class_weight and fitted.balanced_accuracy < fitted.accuracy.value - 0.1:
        yield "Small classes are often missed: --balanced weighs the classes equally."


def predict(
    context: typer.Context,
    model: Annotated[Path, typer.Argument(help="What `goodsim fit` or save_model wrote.")],
    file: File,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Else standard output.")] = None,
    probability: Annotated[
        bool, typer.Option("--probability", help="Add each class's probability.")
    ] = False,
    header: flags.Header = None,
    separator: flags.Separator = None,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = None,
    missing: flags.Missing = None,
    percent: flags.Percent = None,
) -> None:
    """Write every row of the file, in order, with its prediction and score. It needs no label."""
    with failures_explained(out), collect_notes() as notes:
        _check_target(out, model, file)
        options = flags.reading_options(context)
        content = as_csv(predict_file(load_model(model), file, options, probability=probability))
        if out:
            write_atomically(out, content)
            if out.suffix.lower() in NOT_CSV:
                warn(f"{out} is CSV, despite its name.")
        else:
            typer.echo(content.encode(), nl=False)
    _print_notes(notes)
