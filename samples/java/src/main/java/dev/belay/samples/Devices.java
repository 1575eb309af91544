package dev.belay.samples;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import picocli.CommandLine.Command;

/** Answers "what will run my code, and why not the GPU?". */
@Command(
    name = "devices",
    description = {
      "Lists the devices, why any is unusable, and which is best.",
      "Then opens the one that --device names, and fails unless it is healthy."
    })
public final class Devices implements Program {
  private static final double BYTES_PER_GIB = 1L << 30;

  @Override
  public boolean run(Device chosen, Console console) {
    for (Device device : Device.all()) {
      describe(device, console);
    }
    Device best = Device.best();
    console.result("\nbest: %s", best.id());
    best.reason().ifPresent(reason -> console.result("  %s", reason));

    try (Context context = Context.open(chosen)) {
      context.checkHealth();
      console.result("\n%s is healthy", chosen.id());
    }
    return true;
  }

  private static void describe(Device device, Console console) {
    console.result("%s", device);
    if (device.isUsable()) {
      String processors = device.isGpu() ? "multiprocessors" : "threads";
      console.result("  %d %s, %.1f GiB", device.processors(), processors, device.memoryBytes() / BYTES_PER_GIB);
    } else {
      console.result("  unusable: %s", device.reason().orElseThrow());
    }
    if (!device.details().isEmpty()) {
      console.result("  %s", device.details());
    }
  }
}
