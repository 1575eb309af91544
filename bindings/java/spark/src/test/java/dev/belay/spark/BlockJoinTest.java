package dev.belay.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An executor's part of a join, on every device. It needs none of Spark's classes. */
class BlockJoinTest {
  private static final Normalization WORDS = Normalization.words();
  private static final List<MatchQuery> QUERIES =
      List.of(
          Similarity.levenshtein().atLeast(0.7),
          Similarity.jaroWinkler().best(1),
          Similarity.mongeElkan().atLeast(0.6).best(7),
          Similarity.indel().best(400));

  static Stream<Device> devices() {
    return Device.all().stream();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void mergedBlocksEqualOneMatch(Device device) {
    Context context = contextOn(device);
    List<String> left = Names.random(900, 1);
    List<String> right = Names.random(1100, 2);

    for (MatchQuery query : QUERIES) {
      int count = query.bestCount() == 0 ? Integer.MAX_VALUE : query.bestCount();
      Map<Long, RowMatches> merged = new TreeMap<>();
      for (List<NumberedRow> leftBlock : blocks(left, 250, Long.MAX_VALUE)) {
        for (List<NumberedRow> rightBlock : blocks(right, 250, Long.MAX_VALUE)) {
          new BlockJoin(context.scope(), leftBlock, rightBlock, ofStrings(query), () -> false)
              .forEachRemaining(found -> merged.merge(found.left().number(), found, (a, b) -> a.merge(b, count)));
        }
      }

      List<Match> matches = merged.values().stream().flatMap(BlockJoinTest::matches).toList();
      assertThat(matches).as("%s", query).isNotEmpty().isEqualTo(Names.match(left, right, query, WORDS));
    }
    assertThat(context.memoryStats().usedBytes()).isZero();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void stopsBetweenBatchesWhenKilled(Device device) {
    // More matches than one batch holds.
    List<NumberedRow> block = blocks(Collections.nCopies(3000, "same"), 3000, Long.MAX_VALUE).get(0);
    AtomicBoolean killed = new AtomicBoolean();
    try (Scope scope = contextOn(device).scope()) {
      BlockJoin join = new BlockJoin(scope, block, block, ofStrings(Similarity.levenshtein().atLeast(1)), killed::get);
      assertThat(join.next().size()).isEqualTo(block.size());

      killed.set(true);

      assertThatThrownBy(() -> join.forEachRemaining(matches -> {})).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void blocksEndAtEitherLimit() {
    List<String> texts = Collections.nCopies(7, "ten chars.");

    assertThat(blocks(texts, 3, 1000)).map(List::size).containsExactly(3, 3, 1);
    assertThat(blocks(texts, 1000, 40)).map(List::size).containsExactly(4, 3);
    assertThat(blocks(texts, 1000, 1)).hasSize(7);
    assertThat(blocks(List.of(), 3, 40)).isEmpty();
  }

  @Test
  void shufflePartitionsMayBeAutomatic() {
    assertThat(Stream.of("12", "auto", "AUTO").map(Settings::tasksFor)).containsExactly(12, 200, 200);
  }

  private static Comparison ofStrings(MatchQuery query) {
    return new Comparison(query, WORDS, List.of());
  }

  /** Reaches a GPU as a task does, by an address. */
  private static Context contextOn(Device device) {
    assumeTrue(device.isUsable() || "1".equals(System.getenv("BELAY_REQUIRE_GPU")), () -> device.reason().orElse(""));
    Context context =
        device.isGpu()
            ? ExecutorContexts.onAssignedGpu(addressOf(device), 2)
            : ExecutorContexts.on(device.id(), 2);
    assertThat(context.device()).isEqualTo(device);
    return context;
  }

  private static String addressOf(Device gpu) {
    String place = gpu.id().substring("cuda:".length());
    String visible = System.getenv("CUDA_VISIBLE_DEVICES");
    return visible == null ? place : visible.split(",")[Integer.parseInt(place)].strip();
  }

  /** The rows come in no order, as from a shuffle. */
  private static List<List<NumberedRow>> blocks(List<String> texts, long maxRows, long maxBytes) {
    List<NumberedRow> rows = new ArrayList<>();
    for (String text : texts) {
      rows.add(new NumberedRow(rows.size(), new Object[] {text}, new int[] {0}, text.length()));
    }
    Collections.shuffle(rows, new Random(3));
    List<List<NumberedRow>> blocks = new ArrayList<>();
    new Blocks(rows.iterator(), maxRows, maxBytes).forEachRemaining(blocks::add);
    return blocks;
  }

  private static Stream<Match> matches(RowMatches matches) {
    int left = (int) matches.left().number();
    return IntStream.range(0, matches.size())
        .mapToObj(i -> new Match(left, (int) matches.right(i).number(), matches.score(i)));
  }
}
