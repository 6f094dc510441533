"""Loading the similarities that the command line names. No other path in goodsim runs a file."""

import argparse
import importlib.util
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType

import cloudpickle

from goodsim.errors import DataError
from goodsim.methods.catalog import Catalog
from goodsim.methods.foreign_code import describe_failure, is_library_file
from goodsim.text import first_few

FLAG = "--similarity"


def flagged_references(arguments: Sequence[str]) -> tuple[str, ...]:
    """The value of each --similarity among a script's arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(FLAG, action="append", default=[], nargs="?", const="")
    return tuple(parser.parse_known_args(arguments)[0].similarity)


@cache
def load_catalog(references: tuple[str, ...]) -> Catalog:
    """Load each FILE.py:NAME. A file runs once, however many names it gives."""
    similarities, files = {}, {}
    for reference in references:
        file, _, name = reference.rpartition(":")
        if not (file.endswith(".py") and name.isidentifier()):
            raise DataError(f"{FLAG} takes FILE.py:NAME, such as mine.py:Mine, not {reference!r}.")
        if not Path(file).is_file():
            raise DataError(f"There is no file {file}. Check the path in {FLAG} {reference}.")
        if name in similarities:
            raise DataError(f"Two similarities are named {name}. Rename one.")
        module = _run_file(Path(file).resolve())
        if not hasattr(module, name):
            public = first_few((each for each in vars(module) if not each.startswith("_")), 20)
            raise DataError(f"{file} defines no {name}. It has {public or 'nothing'}.")
        similarities[name], files[name] = getattr(module, name), file
    return replace(Catalog.of(similarities), files=files)


@cache
def _run_file(path: Path) -> ModuleType:
    # A name of its own keeps a file called random.py from taking the place of Python's.
    name = f"goodsim_similarity_{_run_file.cache_info().misses}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    before, folder = set(sys.modules), str(path.parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, folder)  # as Python does for a script, so that it finds the files beside it
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise DataError(f"{path.name} could not be loaded: {describe_failure(error)}.") from error
    finally:
        sys.path.remove(folder)
        sys.path.append(folder)  # for what it imports only later
        for loaded in set(sys.modules) - before:
            file = getattr(sys.modules[loaded], "__file__", None) or ""
            if file.startswith(folder + os.sep) and not is_library_file(file):
                # A cluster's workers do not have these files, so their code travels with each job.
                cloudpickle.register_pickle_by_value(sys.modules[loaded])
                if loaded != name:  # another folder may have a file of the same name
                    del sys.modules[loaded]
    return module
