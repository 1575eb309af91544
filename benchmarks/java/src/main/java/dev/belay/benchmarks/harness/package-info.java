/** Times workloads and their baselines, and reports them. It knows no workload by name. */
package dev.belay.benchmarks.harness;
