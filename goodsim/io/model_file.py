"""The model file: a zip of JSON and NumPy arrays. docs/model-file.md describes it."""

import io
import json
import math
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from goodsim import limits
from goodsim.errors import DataError
from goodsim.files import write_atomically
from goodsim.models.classifiers import fitted_arrays as fits
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.fitted_arrays import Arrays, Model
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import TRANSFORMERS, ColumnEncoder
from goodsim.models.columns.table_input import column_encoder
from goodsim.models.tuning.sllc_cv import SLLCCV
from goodsim.models.validation import check_parameters

FORMAT, FORMAT_VERSION = "goodsim model", 3
HEADER = "model.json"
METHODS: dict[str, type[Model]] = {"K_A": SLLC, "K_M": ExemplarClassifier}


def save_model(model: Model | SLLCCV, path: str | os.PathLike[str]) -> None:
    """Write a fitted model to a file, for `load_model` and `goodsim predict`.

    The file is a zip of JSON and arrays of numbers, with no pickle in it. An `ExemplarClassifier`'s
    holds its landmarks. An `SLLC`'s holds up to 3,000 training rows, so share it as you would the
    table. See docs/model-file.md.

    Parameters
    ----------
    model : ExemplarClassifier, SLLC or SLLCCV
        A fitted model. Of an `SLLCCV`, the best estimator is saved, with its calibration.
    path : str or path-like
        Where to write. A file that is there is replaced atomically.

    Returns
    -------
    None
        The file is the only result.

    Raises
    ------
    TypeError
        If the model is of another class.
    DataError
        If its labels are not text, numbers or booleans.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from goodsim import SLLC, load_dataset, save_model
    >>> data = load_dataset("iris")
    >>> with TemporaryDirectory() as folder:
    ...     save_model(SLLC().fit(data.X, data.y), Path(folder, "iris.goodsim"))
    ...     print([path.name for path in Path(folder).iterdir()])
    ['iris.goodsim']
    """
    if not isinstance(model, Model | SLLCCV):
        kinds = "ExemplarClassifier, SLLC or SLLCCV"
        raise TypeError(f"save_model takes a fitted {kinds}, not a {type(model).__name__}.")
    check_is_fitted(model)
    fitted = model.best_estimator_ if isinstance(model, SLLCCV) else model
    write_atomically(Path(path), model_bytes(fitted))


