package dev.belay;

import static dev.belay.ChildJvm.require;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainStrings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Memory stays flat under a long load. A child's heap is small and all resident, so any growth is native. */
@Timeout(value = 6, unit = TimeUnit.MINUTES)
class EnduranceTest extends OnEachDevice {
  /** Less than a million of malloc's smallest blocks, or than 2 KiB for each of ten thousand threads. */
  private static final long ALLOWED_GROWTH_KIB = 16 << 10;

  @TempDir Path folder;

  @Test
  void aServiceAnswersAMillionRequestsWhileItsTableIsReloaded() throws Exception {
    assertStaysFlat(Service.class);
  }

  /** A cuBLAS handle for each would take hundreds of GiB. */
  @Test
  void tenThousandShortLivedThreadsLeaveNothingBehind() throws Exception {
    assertStaysFlat(ShortLivedThreads.class);
  }

  private void assertStaysFlat(Class<?> program) throws Exception {
    assumeRealHardware("it makes a million calls, and measures the process");
    List<String> options = new ArrayList<>(ChildJvm.COMPILES);
    options.addAll(List.of("-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    ChildJvm child = ChildJvm.run(folder, options, program, deviceId);
    assertThat(child.output()).matches("0 allocations, -?\\d+ KiB more\n");
    assertThat(child.exitStatus()).isZero();
    assertThat(Long.parseLong(child.output().split(" ")[2])).isLessThan(ALLOWED_GROWTH_KIB);
  }

  /** What the children share, apart from the test class, whose libraries they do not have. */
  static final class Load {
    static long residentKib() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }

    static void onNewThreads(int count, Runnable work) throws ExecutionException, InterruptedException {
      List<Future<?>> tasks = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        FutureTask<?> task = new FutureTask<>(work, null);
        tasks.add(task);
        new Thread(task).start();
      }
      for (Future<?> task : tasks) {
        task.get();
      }
    }

    static void report(Context context, long earlierKib) throws IOException {
      context.await();
      long allocations = context.memoryStats().allocations();
      System.out.println(allocations + " allocations, " + (residentKib() - earlierKib) + " KiB more");
    }
  }

  static final class ShortLivedThreads {
    private static final int AT_ONCE = 50;

    public static void main(String[] arguments) throws Exception {
      Context context = Context.open(Device.of(arguments[0]));
      multiplyOnNewThreads(context, 1000);
      long earlierKib = Load.residentKib();
      multiplyOnNewThreads(context, 10_000);
      Load.report(context, earlierKib);
    }

    private static void multiplyOnNewThreads(Context context, int count) throws Exception {
      for (int started = 0; started < count; started += AT_ONCE) {
        Load.onNewThreads(AT_ONCE, () -> multiply(context));
      }
    }

    private static void multiply(Context context) {
      try (Scope scope = context.scope()) {
        Matrix matrix = scope.matrix(new float[][] {{1, 2}, {3, 4}});
        require(scope.matmul(matrix, matrix).get(1, 1) == 22, "a wrong product");
      }
    }
  }

  static final class Service {
    private static final int CLIENTS = 64;
    private static final int REQUESTS_PER_RELOAD = 1000;
    private static final double THRESHOLD = 0.6;
    private static final MatchQuery QUERY = Similarity.levenshtein().atLeast(THRESHOLD);
    private static final List<String> SOUGHT = Plain.words(new Random(0), 7, 5);

    private final Context context;
    private final AtomicReference<Edition> current = new AtomicReference<>();

    private record Edition(StringSet set, List<List<Match>> answers) {}

    Service(Context context) {
      this.context = context;
      current.set(load(-1));
    }

    public static void main(String[] arguments) throws Exception {
      Service service = new Service(Context.open(Device.of(arguments[0])));
      service.serve(50_000);
      long earlierKib = Load.residentKib();
      service.serve(1_000_000);
      service.current.get().set.close();
      Load.report(service.context, earlierKib);
    }

    private void serve(int requests) throws Exception {
      AtomicInteger started = new AtomicInteger();
      Load.onNewThreads(
          CLIENTS,
          () -> {
            for (int i = started.getAndIncrement(); i < requests; i = started.getAndIncrement()) {
              if (i % REQUESTS_PER_RELOAD == 0) {
                current.getAndSet(load(i)).set.close();
              }
              answer(i % SOUGHT.size());
            }
          });
    }

    /** A request that finds its table closed asks the next one. */
    private void answer(int question) {
      while (true) {
        Edition edition = current.get();
        try {
          List<Match> matches = edition.set.search(SOUGHT.get(question), QUERY);
          require(matches.equals(edition.answers.get(question)), matches);
          return;
        } catch (ClosedException e) {
          require(current.get() != edition, e);
        }
      }
    }

    private Edition load(int seed) {
      List<String> table = Plain.words(new Random(seed), 16, 5);
      try (Scope scope = context.scope()) {
        return new Edition(
            scope.keep(scope.strings(table, Normalization.none())),
            SOUGHT.stream().map(each -> PlainStrings.matches(List.of(each), table, THRESHOLD, Match::new)).toList());
      }
    }
  }
}
