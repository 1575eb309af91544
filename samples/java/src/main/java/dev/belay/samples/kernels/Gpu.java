package dev.belay.samples.kernels;

import dev.belay.Device;
import dev.belay.samples.cli.Console;

/** For the samples that can show nothing without launching a kernel. */
final class Gpu {
  private Gpu() {}

  /** Returns whether the device is a GPU, and prints an error if it is not. */
  static boolean require(Device device, String sample, Console console) {
    if (!device.isGpu()) {
      console.error(
          "%s launches CUDA kernels, so it needs a GPU, but the device is %s; the sample 'devices' lists the others"
              .formatted(sample, device.id()));
    }
    return device.isGpu();
  }
}
