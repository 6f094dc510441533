"""Where app.py, pages/, data/ and lessons/ are: in the checkout, or inside an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_SHIPPED = _PACKAGE / "_app"

APP_ROOT = _SHIPPED if (_SHIPPED / "app.py").is_file() else _PACKAGE.parent
DATA = APP_ROOT / "data"
LESSONS = APP_ROOT / "lessons"
RECORDS = DATA / "study"
