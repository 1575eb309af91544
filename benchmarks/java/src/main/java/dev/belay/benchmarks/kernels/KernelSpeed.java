package dev.belay.benchmarks.kernels;

import dev.belay.Context;
import dev.belay.Kernel;
import dev.belay.KernelModule;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import dev.belay.benchmarks.harness.SkippedException;
import dev.belay.benchmarks.kernels.Jobs.Job;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Times each kernel of the suite as nvcc builds it, and as Belay does with and without checks. All three are launched
 * through Belay, in turns, and timed by the host's clock, so the time of a launch's proof counts too.
 */
public record KernelSpeed(Slowdowns unchecked, Slowdowns checked) {
  /** Prints a line for each kernel as it goes. */
  public static KernelSpeed measure(Settings settings) throws IOException, InterruptedException, SkippedException {
    Map<String, ModuleSource> cubins = Sources.builtByNvcc(settings.device());
    KernelSpeed result = new KernelSpeed(new Slowdowns(), new Slowdowns());
    try (Context context = Context.open(settings.device())) {
      Scope s = context.scope();
      Map<String, List<KernelModule>> builds = new HashMap<>();
      for (String file : Sources.FILES) {
        ModuleSource source = ModuleSource.cuda(Sources.text(file)).withName(file);
        builds.put(file, List.of(s.compile(cubins.get(file)), s.compile(source.unchecked()), s.compile(source)));
      }
      for (Job job : Jobs.in(s)) {
        List<Kernel> kernels = builds.get(job.file()).stream().map(module -> module.kernel(job.kernel())).toList();
        verify(s, job, kernels);
        double[] seconds = time(s, job, kernels, settings);
        result.unchecked.add(seconds[1] / seconds[0]);
        result.checked.add(seconds[2] / seconds[0]);
        System.err.printf("  %-18s nvcc %9.1f us, unchecked %5.2f times that, checked %5.2f%s%n", job.kernel(),
            1e6 * seconds[0], seconds[1] / seconds[0], seconds[2] / seconds[0],
            kernels.get(2).provedLaunches() > 0 ? ", with a proof" : "");
      }
    }
    return result;
  }

  /**
   * Checked and unchecked must agree bit for bit. nvcc's build may differ slightly: it also fuses multiply-adds as it
   * assembles.
   */
  private static void verify(Scope outer, Job job, List<Kernel> kernels) {
    try (Scope s = outer.scope()) {
      Matrix[] outputs = new Matrix[kernels.size()];
      for (int build = 0; build < outputs.length; build++) {
        s.fill(job.output(), 0);
        job.launches().accept(kernels.get(build));
        outputs[build] = s.copyOf(job.output());
      }
      double size = s.norm(outputs[0]).get(0, 0);
      double fromNvcc = s.norm(outputs[1].minus(outputs[0])).get(0, 0);
      double fromUnchecked = s.norm(outputs[2].minus(outputs[1])).get(0, 0);
      Verify.that(size > 0 && fromNvcc <= 1e-4 * size && fromUnchecked == 0,
          () -> "%s: of a norm of %s, unchecked is %s from nvcc's build, and checked %s from unchecked"
              .formatted(job.kernel(), size, fromNvcc, fromUnchecked));
    }
  }

  private static double[] time(Scope s, Job job, List<Kernel> kernels, Settings settings) {
    double wanted = settings.effort().iterationTime().toNanos() / 1e9 / 30;
    int repeats = (int) Math.ceil(wanted / seconds(s, job, kernels.get(0), 1));
    int warmups = settings.effort().warmups();
    double[][] samples = new double[kernels.size()][warmups + 2 * settings.effort().iterations()];
    for (int turn = 0; turn < samples[0].length; turn++) {
      for (int build = 0; build < samples.length; build++) {
        samples[build][turn] = seconds(s, job, kernels.get(build), repeats);
      }
    }
    return Arrays.stream(samples).mapToDouble(own -> Median.of(Arrays.copyOfRange(own, warmups, own.length))).toArray();
  }

  private static double seconds(Scope s, Job job, Kernel kernel, int repeats) {
    long start = System.nanoTime();
    for (int i = 0; i < repeats; i++) {
      job.launches().accept(kernel);
    }
    s.await();
    return (System.nanoTime() - start) / 1e9 / repeats;
  }
}
