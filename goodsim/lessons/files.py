"""Reading a lesson from Markdown. docs/lessons.md describes the format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from goodsim import rules
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.lessons.scenes import Scene, SettingError, check, list_of, some_of
from goodsim.lessons.values import Values
from goodsim.methods.parameters import SLIDERS
from goodsim.paths import LESSONS

FOLDER_VARIABLE = "GOODSIM_LESSONS"
MOST_SCENES = 6
# Not after a letter or a brace, so that LaTeX's \frac{a.b}{c} is left alone.
QUOTED_VALUE = re.compile(r"(?<![\w}])\{([A-Za-z]\w*\.\w+)\}")
# Reading can take a fit or two, which a class that arrives together must not each repeat.
_LESSON_CACHE = WorkCache()
_CHOICE = re.compile(r"[-*]\s\[([\sxX])\]\s+(\S.*)")  # pasted text has no-break spaces
_CLAIMS = list_of('a list such as ["after.accuracy > 0.9"]', lambda claim: isinstance(claim, str))
_TABLES = list_of(f"written [[after]], 1 to {MOST_SCENES} times", lambda it: isinstance(it, dict))
_SCENES = rules.Rule(_TABLES.wanted, lambda it: _TABLES.accepts(it) and 1 <= len(it) <= MOST_SCENES)

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Step:
    title: str
    question: str
    choices: tuple[str, ...]
    right: int
    answer: str
    before: Scene
    after: tuple[Scene, ...]
    controls: tuple[str, ...]
    claims: dict[str, int]  # each with its line


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    introduction: str
    steps: tuple[Step, ...]

    @property
    def name(self) -> str:
        return self.path.stem


class _LineError(Exception):
    def __init__(self, line: int, message: object) -> None:
        super().__init__(f"line {line}: {message}")


def lesson_files(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.glob("*.md") if path.stem.lower() != "readme")
    if not found:
        raise DataError(f"There is no lesson in {folder}. Name a folder with .md files.")
    return found


def course_files(own: Path | None = None) -> list[Path]:
    """List the bundled lessons, then a lecturer's own. One of the same name replaces ours."""
    bundled = sorted(lesson_files(LESSONS), key=lambda path: int(path.stem.partition("-")[0]))
    paths = bundled + (lesson_files(own) if own else [])
    return list({path.stem: path for path in paths}.values())


def read_lessons(paths: list[Path]) -> tuple[dict[str, Lesson], list[str]]:
    """Read the lessons by name, and the first mistake of every file that has one."""
    found, mistakes = {}, []
    for path in paths:
        try:
            found[path.stem] = read_lesson(path)
        except DataError as error:
            mistakes.append(str(error))
    return found, mistakes


def check_lessons(folder: Path) -> None:
    if mistakes := read_lessons(lesson_files(folder))[1]:
        raise DataError("\n".join(mistakes))


def read_lesson(path: Path) -> Lesson:
    try:
        content = path.read_bytes()
        return _LESSON_CACHE.get((path, content), lambda: _lesson(path, content))
    except OSError as error:
        raise DataError(f"Cannot read {path.name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path.name}, line {line}: Save the file as UTF-8.") from None
    except _LineError as error:
        raise DataError(f"{path.name}, {error}") from None


def _lesson(path: Path, content: bytes) -> Lesson:
    sections: list[Lines] = [[]]
    is_fenced = False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", content.decode("utf-8-sig")), start=1):
        is_fenced ^= line.startswith("```")
        if line.startswith("## ") and not is_fenced:
            sections.append([])
        if line.strip() or sections[-1]:
            sections[-1].append((number, line.rstrip()))
    head, *steps = sections
    if not head or not head[0][1].startswith("# "):
        raise _LineError(head[0][0] if head else 1, "Start with the lesson's title, after '# '.")
    if not steps:
        raise _LineError(head[-1][0], "The lesson has no step. Start one with '## '.")
    for number, line in head:
        if QUOTED_VALUE.search(line):
            raise _LineError(number, "Only a step can quote a value. Move this into one.")
    return Lesson(path, head[0][1][2:].strip(), _text(head[1:]), tuple(map(_step, steps)))


