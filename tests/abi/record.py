"""Writes the baselines from the present interfaces. scripts/record-abi runs it."""

import baselines
import c_interface
import cpp_interface
import java_interface

if __name__ == "__main__":
    exports = "".join(f"{name}\n" for name in c_interface.functions(c_interface.HEADERS))
    (baselines.FOLDER / "exports.txt").write_text(exports)
    baselines.record(c_interface.BASELINE, c_interface.describe(c_interface.HEADERS))
    baselines.record(cpp_interface.BASELINE, cpp_interface.describe(c_interface.HEADERS))
    baselines.record(java_interface.BASELINE, java_interface.describe(java_interface.LIBRARY))
