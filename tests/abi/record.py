"""Writes the baselines from the present interfaces. scripts/record-abi runs it."""

import c_interface
import java_interface

if __name__ == "__main__":
    exports = "".join(f"{name}\n" for name in c_interface.functions(c_interface.HEADERS))
    c_interface.BASELINE.with_name("exports.txt").write_text(exports)
    c_interface.BASELINE.write_text(c_interface.describe(c_interface.HEADERS))
    java_interface.BASELINE.write_text(java_interface.describe(java_interface.LIBRARY))
