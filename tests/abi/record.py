"""Writes the baselines from the present interfaces. scripts/record-abi runs it."""

import c_interface
import cpp_interface
import java_interface
import versions

if __name__ == "__main__":
    exports = "".join(f"{name}\n" for name in c_interface.functions(c_interface.HEADERS))
    (versions.FOLDER / "exports.txt").write_text(exports)
    versions.record(c_interface.BASELINE, c_interface.describe(c_interface.HEADERS))
    versions.record(cpp_interface.BASELINE, cpp_interface.describe(c_interface.HEADERS))
    versions.record(java_interface.BASELINE, java_interface.describe(java_interface.LIBRARY))
