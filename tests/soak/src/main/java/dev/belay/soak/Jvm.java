package dev.belay.soak;

import dev.belay.cli.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** What HotSpot and Linux tell of this process's memory. */
final class Jvm {
  private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}{16})");
  private static final Pattern MAPPING = Pattern.compile("(\\p{XDigit}+)-\\p{XDigit}+ ");
  private static final Pattern RESIDENT = Pattern.compile("(?:Rss|Swap): +(\\d+) kB");

  private Jvm() {}

  static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /**
   * Returns the resident and swapped memory outside the Java heap. Subtracting the heap's size would not do, since an
   * unknown part of it is resident.
   */
  static long bytesOutsideHeap() {
    LongSummaryStatistics heap =
        ADDRESS
            .matcher(diagnose("gcHeapInfo").orElse(""))
            .results()
            .mapToLong(address -> Long.parseUnsignedLong(address.group(1), 16))
            .summaryStatistics();
    if (heap.getCount() == 0) {
      throw new InputException("this JVM does not say where its heap lies; run it on HotSpot with -XX:+UseG1GC");
    }
    diagnose("systemTrimNativeHeap"); // Or what malloc keeps for reuse would count as growth.

    long kibibytes = 0;
    boolean inHeap = false;
    try {
      for (String line : Files.readAllLines(Path.of("/proc/self/smaps"), StandardCharsets.ISO_8859_1)) {
        Matcher mapping = MAPPING.matcher(line);
        Matcher resident = RESIDENT.matcher(line);
        if (mapping.lookingAt()) {
          long start = Long.parseUnsignedLong(mapping.group(1), 16);
          inHeap = start >= heap.getMin() && start < heap.getMax();
        } else if (!inHeap && resident.matches()) {
          kibibytes += Long.parseLong(resident.group(1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return kibibytes * 1024;
  }

  /** Runs one of jcmd's commands, if this JVM has it. */
  private static Optional<String> diagnose(String command) {
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      return Optional.ofNullable(
          (String) ManagementFactory.getPlatformMBeanServer().invoke(commands, command, null, null));
    } catch (JMException e) {
      return Optional.empty();
    }
  }
}
