"""What defines a study. How it is spread over processes does not."""

from dataclasses import asdict, dataclass
from typing import Any

from goodsim.analysis.settings import Settings
from goodsim.analysis.study.protocol import PAPER, PROTOCOLS, Job
from goodsim.datasets.catalog import PAPER_SETS, load_dataset
from goodsim.rules import RULES, one_of, whole_number


@dataclass(frozen=True)
class Options:
    datasets: tuple[str, ...] = PAPER_SETS
    splits: int = 100
    seed: int = 0
    scaling: str = "sphere"
    protocol: str = PAPER

    def __post_init__(self) -> None:
        if not self.datasets:
            raise ValueError("--datasets must name at least one dataset.")
        whole_number(1, 100_000).check("--splits", self.splits)
        RULES["seed"].check("--seed", self.seed)
        RULES["scaling"].check("--scaling", self.scaling)
        one_of(*PROTOCOLS).check("--protocol", self.protocol)

    def as_flags(self) -> dict[str, Any]:
        return asdict(self) | {"datasets": ",".join(self.datasets)}

    @property
    def command(self) -> str:
        return "goodsim study " + " ".join(f"--{k} {v}" for k, v in self.as_flags().items())

    def jobs(self) -> list[Job]:
        """The datasets take turns, so that the time left can be told from the time so far."""
        datasets = {name: load_dataset(name) for name in self.datasets}
        settings = {
            name: Settings.for_dataset(dataset).replace(seed=self.seed, scaling=self.scaling)
            for name, dataset in datasets.items()
        }
        return [
            Job(name, datasets[name], settings[name], self.protocol, index)
            for index in range(self.splits)
            for name in self.datasets
        ]
