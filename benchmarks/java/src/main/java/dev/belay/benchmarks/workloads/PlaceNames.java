package dev.belay.benchmarks.workloads;

import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import dev.belay.benchmarks.harness.SkippedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.zip.GZIPInputStream;

/** A million real place names in many scripts, shuffled. */
record PlaceNames(List<String> all) {
  private static final DataFile FILE = new DataFile("places/places.txt.gz");

  static PlaceNames read() throws IOException, SkippedException {
    FILE.requireAvailable();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FILE.path()))) {
      List<String> names = new ArrayList<>(new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList());
      Collections.shuffle(names, new Random(1));
      return new PlaceNames(names);
    }
  }

  List<String> left() {
    return all.subList(0, all.size() / 2);
  }

  List<String> right() {
    return all.subList(all.size() / 2, all.size() / 2 * 2);
  }

  /**
   * Returns the median speed of a call that has been warmed up. One call can outlast all of JMH's iterations, so this
   * keeps its own schedule: calls until the measuring time is spent.
   */
  static double callsPerSecond(Settings settings, Runnable call) {
    DoubleStream.Builder seconds = DoubleStream.builder();
    long end = System.nanoTime() + settings.effort().measuringTime().toNanos();
    do {
      long start = System.nanoTime();
      call.run();
      seconds.add((System.nanoTime() - start) / 1e9);
    } while (System.nanoTime() - end < 0);
    return 1 / Median.of(seconds.build().toArray());
  }
}
