package dev.belay.benchmarks.harness;

import dev.belay.Device;

/** What all measurements of a run share. */
public record Settings(Device device, Effort effort, boolean withBaselines) {}
