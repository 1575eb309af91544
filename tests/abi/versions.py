"""Where the interfaces are recorded: a folder for each minor version. Only the present version's is ever rewritten."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(__file__).with_name("baseline")


def baselines(name: str) -> list[Path]:
    return [folder / name for folder in sorted(FOLDER.iterdir()) if folder.is_dir()]


def record(name: str, description: str) -> None:
    header = (ROOT / "include/capi/belay/base.h").read_text()
    folder = FOLDER / ".".join(re.findall(r"#define BELAY_VERSION_(?:MAJOR|MINOR) (\d+)", header))
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(description)
