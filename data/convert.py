"""Write the bundled CSV files from R's mlbench package. README.md, beside this, has the steps."""

import argparse
from pathlib import Path

import pandas as pd
import rdata

# Our name: mlbench's name, and the label's column.
TABLES = {
    "breast": ("BreastCancer", "Class"),
    "ionosphere": ("Ionosphere", "Class"),
    "pima": ("PimaIndiansDiabetes", "diabetes"),
    "sonar": ("Sonar", "Class"),
}


def convert(folder: Path, source: str, label: str) -> pd.DataFrame:
    table = rdata.read_rda(folder / f"{source}.rda", default_encoding="ascii")[source]
    table = table.drop(columns="Id", errors="ignore")
    # A factor's values are its levels, not its codes: Breast's Mitoses has no level 9.
    attributes = table.drop(columns=label).astype(object).apply(pd.to_numeric)
    return attributes.assign(**{label: table[label].astype(str)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="mlbench's folder of .rda files")
    folder = parser.parse_args().folder
    for name, (source, label) in TABLES.items():
        target = Path(__file__).with_name(f"{name}.csv")
        convert(folder, source, label).to_csv(
            target, index=False, float_format="%.10g", lineterminator="\n"
        )


if __name__ == "__main__":
    main()
