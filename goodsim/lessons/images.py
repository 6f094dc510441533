"""Embedding a lesson's images, which must be in its own folder."""

import base64
from pathlib import Path
from urllib.parse import unquote, urlsplit

from goodsim.errors import DataError

MOST_MEGABYTES = 2
_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",  # in an <img>, it can neither run a script nor fetch anything
}


def embedded_image(address: str, folder: Path) -> str:
    """Give the file's content as a data address. Raises DataError if it may not be shown."""
    elsewhere = DataError("Put the file into the lesson's folder, and give its name.")
    try:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            raise elsewhere
        path = (folder / unquote(parts.path)).resolve()  # a link is judged by where it leads
        if not path.is_relative_to(folder.resolve()):
            raise elsewhere
        if path.suffix.lower() not in _TYPES:
            raise DataError("Use a PNG, JPEG, GIF, WebP or SVG file.")
        if not path.is_file():
            raise DataError("The lesson's folder has no such file.")
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise DataError(f"Make the file smaller than {MOST_MEGABYTES} MB.")
        content = path.read_bytes()
    except DataError:
        raise
    except (OSError, ValueError, RuntimeError):
        raise DataError("The file cannot be read. Check its name and its permissions.") from None
    return f"data:{_TYPES[path.suffix.lower()]};base64,{base64.b64encode(content).decode()}"
