package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.belay.reference.Plain;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Life inside someone else's JVM. The children run under -Xcheck:jni, so a complaint of its would show too. */
class EmbeddingTest extends OnEachDevice {
  private static final int EXIT_STATUS = 42;

  @TempDir Path folder;

  @Test
  void twoClassLoadersEachGetAWorkingLibrary() throws Exception {
    String library = ChildJvm.locationOf(Device.class).toString();
    String tests = ChildJvm.locationOf(Application.class).toString();
    assertThat(ChildJvm.run(folder, List.of(), Container.class, deviceId, library, tests))
        .isEqualTo(new ChildJvm(0, "9.0 refused\n".repeat(4)));
  }

  @Test
  void aDiscardedClassLoaderIsCollectedAndItsCopyOfTheLibraryIsReused() throws Exception {
    String library = ChildJvm.locationOf(Device.class).toString();
    String tests = ChildJvm.locationOf(Undeployed.class).toString();
    assertThat(ChildJvm.run(folder, List.of("-Dbelay.tmpdir=" + folder), Redeploys.class, deviceId, library, tests))
        .isEqualTo(new ChildJvm(0, "9.0 refused\n".repeat(Redeploys.ROUNDS)));
  }

  @Test
  void returningFromMainWithOpenHandlesEndsTheJvm() throws Exception {
    assertThat(ChildJvm.run(folder, List.of(), LeavesEverythingOpen.class, deviceId))
        .isEqualTo(new ChildJvm(0, "49151.0\n"));
  }

  @Test
  void exitingAmidCallsKeepsTheStatusAndLetsAShutdownHookWork() throws Exception {
    assumeRealHardware("its jobs are large, and the fake driver runs one at a time");
    assertThat(ChildJvm.run(folder, ChildJvm.COMPILES, ExitsAmidCalls.class, deviceId))
        .isEqualTo(new ChildJvm(EXIT_STATUS, "9.0\n"));
  }

