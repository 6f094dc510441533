"""Run the benchmarks, and print them as Markdown."""

import argparse
import os
import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import (
    accuracy,
    classroom,
    comparing,
    departures,
    explore,
    itml,
    live,
    lmnn,
    pairs,
    penalties,
    programs,
    reading,
    release,
    scale,
    sentences,
    site,
    study,
    tables,
    tuning,
)

PACKAGES = ("numpy", "scipy", "scikit-learn", "cvxpy", "highspy", "streamlit", "plotly")


def main() -> None:
    benchmarks: dict[str, Callable[[], None]] = {
        "similarity": programs.similarity,
        "penalties": penalties.penalties,
        "online": penalties.online,
        "embedding": penalties.exact_embedding,
        "classifier": programs.classifier,
        "lmnn": lambda: lmnn.lmnn(arguments.peers),
        "itml": lambda: itml.itml(arguments.peers),
        "pairs": lambda: pairs.pairs(arguments.peers),
        "sentences": lambda: sentences.sentences(arguments.text),
        "comparing": lambda: comparing.comparing(arguments.cases),
        "explore": explore.explore,
        "live": live.live,
        "shapes": live.shapes,
        "classroom": classroom.classroom,
        "leaving": classroom.leaving,
        "site": site.site,
        "accuracy": accuracy.accuracy,
        "scale": scale.scale,
        "classes": accuracy.many_classes,
        "digits": accuracy.ten_digits,
        "departures": departures.departures,
        "tuning": tuning.tuning,
        "release-app": lambda: release.beside_release(release.app),
        "release-model": lambda: release.beside_release(release.model),
        "release-study": lambda: release.beside_release(release.study, repeats=2),
        "growth": release.growth,
        "reading": reading.reading,
        "tables": lambda: tables.tables(arguments.tables),
        "study": lambda: study.study(arguments.peers),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(benchmarks)}; by default all")
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers/bin/python"))
    parser.add_argument("--tables", type=Path, help="a folder of tables, each with its label")
    parser.add_argument("--text", type=Path, help="a folder of sentences or their embeddings")
    parser.add_argument(
        "--cases", nargs="+", choices=comparing.CASES, default=comparing.CASES, help="of comparing"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(benchmarks):
        parser.error(f"no benchmark is named {', '.join(unknown)}")

    print(f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores;")
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES))
    with threadpool_limits(1):  # peers too are faster so, at these sizes
        for name in arguments.names or benchmarks:
            benchmarks[name]()


if __name__ == "__main__":
    main()
