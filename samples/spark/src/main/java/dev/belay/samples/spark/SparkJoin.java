package dev.belay.samples.spark;

import dev.belay.BelayException;
import dev.belay.Device;
import dev.belay.apps.align.ColumnChoice;
import dev.belay.apps.align.Comparison;
import dev.belay.apps.align.LabelReader;
import dev.belay.apps.align.Labels;
import dev.belay.apps.align.Metric;
import dev.belay.apps.align.Pair;
import dev.belay.apps.align.Pairing;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.InputException;
import dev.belay.spark.FuzzyJoin;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line: reads two files as align does, has Spark match them, and prints the same rows. */
@Command(
    name = "spark-join",
    description = {
      "Finds every pair of ids whose labels are similar, on Apache Spark.",
      "Prints rows of left-id<TAB>right-id<TAB>score, as align --all does."
    },
    footer = {"", "Set Spark's own options as system properties: JDK_JAVA_OPTIONS=-Dspark.executor.memory=4g"})
public final class SparkJoin {
  /** Spark's default of 200 is mostly overhead for files that the driver can read. */
  private static final int TASKS_PER_CORE = 2;

  @Mixin private Pairing pairing;

  @Mixin private Comparison comparison = new Comparison(Metric.MONGE_ELKAN);
  @Mixin private ColumnChoice columns;

  @Option(
      names = "--master",
      paramLabel = "URL",
      description =
          "local[*] (the default) runs in this process, local-cluster[2,1,1024] in two worker processes, and"
              + " spark://HOST:PORT on a cluster.")
  private String master = "local[*]";

  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description =
          "best, cpu, cuda, cuda:N, or assigned: the GPU that Spark gave the task, else the CPU. The default is best"
              + " with a local master, and assigned with any other.")
  private String device;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  private SparkJoin() {}

  /** Exits with 0 on success, 2 for a mistake in the arguments or the input files, and 1 for any other failure. */
  public static void main(String[] arguments) {
    // Whatever Spark's libraries print must stay out of the results.
    System.setOut(System.err);
    System.exit(run(arguments, new FileOutputStream(FileDescriptor.out), System.err));
  }

  /** As {@link #main}, but on the given streams, and returns the exit status. */
  static int run(String[] arguments, OutputStream out, OutputStream err) {
    Console console = new Console(out, err);
    try {
      SparkJoin sample = new SparkJoin();
      CommandLine line = new CommandLine(sample).setExpandAtFiles(false).setOut(console.resultWriter());
      if (!CommandLine.printHelpIfRequested(line.parseArgs(arguments))) {
        sample.join(console);
      }
    } catch (ParameterException e) {
      console.error(e.getMessage() + " (see --help)");
      return ExitCode.USAGE;
    } catch (InputException e) {
      console.error(e.getMessage());
      return ExitCode.USAGE;
    } catch (BelayException | SparkException e) {
      console.error(reasonFor(e));
      return ExitCode.SOFTWARE;
    }
    if (!console.flushResults()) {
      console.error("cannot write the results: the output is closed or full");
      return ExitCode.SOFTWARE;
    }
    return ExitCode.OK;
  }

  /** Spark's message for a failed task holds a stack trace; the task's own exception says it in a line. */
  private static String reasonFor(Throwable failure) {
    if (failure instanceof SparkException && failure.getCause() != null) {
      return reasonFor(failure.getCause());
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }

  /** Scala throws its checked exceptions undeclared, hence the throws clause. */
  private void join(Console console) throws SparkException {
    // Check the flags and read the inputs first, since Spark is slow to start.
    String chosenDevice = chooseDevice();
    if (comparison.metric() == Metric.NGRAM_COSINE) {
      throw new InputException("--metric: ngram-cosine needs all the labels in one process; use align");
    }
    double[] weights = columns.weights();
    LabelReader reader = new LabelReader(pairing.synonyms(), false, comparison.wordsOnly(), false);
    Labels left = reader.read(new Source(pairing.leftFile(), console::warning), columns.left());
    Labels right = reader.read(new Source(pairing.rightFile(), console::warning), columns.right());

    SparkSession spark = start(chosenDevice);
    try {
      console.note("Spark %s on %s, device: %s", spark.version(), master, chosenDevice);
      long start = System.nanoTime();
      long count = 0;
      Iterator<Pair> pairs = new SparkAligner(spark, left, right, weights).find(comparison, pairing.best());
      for (; pairs.hasNext(); count++) {
        console.resultWriter().print(pairing.row(pairs.next()));
      }
      console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
      console.note("pairs: %d matched", count);
    } finally {
      spark.stop();
    }
  }

  private String chooseDevice() {
    boolean isLocal = master.startsWith("local");
    String id = device != null ? device : isLocal ? "best" : "assigned";
    if (!id.matches("assigned|best|cpu|cuda(:[0-9]+)?")) {
      throw new InputException("--device: '" + id + "' is not best, cpu, cuda, cuda:N or assigned");
    }
    return isLocal && !id.equals("assigned") ? Device.of(id).id() : id;
  }

  private SparkSession start(String chosenDevice) {
    SparkConf config =
        new SparkConf()
            .setMaster(master)
            .setAppName("spark-join")
            .set("spark.belay.device", chosenDevice)
            .setIfMissing("spark.jars", jarsOf(FuzzyJoin.class, Device.class))
            .setIfMissing("spark.ui.enabled", "false");
    SparkSession spark = connect(config);
    if (!config.contains("spark.sql.shuffle.partitions")) {
      spark.conf().set("spark.sql.shuffle.partitions", TASKS_PER_CORE * spark.sparkContext().defaultParallelism());
    }
    return spark;
  }

  private SparkSession connect(SparkConf config) {
    try {
      return SparkSession.builder().config(config).getOrCreate();
    } catch (Exception e) { // Spark has no one type for a master that is misspelt, or does not answer.
      String reason = reasonFor(e).lines().findFirst().orElse("");
      throw new InputException("--master: cannot start Spark on '" + master + "': " + reason);
    }
  }

  /** The executors need these two jars, and none of this program's code. */
  private static String jarsOf(Class<?>... types) {
    return String.join(",", Stream.of(types).map(JavaSparkContext::jarOfClass).flatMap(Arrays::stream).toList());
  }
}
