/** The timed jobs, written against Belay's public API as a user would write them. */
package dev.belay.benchmarks.workloads;
