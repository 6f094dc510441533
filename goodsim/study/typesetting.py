"""The study's tables as Markdown and as LaTeX, with users' names escaped."""

import re
import unicodedata
from collections.abc import Sequence

from goodsim.study.tables import Table
from goodsim.text import one_line

LONGEST_UNWRAPPED = 45
_LATEX = {
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
    **{sign: f"${sign}$" for sign in ("K_A", "K_I", "K_M", "<", ">", "|")},
    **{"±": r"$\pm$", "−": "$-$", "×": r"$\times$", "‖": r"$\|$", "--": "-{}-"},
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγεμρστ"},
    **{"λ": r"$\lambda$", "\\": r"\textbackslash{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
}
_SPECIAL = re.compile("|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True))))
_POWER = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def _rows(table: Table) -> list[Sequence[str]]:
    return [table.cells.columns, *table.cells.to_numpy()]


def _markdown(words: str) -> str:
    return re.sub(r"([\\|*<>$`&]|\](?=\())", r"\\\1", one_line(words))


def as_markdown(tables: Sequence[Table], provenance: Sequence[str]) -> str:
    parts = ["# The study", *map(_markdown, provenance)]
    for table in tables:
        head, *body = (list(map(_markdown, row)) for row in _rows(table))
        rule = ["---", *["---:"] * (len(head) - 1)]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
        parts += [f"## {table.title}", _markdown(table.caption), grid]
    return "\n\n".join(parts) + "\n"


def _latex(words: str) -> str:
    escaped = _SPECIAL.sub(lambda found: _LATEX[found[0]], one_line(words))
    escaped = _POWER.sub(
        lambda found: f"$^{{{unicodedata.normalize('NFKC', found[0]).replace('−', '-')}}}$", escaped
    )
    # After the end of a row, a bracket or a star would be read as part of that command.
    return f"{{}}{escaped}" if escaped.startswith(("[", "*")) else escaped


def _latex_row(table: Table, row: Sequence[str]) -> str:
    cells = list(map(_latex, row))
    for position, column in enumerate(table.cells.columns):
        if position and (row[0], column) in table.best:
            cells[position] = re.sub(r"^\S+", r"\\textbf{\g<0>}", cells[position])
    return " & ".join(cells) + r" \\"


def _alignments(table: Table) -> str:
    """Align each column but the first. A column of sentences wraps, to stay on the page."""
    longest = table.cells.iloc[:, 1:].map(len).max()
    return "".join(r"p{0.5\linewidth}" if length > LONGEST_UNWRAPPED else "r" for length in longest)


def as_latex(tables: Sequence[Table], provenance: Sequence[str]) -> str:
    """Write the tables as LaTeX to \\input. They need no package."""
    lines = [f"% {one_line(line)}" for line in provenance]
    for table in tables:
        head, *body = (_latex_row(table, row) for row in _rows(table))
        title = re.sub(r"^Table [^:]*: (.)", lambda found: found[1].upper(), table.title)
        bold = " The best of each column is in bold." if table.best else ""
        lines += [
            "",
            r"\begin{table}[ht]\centering\scriptsize",
            rf"\caption{{{_latex(title)}. {_latex(table.caption)}{bold}}}",
            rf"\begin{{tabular}}{{l{_alignments(table)}}}",
            *(r"\hline", head, r"\hline", *body, r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
