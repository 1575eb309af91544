package dev.belay.spark;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Join;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.RecordField;
import dev.belay.Scope;
import dev.belay.Similarity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Joins on executor processes. Each side has two stripes, of several blocks each. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class FuzzyJoinTest {
  private static final StructType NAMES = StructType.fromDDL("id int, name string");
  private static final List<String> LEFT = Names.random(700, 1);
  private static final List<String> RIGHT = Names.random(900, 2);
  private static final int PARTITIONS = 4;
  private static final Normalization WORDS = Normalization.words();
  private static final MatchQuery CLOSE = Similarity.levenshtein().atLeast(0.7);
  private static final FuzzyJoin CLOSE_JOIN = FuzzyJoin.of(CLOSE);

  private static final Comparator<Match> AS_IN_ONE_PROCESS =
      comparingInt(Match::left).thenComparing(comparingDouble(Match::score).reversed()).thenComparingInt(Match::right);

  private static LoopbackCluster cluster;
  private static SparkSession spark;

  @BeforeAll
  @Timeout(value = 3, unit = TimeUnit.MINUTES)
  static void startCluster() throws IOException, InterruptedException {
    cluster = new LoopbackCluster();
    spark = cluster.spark;
  }

  @AfterAll
  static void stopCluster() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void useSmallBlocksOnTheCpu() {
    spark.conf().set("spark.belay.device", "cpu");
    spark.conf().set("spark.belay.blockRows", 120);
    spark.conf().unset("spark.belay.blockBytes");
  }

  static List<MatchQuery> queries() {
    return List.of(CLOSE, Similarity.jaroWinkler().best(1), Similarity.mongeElkan().atLeast(0.6).best(5));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void equalsTheMatchOfOneProcess(MatchQuery query) {
    Dataset<Row> pairs = onNames(FuzzyJoin.of(query).withNormalization(WORDS), table(LEFT), table(RIGHT));

    assertThat(matches(pairs)).isNotEmpty().isEqualTo(Names.match(LEFT, RIGHT, query, WORDS));
  }

  /** The second field is the first backwards, or null; so rows that differ may have the same strings end to end. */
  @ParameterizedTest
  @MethodSource("queries")
  void recordsEqualTheMatchOfOneProcess(MatchQuery query) {
    String[] columns = {"id", "name", "if(id % 3 = 0, null, reverse(name)) as other"};
    List<JoinField> fields =
        List.of(JoinField.of("name", "other"), JoinField.of("other", "name", Similarity.indel()).weighted(2));
    Dataset<Row> left = table(LEFT).selectExpr(columns);
    Dataset<Row> right = table(RIGHT).selectExpr(columns);

    Dataset<Row> pairs = FuzzyJoin.of(query).withNormalization(WORDS).joinRecords(left, right, fields);

    try (Context context = Context.open(Device.cpu())) {
      Scope scope = context.scope();
      List<RecordField> sets =
          List.of(
              RecordField.of(scope.strings(LEFT, WORDS), scope.strings(others(RIGHT), WORDS)),
              RecordField.of(scope.strings(others(LEFT), WORDS), scope.strings(RIGHT, WORDS), Similarity.indel())
                  .weighted(2));
      assertThat(matches(pairs)).isNotEmpty().isEqualTo(scope.matchRecords(sets, query));
    }
  }

  @Test
  void comparesInTheExecutorsProcesses() throws IOException {
    spark.conf().set("spark.belay.blockBytes", 10_000);

    List<Long> processes =
        onNames(CLOSE_JOIN, table(LEFT), table(RIGHT)).javaRDD().map(pair -> ProcessHandle.current().pid()).collect();

    assertThat(processes).hasSameSizeAs(Names.match(LEFT, RIGHT, CLOSE, Normalization.none()));
    assertThat(cluster.executors()).hasSize(2).map(ProcessHandle::pid).hasSameElementsAs(processes);
    for (ProcessHandle executor : cluster.executors()) {
      String mapped = Files.readString(Path.of("/proc/" + executor.pid() + "/maps"));
      assertThat(mapped).containsPattern("belay-[-0-9a-f]+\\.so");
    }
  }

  @Test
  void survivesAnExecutorsLossThoughRowsComeBackInAnotherOrder() throws InterruptedException {
    JavaRDD<Row> unordered =
        rows(LEFT).keyBy(row -> row.getInt(0)).groupByKey(4).values().flatMap(Iterable::iterator);
    Dataset<Row> left = spark.createDataFrame(unordered.mapPartitions(FuzzyJoinTest::scramble), NAMES);
    MatchQuery query = Similarity.levenshtein().best(2);
    Dataset<Row> pairs = onNames(FuzzyJoin.of(query).withNormalization(WORDS), left, table(RIGHT));
    List<Match> expected = Names.match(LEFT, RIGHT, query, WORDS);
    assertThat(matches(pairs)).isEqualTo(expected);

    // The second action reuses the shuffle files that are left, and computes the others again.
    cluster.replaceOneExecutor();

    assertThat(matches(pairs)).isEqualTo(expected);
  }

  @Test
  void cancellingStopsTasksInMidBlock() throws InterruptedException {
    // Many minutes for each task, in one pair of blocks, and no match that would return to Spark's own checks.
    spark.conf().set("spark.belay.blockRows", 1_000_000);
    spark.conf().set("spark.belay.blockBytes", 1 << 30);
    Dataset<Row> left = spark.range(30_000).selectExpr("repeat(sha2(concat('l', id), 512), 8) as name");
    Dataset<Row> right = spark.range(30_000).selectExpr("repeat(sha2(concat('r', id), 512), 8) as name");
    FuzzyJoin join = FuzzyJoin.of(Similarity.levenshtein().atLeast(0.5));
    Future<Long> job = onNames(join, left, right).javaRDD().countAsync();
    LoopbackCluster.await(() -> job.isDone() || cluster.isRunningCodeOf(Join.class));

    assertThat(job.cancel(false)).isTrue();

    LoopbackCluster.await(() -> cluster.runningTasks() == 0);
  }

  @Test
  void keepsRowsWholeWhateverTheirColumnsAreCalled() {
    Dataset<Row> left =
        spark.sql(
            "select 'Anna' as `a.name`, 1 as score, array(1, 2) as score, date'2020-02-29' as left,"
                + " named_struct('x', 1.50, 'y', map('k', cast(null as int))) as right");
    Dataset<Row> right = spark.sql("select 'x' as score, 'ANNA' as `a.name`");

    Dataset<Row> pairs = CLOSE_JOIN.withNormalization(WORDS).join(left, "a.name", right, "a.name");

    assertThat(pairs.columns()).containsExactly("left", "right", "score");
    assertThat(pairs.select("left.*").schema()).isEqualTo(left.schema());
    assertThat(pairs.collectAsList()).containsExactly(RowFactory.create(left.first(), right.first(), 1f));
  }

  @Test
  void nullsAndEmptySidesMatchNothing() {
    List<String> names = new ArrayList<>(List.of("", "a"));
    names.add(0, null);
    Dataset<Row> side = table(names);
    FuzzyJoin nearest = FuzzyJoin.of(Similarity.levenshtein().best(1));

    assertThat(matches(onNames(nearest, side, side))).containsExactly(new Match(1, 1, 1), new Match(2, 2, 1));
    assertThat(matches(onNames(nearest, side, side.limit(0)))).isEmpty();
  }

  @Test
  void failsIfTheAssignedGpuIsAbsent() {
    spark.conf().unset("spark.belay.device");

    assertThatThrownBy(() -> onNames(CLOSE_JOIN, table(LEFT), table(RIGHT)).count())
        .hasMessageContaining("Spark assigned GPU " + LoopbackCluster.ABSENT_GPU);
  }

  @Test
  void refusesWhatCannotBeJoined() {
    Dataset<Row> side = table(List.of("a"));
    Dataset<Row> stream = spark.readStream().format("rate").load();

    assertRefused(() -> CLOSE_JOIN.join(side, "name", side, "Name"), "right side has no column", "[id, name]");
    assertRefused(() -> CLOSE_JOIN.join(side, "id", side, "name"), "left side's column 'id' is of type int");
    assertRefused(() -> onNames(CLOSE_JOIN, side.select(col("name"), col("name")), side), "2 columns named 'name'");
    assertRefused(() -> onNames(CLOSE_JOIN, side, stream), "right side is streaming");
    assertRefused(() -> FuzzyJoin.of(CLOSE.atLeast(Double.NaN)), "threshold");
    assertRefused(() -> FuzzyJoin.of(CLOSE.withMaxMatches(5)), "withMaxMatches");
    assertRefused(() -> FuzzyJoin.of(Similarity.ngramCosine().best(1)), "n-gram cosine");
    assertRefused(() -> FuzzyJoin.of(Similarity.jaro().withinEdits(1)), "withinEdits");
    assertRefused(() -> CLOSE_JOIN.joinRecords(side, side, List.of()), "0 fields");
    assertRefused(() -> CLOSE_JOIN.joinRecords(side, side, List.of(JoinField.of("name", "id"))), "'id' is of type int");
    assertRefused(() -> JoinField.of("name", "name").weighted(0), "weight");
  }

  @ParameterizedTest
  @CsvSource({"spark.belay.device, gpu", "spark.belay.blockRows, 0", "spark.belay.blockBytes, lots"})
  void refusesInvalidSettings(String key, String value) {
    spark.conf().set(key, value);

    assertRefused(() -> onNames(CLOSE_JOIN, table(LEFT), table(RIGHT)), key, value);
  }

  private static List<String> others(List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> i % 3 == 0 ? "" : new StringBuilder(names.get(i)).reverse().toString())
        .toList();
  }

  private static Dataset<Row> onNames(FuzzyJoin join, Dataset<Row> left, Dataset<Row> right) {
    return join.join(left, "name", right, "name");
  }

  private static void assertRefused(ThrowingCallable call, String... messageParts) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(messageParts);
  }

  /** A shuffle's rows may come in any order. This makes sure that no two attempts agree. */
  private static Iterator<Row> scramble(Iterator<Row> rows) {
    List<Row> all = new ArrayList<>();
    rows.forEachRemaining(all::add);
    Collections.shuffle(all, new Random(TaskContext.get().taskAttemptId()));
    return all.iterator();
  }

  private static JavaRDD<Row> rows(List<String> names) {
    List<Row> rows = IntStream.range(0, names.size()).mapToObj(i -> RowFactory.create(i, names.get(i))).toList();
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, PARTITIONS);
  }

  private static Dataset<Row> table(List<String> names) {
    return spark.createDataFrame(rows(names), NAMES);
  }

  private static List<Match> matches(Dataset<Row> pairs) {
    return pairs.select("left.id", "right.id", "score").collectAsList().stream()
        .map(row -> new Match(row.getInt(0), row.getInt(1), row.getFloat(2)))
        .sorted(AS_IN_ONE_PROCESS)
        .toList();
  }
}