def _text(lines: Lines) -> str:
    return "\n".join(line for _, line in lines).strip()


def _step(lines: Lines) -> Step:
    (start, heading), *rest = lines
    fences = [at for at, (_, line) in enumerate(rest) if line.startswith("```")]
    if not fences or rest[fences[0]][1].replace(" ", "").lower() != "```toml":
        raise _LineError(start, "The step has no settings. Add a block that opens with ```toml.")
    if len(fences) < 2:
        raise _LineError(rest[fences[0]][0], "This block is never closed. End it with ```.")
    block, prose = rest[fences[0] : fences[1]], rest[: fences[0]] + rest[fences[1] + 1 :]
    before, after, controls, claims = _settings(block)

    matches = (_CHOICE.fullmatch(line) for _, line in prose)
    choices = {at: found for at, found in enumerate(matches) if found}
    right = [position for position, found in enumerate(choices.values()) if found[1].strip()]
    if len(choices) < 2 or len(right) != 1:
        line = prose[min(choices)][0] if choices else start
        raise _LineError(line, "Give two or more choices, as '- [ ] …', and mark one '- [x] …'.")
    for number, words in prose[min(choices) : max(choices)]:
        if words and not _CHOICE.fullmatch(words):
            raise _LineError(number, "Keep each choice on one line, with nothing between them.")
    values = Values(before, after)
    try:
        for number, words in prose:  # noqa: B007
            for name in QUOTED_VALUE.findall(words):
                values.find(name)
        for claim, number in claims.items():  # noqa: B007
            values.parse_claim(claim)
    except ValueError as error:
        raise _LineError(number, error) from None
    title, texts = heading[3:].strip(), tuple(found[2] for found in choices.values())
    question, answer = _text(prose[: min(choices)]), _text(prose[max(choices) + 1 :])
    return Step(title, question, texts, right[0], answer, before, after, controls, claims)


def _settings(block: Lines) -> tuple[Scene, tuple[Scene, ...], tuple[str, ...], dict[str, int]]:
    """Read a step's scenes, controls and claims from its TOML block, with its opening fence."""
    try:
        given = tomllib.loads("\n".join(line for _, line in block[1:]))
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        message = re.sub(r" \(at .*\)$", "", str(error))
        line = block[int(at[1]) if at else -1][0]
        raise _LineError(line, f"This is not TOML: {message}. Text needs quotes.") from None

    def line_of(pattern: str, part: Lines) -> int:
        return next((number for number, line in part if re.search(pattern, line)), part[0][0])

    starts = [at for at, (_, line) in enumerate(block) if line.strip() == "[[after]]"]
    part = block
    try:
        controls = check(some_of(tuple(SLIDERS)), "controls", given.pop("controls", []))
        claims = check(_CLAIMS, "claims", given.pop("claims", []))
        changes = check(_SCENES, "after", given.pop("after", [{}]))
        before, after = Scene.opening().changed(given), []
        for position, change in enumerate(changes):
            part = block[starts[position] :] if position < len(starts) else block
            for key in {"controls", "claims"} & set(change):
                raise SettingError(key, f"Put {key} above the first [[after]].")
            after.append(before.changed(change))
        part = block
        if controls and any({"entries", "learning"} & set(each.views) for each in (before, *after)):
            message = "The views entries and learning have their own controls. Remove these."
            raise SettingError("controls", message)
    except SettingError as error:
        raise _LineError(line_of(rf"\b{re.escape(error.key)}\b\s*[=.\]]", part), error) from None
    except DataError as error:
        raise _LineError(part[0][0], error) from None
    lines = {claim: line_of(re.escape(claim), block) for claim in claims}
    return before, tuple(after), tuple(controls), lines
