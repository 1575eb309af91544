package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class SearchTest extends OnEachDevice {
  private static final List<String> NAMES = List.of("Müller", "Miller", "Mueller", "Muller", "Moller 🧗", "");
  private static final MatchQuery EQUAL = Similarity.levenshtein().atLeast(1);

  @Test
  void aStringIsNormalisedAsTheSetWasAndTheBestComeFirst() {
    StringSet set = scope.strings(NAMES, Normalization.words().droppingAccents());
    assertThat(set.search(" MÜLLER! ", Similarity.levenshtein().atLeast(0.8)))
        .extracting(Match::right)
        .containsExactly(0, 3, 2, 1, 4);
    assertThat(set.search("müller", Similarity.jaroWinkler().best(1))).containsExactly(new Match(0, 0, 1));
  }

  @Test
  void emptyAndAwkwardStringsAreSoughtLikeAnyOther() {
    StringSet set = scope.strings(NAMES, Normalization.none());
    assertThat(set.search("", EQUAL)).containsExactly(new Match(0, 5, 1));
    assertThat(set.search("Moller 🧗", EQUAL)).containsExactly(new Match(0, 4, 1));
    assertThat(set.search("Miller\0", EQUAL)).isEmpty();
    assertThat(set.search(List.of(), EQUAL)).isEmpty();
    assertThat(scope.strings(List.of(), Normalization.none()).search("Miller", EQUAL)).isEmpty();
  }

  @Test
  void aBatchGivesWhatAMatchWould() {
    List<String> sought = Plain.words(new Random(1), 100, 6);
    List<String> known = Plain.words(new Random(2), 300, 6);
    assertThat(scope.strings(known, Normalization.none()).search(sought, Similarity.levenshtein().atLeast(0.5)))
        .hasSizeGreaterThan(2000)
        .isEqualTo(PlainStrings.matches(sought, known, 0.5, Match::new));
  }

  @Test
  void aGroupedSetIsSearchedOneGroupAtATime() {
    long[] groups = {-1, 1L << 40, 0, -1};
    StringSet set = scope.share(scope.strings(List.of("a", "a", "a", "a"), Normalization.none(), groups));
    assertThat(set.isGrouped()).isTrue();
    assertThat(set.search("a", -1, EQUAL)).extracting(Match::right).containsExactly(0, 3);
    assertThat(set.search("a", 7, EQUAL)).isEmpty();
    assertThat(set.search(List.of("a", "a"), new long[] {0, 1L << 40}, EQUAL))
        .containsExactly(new Match(0, 2, 1), new Match(1, 1, 1));
    assertThat(set.search(List.of(), new long[0], EQUAL)).isEmpty();
  }

  @Test
  void mistakesWithGroupsOrLimitsAreRefused() {
    StringSet plain = scope.strings(NAMES, Normalization.none());
    StringSet grouped = scope.strings(NAMES, Normalization.none(), new long[NAMES.size()]);
    MatchQuery all = Similarity.jaro().atLeast(0);
    assertThat(plain.isGrouped()).isFalse();
    assertRefused(IllegalArgumentException.class, () -> plain.search("a", 1, EQUAL), "group");
    assertRefused(IllegalArgumentException.class, () -> grouped.search("a", EQUAL), "group");
    assertRefused(ShapeException.class, () -> grouped.search(NAMES, new long[2], EQUAL), "6 strings", "2 group keys");
    assertRefused(IllegalArgumentException.class, () -> plain.search("a", all.atLeast(80)), "threshold", "80");
    assertRefused(LimitException.class, () -> plain.search("a", all.withMaxMatches(5)), "5");
  }

  @Test
  void aKeptSetNeedsNoScopeUntilItIsClosed() {
    StringSet set;
    try (Scope loading = context.scope()) {
      set = loading.keep(loading.strings(NAMES, Normalization.none()));
    }
    assertThat(set.search("Miller", EQUAL)).containsExactly(new Match(0, 1, 1));
    set.close();
    assertRefused(ClosedException.class, () -> set.search("Miller", EQUAL), "string set", "closed");
  }

  /** Each thread has its own string and threshold, so an answer that went to the wrong caller shows. */
  @Test
  void twoHundredThreadsGetTheirOwnAnswersWhileTheSetIsReloaded() throws Exception {
    List<String> sought = Plain.words(new Random(1), 200, 6);
    CyclicBarrier together = new CyclicBarrier(sought.size());
    ExecutorService pool = Executors.newCachedThreadPool();
    try (Context own = Context.open(device)) {
      Service service = new Service(own);
      List<Future<?>> clients = new ArrayList<>();
      for (int i = 0; i < sought.size(); i++) {
        String string = sought.get(i);
        double threshold = 0.3 + 0.2 * (i % 3);
        clients.add(pool.submit(() -> askRepeatedly(service, string, threshold, together)));
      }
      for (Future<?> client : clients) {
        client.get();
      }
      service.current.get().set.close();
      own.await();
      assertThat(own.memoryStats().allocations()).isZero();
    } finally {
      pool.shutdownNow();
    }
  }

  private static Void askRepeatedly(Service service, String string, double threshold, CyclicBarrier together)
      throws Exception {
    together.await();
    for (int i = 0; i < 20; i++) {
      Answer answer = service.search(string, Similarity.levenshtein().atLeast(threshold));
      assertThat(answer.matches).isEqualTo(PlainStrings.matches(List.of(string), answer.from, threshold, Match::new));
    }
    return null;
  }

  private record Edition(List<String> strings, StringSet set) {}

  private record Answer(List<Match> matches, List<String> from) {}

  /** Every hundredth search swaps in other strings, and closes the old set under whoever is searching it. */
  private static final class Service {
    private final Context context;
    private final AtomicReference<Edition> current;
    private final AtomicInteger searches = new AtomicInteger();

    Service(Context context) {
      this.context = context;
      this.current = new AtomicReference<>(load(0));
    }

    Answer search(String string, MatchQuery query) {
      int number = searches.incrementAndGet();
      if (number % 100 == 0) {
        current.getAndSet(load(number)).set.close();
      }
      while (true) {
        Edition edition = current.get();
        try {
          return new Answer(edition.set.search(string, query), edition.strings);
        } catch (ClosedException e) {
          assertThat(current.get()).as("only a set that was replaced is closed").isNotSameAs(edition);
        }
      }
    }

    private Edition load(int seed) {
      List<String> strings = Plain.words(new Random(seed), 100, 6);
      try (Scope loading = context.scope()) {
        return new Edition(strings, loading.keep(loading.strings(strings, Normalization.none())));
      }
    }
  }
}
