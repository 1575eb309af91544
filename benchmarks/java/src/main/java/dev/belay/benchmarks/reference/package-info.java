/** Plain Java that shares nothing with Belay, to check each benchmark's result. */
package dev.belay.benchmarks.reference;
