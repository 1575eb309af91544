package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainStrings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinTest extends OnEachDevice {
  private static final List<String> LEFT = Plain.words(new Random(1), 150, 6);
  private static final List<String> RIGHT = Plain.words(new Random(2), 200, 6);
  private static final MatchQuery QUERY = Similarity.levenshtein().atLeast(0.5);
  private static final List<Match> EXPECTED = PlainStrings.matches(LEFT, RIGHT, 0.5, Match::new);

  // With nothing alike to prune by, these against themselves take a CPU many minutes, and a GPU many batches.
  private static final List<String> LONG_STRINGS = Plain.words(new Random(3), 100_000, 150);
  private static final MatchQuery SLOW_QUERY = Similarity.levenshtein().best(2);

  @Test
  void theBatchesEndToEndAreTheMatches() {
    Join join = scope.join(plain(LEFT), plain(RIGHT), QUERY);
    assertThat(join.progress()).isZero();
    assertThat(drain(join)).isEqualTo(EXPECTED).isEqualTo(scope.match(plain(LEFT), plain(RIGHT), QUERY));
    assertThat(join.progress()).isEqualTo(1);
    assertThat(join.matchCount()).isEqualTo(EXPECTED.size());
    assertThat(join.nextBatch()).isEmpty();
  }

  @Test
  void withinOneSetEachPairComesOnce() {
    List<Match> expected =
        PlainStrings.matches(LEFT, LEFT, 0.5, Match::new).stream().filter(pair -> pair.left() < pair.right()).toList();
    assertThat(drain(scope.joinWithin(plain(LEFT), QUERY))).isNotEmpty().isEqualTo(expected);
    assertThat(scope.matchWithin(plain(LEFT), QUERY)).isEqualTo(expected);
  }

  @Test
  void aJoinOutlivesItsSetsButNotItsScope() {
    Scope inner = scope.scope();
    Join join;
    try (StringSet left = plain(LEFT);
        StringSet right = plain(RIGHT)) {
      join = inner.join(left, right, QUERY);
    }
    assertThat(drain(join)).isEqualTo(EXPECTED);
    inner.close();
    assertRefused(ClosedException.class, join::nextBatch, "join", "closed");
    assertRefused(ClosedException.class, join::progress, "join", "closed");
  }

  @Test
  void aJoinWithNoLeftStringsIsDoneFromTheStart() {
    Join join = scope.join(plain(List.of()), plain(RIGHT), QUERY);
    assertThat(join.isDone()).isTrue();
    assertThat(join.progress()).isEqualTo(1);
    assertThat(join.nextBatch()).isEmpty();
  }

  @Test
  void aJoinThatPassesItsLimitIsRefusedAndNeverDone() {
    Join join = scope.join(plain(LEFT), plain(RIGHT), QUERY.withMaxMatches(EXPECTED.size() - 1));
    assertRefused(LimitException.class, () -> drain(join), "" + (EXPECTED.size() - 1));
    assertThat(join.isDone()).isFalse();
    assertThat(scope.match(plain(LEFT), plain(RIGHT), QUERY.withMaxMatches(1L << 32))).isEqualTo(EXPECTED);
  }

  @Test
  void anInterruptedThreadKeepsItsFlagAndItsJoinLosesNothing() {
    StringSet left = plain(LEFT);
    Join join = scope.join(left, plain(RIGHT), QUERY);
    Thread.currentThread().interrupt();
    assertRefused(CancellationException.class, join::nextBatch, "interrupted");
    assertRefused(CancellationException.class, () -> scope.match(left, left, QUERY), "interrupted");
    assertRefused(CancellationException.class, () -> scope.matchWithin(left, QUERY), "interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(drain(join)).isEqualTo(EXPECTED);
  }

  @ParameterizedTest(name = "within one set: {0}")
  @ValueSource(booleans = {false, true})
  void anInterruptEndsAMatchThatIsUnderWayAndLeavesNothingBehind(boolean within) {
    try (Context own = Context.open(device);
        Scope inner = own.scope()) {
      StringSet set = longJob(inner);
      Worker worker =
          Worker.busyWith(() -> within ? inner.matchWithin(set, SLOW_QUERY) : inner.match(set, set, SLOW_QUERY));
      worker.thread.interrupt();
      assertThatThrownBy(worker.task::get).cause().isInstanceOf(CancellationException.class);

      set.close();
      own.await();
      assertThat(own.memoryStats().allocations()).isZero();
    }
  }

  @Test
  void anotherThreadMayWatchAndCancel() {
    StringSet set = longJob(scope);
    Join join = scope.join(set, set, SLOW_QUERY);
    Worker worker = Worker.busyWith(() -> drain(join));
    while (join.progress() == 0 && !worker.task.isDone()) {
      Thread.yield();
    }
    join.cancel();

    assertThatThrownBy(worker.task::get).cause().isInstanceOf(CancellationException.class);
    assertRefused(CancellationException.class, join::nextBatch, "cancelled");
    assertThat(join.isDone()).isFalse();
    assertThat(join.progress()).isStrictlyBetween(0.0, 1.0);
    assertThat(join.matchCount()).isEqualTo(2 * Math.round(join.progress() * set.size()));
  }

  @Test
  void closingAJoinThatIsUnderWayEndsIt() {
    StringSet set = longJob(scope);
    Join join = scope.join(set, set, SLOW_QUERY);
    Worker worker = Worker.busyWith(() -> drain(join));
    join.close();
    assertThatThrownBy(worker.task::get).cause().isInstanceOf(ClosedException.class);
  }

  @Test
  void aBatchThatTheHeapHadNoRoomForComesWithTheNextCall(@TempDir Path folder) throws Exception {
    assertThat(ChildJvm.run(folder, List.of("-Xmx32m", "-XX:+UseSerialGC"), FillsTheHeap.class, deviceId))
        .isEqualTo(new ChildJvm(0, "out of heap; done: false\n500000 matches; done: true\n"));
  }

  private StringSet plain(List<String> strings) {
    return scope.strings(strings, Normalization.none());
  }

  private static StringSet longJob(Scope owner) {
    assumeRealHardware("its first batch alone has billions of pairs");
    return owner.strings(LONG_STRINGS, Normalization.none());
  }

  private static List<Match> drain(Join join) {
    List<Match> all = new ArrayList<>();
    while (!join.isDone()) {
      all.addAll(join.nextBatch());
    }
    return all;
  }

  private record Worker(Thread thread, FutureTask<List<Match>> task) {
    private static final String NATIVE_CALLS = "belay_(join_next|find_matches.*)";

    /** Starts the work on a new thread, and returns once that is in native code, working on a batch. */
    static Worker busyWith(Callable<List<Match>> work) {
      FutureTask<List<Match>> task = new FutureTask<>(work);
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      thread.start();
      while (!task.isDone()
          && Stream.of(thread.getStackTrace()).noneMatch(at -> at.getMethodName().matches(NATIVE_CALLS))) {
        Thread.yield();
      }
      return new Worker(thread, task);
    }
  }

  static final class FillsTheHeap {
    public static void main(String[] arguments) {
      try (Context context = Context.open(Device.of(arguments[0]));
          Scope scope = context.scope()) {
        // One left string makes it one batch, of 6 MB.
        StringSet one = scope.strings(List.of("a"), Normalization.none());
        StringSet many = scope.strings(Collections.nCopies(500_000, "a"), Normalization.none());
        Join join = scope.join(one, many, Similarity.levenshtein().atLeast(1));
        List<byte[]> ballast = fillAllBut2Mebibytes();
        try {
          while (!join.isDone()) {
            join.nextBatch();
          }
        } catch (OutOfMemoryError e) {
          ballast.clear();
          System.out.println("out of heap; done: " + join.isDone());
        }
        System.out.println(join.nextBatch().size() + " matches; done: " + join.isDone());
      }
    }

    private static List<byte[]> fillAllBut2Mebibytes() {
      List<byte[]> ballast = new ArrayList<>(64);
      try {
        while (true) {
          ballast.add(new byte[1 << 20]);
        }
      } catch (OutOfMemoryError e) {
        ballast.remove(0);
        ballast.remove(0);
        return ballast;
      }
    }
  }
}
