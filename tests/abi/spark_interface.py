"""Checks the API of belay-spark against its baselines, or records it.

That takes Spark's jars, so scripts/test spark and scripts/record-abi --spark run it, and scripts/test abi does not.
"""

import argparse
import os
import sys
from pathlib import Path

import versions
from java_interface import Api, breaks, describe

SOURCES = Path(__file__).resolve().parents[2] / "bindings" / "java" / "spark" / "src" / "main" / "java"
BASELINE = "belay-spark.sig"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "record"])
    parser.add_argument("--class-path", required=True, help="the jars of Belay and Spark")
    arguments = parser.parse_args()

    api = Api(SOURCES, "dev.belay.spark", tuple(arguments.class_path.split(os.pathsep)))
    if arguments.action == "record":
        versions.record(BASELINE, describe(api))
        return
    for baseline in versions.baselines(BASELINE):
        if report := breaks(baseline.read_text(), api):
            sys.exit(f"this would break programs that were built against {baseline.parent.name}:\n{report}")
    print(f"{api.package} is compatible with its baselines")


if __name__ == "__main__":
    main()
