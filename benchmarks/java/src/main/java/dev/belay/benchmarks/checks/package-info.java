/** Checks of each benchmark's result, at sizes where the plain reference alone would take too long. */
package dev.belay.benchmarks.checks;
