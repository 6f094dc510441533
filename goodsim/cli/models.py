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
from goodsim.cli.failures import failures_explained
from goodsim.cli.flags import COLUMN_FLAGS, flag, reading_options, with_reading_flags
from goodsim.cli.progress import shown_progress
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, warn
from goodsim.experiment.fitting import Fitted, exemplars_for_export, fit_for_export
from goodsim.experiment.split import labels_of
from goodsim.files import as_csv, check_writable, write_atomically
from goodsim.io.explaining import columns_relied_on, intercepts, landmark_table
from goodsim.io.model_file import METHODS, load_model, model_bytes
from goodsim.io.predicting import predict_file
from goodsim.io.reading.reader import read_dataset
from goodsim.models.classifiers.fitted_arrays import Model, rows_held
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.columns.table_input import column_encoder
from goodsim.models.validation import check_parameters
from goodsim.picture import Picture
from goodsim.rules import LANDMARKS_OR_AUTO, PENALTY_NAMES, SEED, one_of
from goodsim.text import cell, count, file_size, first_few, number, percent, shortened

LONGEST_CELL, LONGEST_SENTENCE, MOST_LISTED, PICTURES_IN_A_ROW = 24, 80, 40, 4
_k_a_flag = partial(flag, rich_help_panel="Only for K_A, which any of these chooses")
NOT_CSV = (".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".npz", ".arff", ".json", ".gz", ".zip")
FILE_KINDS = "Delimited text, a workbook, Parquet, .npz, ARFF, Orange or LIBSVM."
File = Annotated[Path, typer.Argument(help=FILE_KINDS)]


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


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        typer.echo(f"Note: {note}", err=True)


def _chosen_method(method: str | None, of_k_a: dict[str, Any], landmarks: str | None) -> str:
    """Choose K_M, unless K_A or one of its options is given."""
    own = [name for name, value in of_k_a.items() if value is not None]
    chosen = (method or ("K_A" if own else "K_M")).upper()
    one_of(*METHODS).check("--method", chosen)
    if own and chosen == "K_M":
        name = own[0].removeprefix("n_").replace("_", "-")
        raise DataError(f"--{name} is an option of K_A, and not of K_M. Leave one of them out.")
    if landmarks is not None and chosen == "K_A":
        raise DataError("--landmarks is an option of K_M. Leave out --method and K_A's options.")
    return chosen


@with_reading_flags()
def fit(
    file: File,
    out: Annotated[Path, flag("Where to save the model.", "MODEL")],
    method: Annotated[
        str | None, flag("A few real rows (the default), or the paper's model.", "K_M|K_A")
    ] = None,
    landmarks: Annotated[str | None, flag("How many rows K_M keeps.", "N|auto")] = None,
    sigma: Annotated[float | None, _k_a_flag("Kernel width σ. Tuned if not given.")] = None,
    kernel: Annotated[str | None, _k_a_flag("gaussian, or none to work on the columns.")] = None,
    penalty: Annotated[
        str | None, _k_a_flag(f"What β is the price of: {', '.join(PENALTY_NAMES)}.", "NAME")
    ] = None,
    beta: Annotated[float | None, _k_a_flag("Penalty β. Tuned if not given.")] = None,
    gamma: Annotated[float | None, _k_a_flag("Margin γ. It acts through β.")] = None,
    tau: Annotated[float | None, _k_a_flag("Reasonable share τ.")] = None,
    lam: Annotated[float | None, _k_a_flag("Sparsity λ.")] = None,
    components: Annotated[str | None, _k_a_flag("Kernel components to keep.", "N|all")] = None,
    attribute_scaling: Annotated[
        str | None, _k_a_flag("How to scale the columns. Tuned if not given.", "range|robust")
    ] = None,
    balanced: Annotated[bool, typer.Option("--balanced", help="Weigh classes equally.")] = False,
    seed: Annotated[int, flag("Draws the held-out rows.")] = 0,
    **flags: Any,
) -> None:
    """Fit on 70 % of the rows, test on the rest, and save a model refitted on all of them."""
    of_k_a: dict[str, Any] = {"sigma": sigma, "beta": beta, "gamma": gamma, "tau": tau, "lam": lam}
    of_k_a |= {"kernel": kernel, "penalty": penalty, "attribute_scaling": attribute_scaling}
    of_k_a["n_components"] = _whole_number_or_word(components)
    n_landmarks, class_weight = _whole_number_or_word(landmarks), "balanced" if balanced else None
    options = of_k_a | {"n_landmarks": n_landmarks, "class_weight": class_weight}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    with failures_explained(out), collect_notes() as notes:
        _check_target(out, file)
        SEED.check("--seed", seed)
        method = _chosen_method(method, of_k_a, landmarks)
        LANDMARKS_OR_AUTO.check("--landmarks", given.get("n_landmarks", "auto"))
        check_parameters(METHODS[method](**given))
        reading = reading_options(flags).given
        data = read_dataset(file, flags["label"], threshold=flags["threshold"], **reading)
        _refuse_continuous_label(data)
        ColumnEncoder.fit(data.X)  # refuses or pools a huge category, before any tuning
        say = partial(typer.echo, err=_is_standard_output(out))
        _print_notes([*data.notes, *notes])
        size = f"{count(len(data.X), 'row')} of {count(data.X.shape[1], 'attribute')}"
        say(f"Read {size}; {data.y.name!r} has {len(labels_of(data).names)} classes.")
        n_printed = len(notes)
        with shown_progress() as progress:
            export = fit_for_export if method == "K_A" else exemplars_for_export
            fitted = export(data, seed, given, progress)
        write_atomically(out, content := model_bytes(fitted.model))
    _print_notes(notes[n_printed:])
    for line in (*_results(fitted), *_what_it_rests_on(fitted.model)):
        say(line)
    say(
        f"Saved {out} ({file_size(len(content))}), refitted on all rows, with "
        f"{count(fitted.model.n_landmarks_, 'landmark')}. The file holds "
        f"{rows_held(fitted.model):,} of the {len(data.X):,} training rows."
    )


def _what_it_rests_on(model: Model) -> Iterator[str]:
    if isinstance(model, SLLC):
        if (model.kernel, model.penalty) == ("none", "sparse"):
            encoder = column_encoder(model)
            is_used = np.any([it.similarity_.A_.any(axis=1) for it in model.estimators_], axis=0)
            used = compress(encoder.names if encoder else [], is_used)
            yield f"Columns with a row in A: {first_few(used, 20) or 'none'}."
        return
    table = landmark_table(model)
    table = table[table.iloc[:, 2].rank(method="first", ascending=False) <= MOST_LISTED]
    has_pictures = isinstance(table.iloc[0, -1], Picture)
    longest = LONGEST_CELL if model.landmark_previews_ is None else LONGEST_SENTENCE
    texts = table.map(lambda value: shortened(cell(value, 2 * longest), longest))
    texts.iloc[:, 2] = [number(weight) for weight in table.iloc[:, 2]]
    is_cut = table.shape[1] - 3 < model.n_features_in_ and not has_pictures
    some = ", in the columns that matter most" if is_cut else ""
    yield f"\nA row is classified by how much it resembles these landmarks{some}:"
    if has_pictures:
        for start in range(0, len(table), PICTURES_IN_A_ROW):
            part = slice(start, start + PICTURES_IN_A_ROW)
            about = [
                f"{texts.columns[0]} {at} ({label}): {weight}"
                for at, label, weight, _ in texts[part].to_numpy()
            ]
            yield Picture.side_by_side(list(table.iloc[part, -1]), "\n" + ";  ".join(about))
    else:
        if model.landmark_previews_ is not None:
            texts.iloc[:, 3] = texts.iloc[:, 3].str.ljust(texts.iloc[:, 3].str.len().max())
        texts = texts.rename(columns=lambda name: shortened(name, LONGEST_CELL))
        yield texts.to_string(index=False)
    if n_others := model.n_landmarks_ - len(table):
        yield f"There are {n_others} lighter ones too. For a smaller model, give --landmarks."
    yield intercepts(model)
    yield f"{columns_relied_on(model)}\n" if model.n_features_in_ > 1 and not has_pictures else ""


def _results(fitted: Fitted) -> Iterator[str]:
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
    if not fitted.model.class_weight and fitted.balanced_accuracy < fitted.accuracy.value - 0.1:
        yield "Small classes are often missed: --balanced weighs the classes equally."


@with_reading_flags(without=COLUMN_FLAGS)
def predict(
    model: Annotated[Path, typer.Argument(help="What `goodsim fit` or save_model wrote.")],
    file: File,
    out: Annotated[Path | None, flag("Else standard output.", "CSV")] = None,
    probability: Annotated[
        bool, typer.Option("--probability", help="Add each class's probability.")
    ] = False,
    because: Annotated[
        bool, typer.Option("--because", help="Add the landmarks that voted most, and their shares.")
    ] = False,
    **flags: Any,
) -> None:
    """Write every row of the file, in order, with its prediction and score. It needs no label."""
    with failures_explained(out), collect_notes() as notes:
        _check_target(out, model, file)
        options, added = reading_options(flags), {"probability": probability, "because": because}
        content = as_csv(predict_file(load_model(model), file, options, **added))
        if out:
            write_atomically(out, content)
            if out.suffix.lower() in NOT_CSV:
                warn(f"{out} is CSV, despite its name.")
        else:
            typer.echo(content.encode(), nl=False)
    _print_notes(notes)
