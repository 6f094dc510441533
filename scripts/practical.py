"""Write the students' copy of the practical from the solved one."""

import re
from typing import Any

import nbformat

from scripts.driving import ROOT

SOLVED, STUDENTS = (ROOT / "notebooks" / f"practical{end}.ipynb" for end in ("-solved", ""))
# A solution runs from its mark to the end of its cell.
_CODE = re.compile(r"# Solution\n.*", re.DOTALL)
_WORDS = re.compile(r"\*\*Answer\.\*\*.*", re.DOTALL)


def students_copy() -> Any:
    notebook = nbformat.read(SOLVED, as_version=4)
    for cell in notebook.cells:
        cell.source = _CODE.sub("return ...  # your code here", cell.source)
        cell.source = _WORDS.sub("*Your answer:*", cell.source)
    return notebook


if __name__ == "__main__":
    nbformat.write(students_copy(), STUDENTS)