def model_bytes(model: Model) -> bytes:
    try:
        text = json.dumps(_header(model), indent=1, default=np.generic.item, allow_nan=False)
    except TypeError:
        cause = "Only labels that are text, numbers or booleans can be saved."
        raise DataError(f"{cause} Convert them.") from None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), text, zipfile.ZIP_DEFLATED)
        for name, array in (fits.fitted_arrays(model) | _transformers(model)[1]).items():
            stored = io.BytesIO()
            np.save(stored, array, allow_pickle=False)
            member = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, so equal models give equal files
            archive.writestr(member, stored.getvalue(), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _transformers(model: Model) -> tuple[list[dict[str, Any]], Arrays]:
    """Describe the encoders of text, dates and vectors. Their arrays are kept apart."""
    encoder, described, arrays = column_encoder(model), [], {}
    for place, (name, own) in enumerate(encoder.transformers.items() if encoder else ()):
        described.append({"column": name, "kind": own.kind})
        for field, value in vars(own).items():
            if isinstance(value, np.ndarray):
                arrays[f"columns/{place}/{field}"] = value
            else:
                described[-1][field] = value
    return described, arrays


def _restored_transformers(header: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    restored = {}
    for place, fields in enumerate(header.get("transformers", ())):
        name, kind, prefix = fields.pop("column"), fields.pop("kind"), f"columns/{place}/"
        own = {key.removeprefix(prefix): it for key, it in arrays.items() if key.startswith(prefix)}
        restored[name] = TRANSFORMERS[kind](**fields | own)
    return restored


def _header(model: Model) -> dict[str, Any]:
    parameters, encoder = model.get_params(), column_encoder(model)
    if isinstance(model.class_weight, dict):  # JSON's keys can only be text
        parameters["class_weight"] = list(model.class_weight.items())
    if isinstance(model.random_state, np.random.RandomState):
        parameters["random_state"] = None
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "method": "K_A" if isinstance(model, SLLC) else "K_M",
        "parameters": parameters,
        "classes": list(model.classes_),
        "classes_dtype": model.classes_.dtype.str,
        "columns": None if encoder is None else list(encoder.categories.items()),
        "reading": json.loads(encoder.reading) if encoder and encoder.reading else None,
        "pooled": (encoder and encoder.pooled) or {},
        "flagged": encoder.flagged if encoder else [],
        "transformers": _transformers(model)[0],
        "landmarks": fits.landmark_texts(model),
        "beta": getattr(model, "beta_", None),
    }


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model that `save_model` or `goodsim fit` wrote. Nothing in the file is run.

    Parameters
    ----------
    path : str or path-like
        The model file.

    Returns
    -------
    model : ExemplarClassifier or SLLC
        A fitted model, which predicts exactly as the saved one did.

    Raises
    ------
    DataError
        If the file is missing, damaged, not a model, or of a newer version of the format.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from goodsim import SLLC, load_dataset, load_model, save_model
    >>> data = load_dataset("iris")
    >>> with TemporaryDirectory() as folder:
    ...     save_model(SLLC().fit(data.X, data.y), Path(folder, "iris.goodsim"))
    ...     model = load_model(Path(folder, "iris.goodsim"))
    >>> model.predict(data.X.iloc[[0, 100]]).tolist()
    ['setosa', 'virginica']
    """
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
            header = json.loads(archive.read(HEADER))
            if header["format"] == FORMAT and header["version"] > FORMAT_VERSION:
                raise DataError(
                    f"{path} is a model of version {header['version']}, and this goodsim reads up "
                    f"to version {FORMAT_VERSION}. Upgrade goodsim."
                )
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in names}
        return _rebuild(header, arrays)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except DataError:
        raise
    except Exception as error:  # zip, JSON and NumPy each fail in ways of their own
        cause = f"{path} is damaged, or is not a goodsim model ({error})."
        raise DataError(f"{cause} Check the path, copy it again, or fit the model anew.") from None


def _array(content: bytes) -> np.ndarray:
    """Load one .npy member, after checking that it holds plain numbers and is complete."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "fi" or math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is not of plain numbers, or is cut short")
    array = np.load(io.BytesIO(content), allow_pickle=False)
    if np.isnan(array).any():
        raise ValueError("an array holds NaN")
    return array


def _upgraded_reading(header: dict[str, Any]) -> str | None:
    """The record of how the training file was read, brought to the present version."""
    reading: Any = header.get("reading")
    if header["version"] < 3:
        # With no record, 25 % was 25 and 1.250 was 1.25. Version 1 took older text for cp1252.
        unrecorded = {"percent": "points", "decimal": ".", "numbers": {}}
        reading = reading or unrecorded | {"encoding": "cp1252" if header["version"] == 1 else None}
        # Unicode was stored even if guessed, and is always found.
        if str(reading.get("encoding")).startswith("utf"):
            del reading["encoding"]
        for written in reading["numbers"].values():
            least, greatest = written.pop("sizes", (1, 1))
            written["has_thousands"] = "decimal" in written and greatest >= 1000
            if "percent" in written:
                written["usual_size"] = math.sqrt(least * greatest)
    return json.dumps(reading) if reading else None


def _rebuild(header: dict[str, Any], arrays: Arrays) -> Model:
    """Make the model that a file describes, and check on one row that it predicts."""
    if header["format"] != FORMAT or header["version"] not in range(1, FORMAT_VERSION + 1):
        raise ValueError("its header is of another kind")
    model = METHODS[header.get("method", "K_A")](**header["parameters"])
    if isinstance(model.class_weight, list):
        model.class_weight = dict(model.class_weight)
    check_parameters(model)
    if isinstance(model, SLLC):
        model.beta_ = float(header.get("beta", model.beta))
    classes, encoder = np.array(header["classes"], dtype=header["classes_dtype"]), None
    if header["columns"] is not None:
        categories = {name: values and tuple(values) for name, values in header["columns"]}
        pooled = {name: tuple(values) for name, values in header.get("pooled", {}).items()}
        reading, flagged = _upgraded_reading(header), tuple(header.get("flagged", ()))
        transformers = _restored_transformers(header, arrays)
        encoder = ColumnEncoder(categories, reading, pooled, flagged, transformers)
    fits.restore_fit(model, classes, encoder, arrays, header.get("landmarks", {}))
    return model