  /** Deploys the application twice, as an application server would, and uses the two in turn. */
  static final class Container {
    public static void main(String[] arguments) throws Exception {
      URL[] path = {Path.of(arguments[1]).toUri().toURL(), Path.of(arguments[2]).toUri().toURL()};
      List<Runnable> applications = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        Class<?> type = new URLClassLoader(path, null).loadClass(Application.class.getName());
        applications.add((Runnable) type.getConstructor(String.class).newInstance(arguments[0]));
      }
      applications.forEach(Runnable::run);
      applications.forEach(Runnable::run);
    }
  }

  /** Deploys the application again and again, each time after the last class loader has been collected. */
  static final class Redeploys {
    static final int ROUNDS = 10;

    public static void main(String[] arguments) throws Exception {
      URL[] path = {Path.of(arguments[1]).toUri().toURL(), Path.of(arguments[2]).toUri().toURL()};
      for (int round = 0; round < ROUNDS; round++) {
        WeakReference<ClassLoader> loader = deploy(path, arguments[0]);
        for (int attempt = 0; !loader.refersTo(null); attempt++) {
          ChildJvm.require(attempt < 200, "the class loader is never collected");
          System.gc();
          Thread.sleep(10);
        }
      }
      // The JVM frees a library's name on a thread of its own, so a round may come too soon for the last one's copy.
      List<String> copies = mappedCopies();
      ChildJvm.require(!copies.isEmpty() && copies.size() <= ROUNDS / 2, copies);
    }

    /** On Windows a copy's file cannot be deleted while it is mapped, and every other one has been. */
    private static List<String> mappedCopies() throws IOException {
      if (File.separatorChar == '\\') {
        return List.of(new File(".").list((folder, name) -> name.endsWith(".spent")));
      }
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains(" r-xp ") && line.matches(".*/belay[^/]*\\.so \\(deleted\\)"))
          .toList();
    }

    private static WeakReference<ClassLoader> deploy(URL[] path, String deviceId) throws Exception {
      try (URLClassLoader loader = new URLClassLoader(path, null)) {
        loader.loadClass(Undeployed.class.getName()).getMethod("runAndStop", String.class).invoke(null, deviceId);
        return new WeakReference<>(loader);
      }
    }
  }

  /** Closes its context, but leaves a scope unclosed in a static field. Its transfer involves native threads. */
  public static final class Undeployed {
    private static Application application;

    public static void runAndStop(String deviceId) {
      application = new Application(deviceId);
      application.run();
      application.scope.buffer(HostArray.of(ByteBuffer.allocateDirect(8 << 20)));
      application.scope.context().close();
    }
  }

  /** The catch works only if the glue throws this class loader's own exception class. */
  public static final class Application implements Runnable {
    private final Scope scope;

    public Application(String deviceId) {
      scope = Context.open(Device.of(deviceId)).scope();
    }

    @Override
    public void run() {
      Matrix three = scope.column(3f);
      System.out.print(scope.matmul(three, three).toFloatArray()[0]);
      try {
        scope.matmul(three, scope.column(1f, 2f));
      } catch (ShapeException e) {
        System.out.println(" refused");
      }
    }
  }

  /** The transfer is large enough to involve native threads, which must not keep the JVM waiting. */
  static final class LeavesEverythingOpen {
    public static void main(String[] arguments) {
      Scope scope = Context.open(Device.of(arguments[0])).scope();
      scope.network(new NetworkShape(Cell.SUMMED_GATE, 2, 2, 2));
      scope.strings(List.of("open"), Normalization.words());
      float[][] rows = new float[256][];
      Arrays.fill(rows, Plain.counting(49_152));
      Matrix matrix = scope.matrix(rows);
      System.out.println(matrix.toFloatRows()[255][49_151]);
      scope.matmul(matrix, matrix.transpose());
    }
  }

  static final class ExitsAmidCalls {
    public static void main(String[] arguments) throws InterruptedException {
      Context context = Context.open(Device.of(arguments[0]));
      Matrix three = context.scope().column(3f);
      Runnable hook = () -> System.out.println(context.scope().matmul(three, three).toFloatArray()[0]);
      Runtime.getRuntime().addShutdownHook(new Thread(hook));

      List<Consumer<Scope>> jobs = List.of(Jobs::multiply, Jobs::multiply, Jobs::evolve, Jobs::match, Jobs::search);
      CountDownLatch busy = new CountDownLatch(jobs.size());
      for (Consumer<Scope> job : jobs) {
        Thread daemon = new Thread(() -> repeatForever(context, job, busy));
        daemon.setDaemon(true);
        daemon.start();
      }
      busy.await();
      System.exit(EXIT_STATUS);
    }

    private static void repeatForever(Context context, Consumer<Scope> job, CountDownLatch busy) {
      for (long round = 0; ; round++) {
        try (Scope scope = context.scope()) {
          job.accept(scope);
        }
        if (round == 0) {
          busy.countDown();
        }
      }
    }
  }

  /** Each spends nearly all of its time in native code. */
  static final class Jobs {
    private static final float[] VALUES = new float[64 * 65_536];
    private static final List<String> WORDS = Plain.words(new Random(1), 2000, 12);

    static void multiply(Scope scope) {
      Matrix matrix = scope.matrix(64, 65_536, VALUES);
      scope.matmul(matrix, matrix.transpose()).toFloatArray();
    }

    static void evolve(Scope scope) {
      Population population = scope.population(Collections.nCopies(100, new NetworkShape(Cell.GRU, 16, 1, 1)));
      Matrix series = scope.zeros(ElementType.F32, 200, 1);
      scope.errors(population, series, series).toFloatArray();
    }

    static void match(Scope scope) {
      scope.matchWithin(scope.strings(WORDS, Normalization.words()), Similarity.levenshtein().best(1));
    }

    static void search(Scope scope) {
      scope.strings(WORDS, Normalization.words()).search(WORDS, Similarity.levenshtein().best(1));
    }
  }
}
