"""Building the whole site: the lessons, the playground, and the index."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count, delayed

from goodsim.experiment.processes import process_pool
from goodsim.lessons.files import read_lesson
from goodsim.live import assets
from goodsim.live.page import PAGE_SHEET
from goodsim.site import pages
from goodsim.site.folder import check_folder, write_site
from goodsim.site.solving import SolvedPart, solve_cover, solve_playground_set, solve_step

# Each holds a few hundred megabytes, and beyond this many the longest job sets the time.
MOST_WORKERS = 6
# Beyond these, the lecturer is told what to make lighter.
MOST_BYTES, MOST_PAGE_BYTES = 50_000_000, 2_500_000


@dataclass(frozen=True)
class BuiltSite:
    n_bytes: int
    warnings: tuple[str, ...]


def build_site(
    out: Path,
    lessons: Sequence[Path],
    playground_sets: Sequence[str],
    report: Callable[[str, float], object] = lambda words, share: None,
    n_workers: int | None = None,
) -> BuiltSite:
    """Solve every page, and then write the site. `report` gets the stage and the share done."""
    course = list(map(read_lesson, lessons))
    # Now, and not after minutes of solving.
    check_folder(out, [pages.INDEX, pages.PLAYGROUND, *map(pages.lesson_file, course)])
    set_names = {key: f"the playground's {key}" for key in playground_sets}
    jobs = {name: delayed(solve_playground_set)(key) for key, name in set_names.items()}
    jobs["the index"] = delayed(solve_cover)()
    step_names = [
        [f"lesson {number}, step {at + 1}" for at in range(len(lesson.steps))]
        for number, lesson in enumerate(course)
    ]
    for number, names in enumerate(step_names):
        for at, name in enumerate(names):
            following = pages.link_after(course, number, at)
            jobs[name] = delayed(solve_step)(lessons[number].absolute(), at, following)

    solved: dict[str, SolvedPart] = {}
    pool = process_pool(n_workers or min(cpu_count(), MOST_WORKERS), ordered=True)
    results = pool(jobs.values())
    for name in jobs:
        report(f"Solving {name} ({len(solved) + 1} of {len(jobs)})", len(solved) / len(jobs))
        solved[name] = next(results)
    list(results)  # which lets the workers go

    script, style = assets.script("offline"), assets.style(PAGE_SHEET)
    version = hashlib.blake2b((script + style).encode(), digest_size=4).hexdigest()
    # Without .nojekyll, GitHub Pages leaves out a lesson whose name starts with "_".
    files = {pages.SCRIPT: script, pages.STYLE: style, ".nojekyll": ""}
    for each in solved.values():
        for key, packed in each.parts.items():
            files[f"{pages.PART_FOLDER}/{key}.js"] = f'document.currentScript.packed="{packed}";\n'
    for number, names in enumerate(step_names):
        templates = "".join(solved[name].html for name in names)
        steps = [solved[name].data for name in names]
        page = pages.lesson_page(course, number, templates, steps, version)
        files[pages.lesson_file(course[number])] = page
    sets = {key: solved[name].data for key, name in set_names.items()}
    files[pages.PLAYGROUND] = pages.playground_page(sets, version)
    files[pages.INDEX] = pages.index_page(course, solved["the index"].data, version)
    report("Writing the files", 1.0)
    write_site(out, files)
    warnings = dict.fromkeys(warning for each in solved.values() for warning in each.warnings)
    sizes = {name: len(content.encode()) for name, content in files.items()}
    return BuiltSite(sum(sizes.values()), (*warnings, *_size_warnings(sizes, solved)))


def _size_warnings(sizes: Mapping[str, int], solved: Mapping[str, SolvedPart]) -> Iterator[str]:
    for name, size in sizes.items():
        if name.endswith(".html") and size > MOST_PAGE_BYTES:
            yield f"{name} is {size / 1e6:.1f} MB, and will open slowly. Give it smaller images."
    if sum(sizes.values()) > MOST_BYTES:
        weights = {name: sum(map(len, each.parts.values())) for name, each in solved.items()}
        steps = [name for name in weights if name.startswith("lesson")]
        heaviest = max(steps, key=weights.__getitem__)
        yield (
            f"The site is over {MOST_BYTES / 1e6:g} MB. Its heaviest step is {heaviest}, with "
            f"{weights[heaviest] / 1e6:.1f} MB. Fewer controls or fewer points make a step lighter."
        )
