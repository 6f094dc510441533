"""Writing a site into a folder, replacing only the files that an earlier build wrote."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from goodsim.errors import DataError
from goodsim.files import check_writable, write_atomically

# It lists the files that are ours, which a later build may replace or remove.
MANIFEST = ".goodsim-site.json"
FORMAT_VERSION = 1


def own_files(out: Path) -> set[str]:
    """List what an earlier build wrote. Raises DataError if the folder is not for a site."""
    if out.exists() and not out.is_dir():
        raise DataError(f"{out} is a file, and a site needs a folder. Choose another --out.")
    if not out.exists() or not any(out.iterdir()):
        return set()
    try:
        manifest = json.loads((out / MANIFEST).read_text("utf-8"))
        version, names = manifest["version"], {str(name) for name in manifest["files"]}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise DataError(
            f"{out} has files that `goodsim site` did not write, so it is left as it is. "
            "Choose a new or empty folder as --out."
        ) from None
    if version != FORMAT_VERSION:
        raise DataError(f"A later goodsim wrote {out}. Upgrade goodsim, or choose another --out.")
    return {name for name in names if _is_within(out, name)}


def _is_within(out: Path, name: str) -> bool:
    """Tell whether a name stays in the folder, with no symbolic link on the way."""
    parts = Path(name).parts
    return ".." not in parts and (out / name).resolve().parts == (*out.resolve().parts, *parts)


def check_folder(out: Path, names: Iterable[str]) -> None:
    """Raise an error that says why, if files of these names could not be written there."""
    earlier = own_files(out)
    for name in names:
        if name not in earlier and (os.path.lexists(out / name) or not _is_within(out, name)):
            raise DataError(
                f"{out / name} is not from `goodsim site`, so nothing was written. Move it away, "
                "or choose another --out."
            )
    nearest = next(each for each in (out, *out.absolute().parents) if each.exists())
    check_writable(nearest / MANIFEST)


def write_site(out: Path, files: Mapping[str, str]) -> None:
    """Replace an earlier site with these files. Others, such as CNAME or .git, stay."""
    check_folder(out, files)
    earlier = own_files(out)

    def record(names: set[str]) -> None:
        manifest = {"version": FORMAT_VERSION, "files": sorted(names)}
        write_atomically(out / MANIFEST, json.dumps(manifest, indent=0))

    out.mkdir(parents=True, exist_ok=True)
    record(earlier | set(files))  # first, so that a build that is cut short can be run again
    # Nothing is replaced until all is written, so a full disk leaves the earlier site whole.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as partial:
        written = {name: Path(partial, str(position)) for position, name in enumerate(files)}
        for name, content in files.items():
            written[name].write_bytes(content.encode())
        for name, path in written.items():
            (out / name).parent.mkdir(exist_ok=True)
            path.replace(out / name)
    for name in earlier - set(files):
        (out / name).unlink(missing_ok=True)
    record(set(files))
