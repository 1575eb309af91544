package dev.belay.spark;

import java.io.Serializable;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;

/**
 * What a join takes from its session, read and checked once on the driver.
 *
 * @param device a device's id, or {@link #ASSIGNED}
 * @param executorCores 0 if the cluster manager decides
 * @param tasks about how many tasks a stage is to have
 */
record Settings(String device, long blockRows, long blockBytes, int executorCores, int tasks) implements Serializable {
  static final String DEVICE = "spark.belay.device";
  static final String BLOCK_ROWS = "spark.belay.blockRows";
  static final String BLOCK_BYTES = "spark.belay.blockBytes";

  /** The GPU that Spark assigned to the task, else the CPU. */
  static final String ASSIGNED = "assigned";

  private static final long DEFAULT_BLOCK_ROWS = 250_000;
  private static final long DEFAULT_BLOCK_BYTES = 32 << 20;

  /** Spark's own default. */
  private static final int DEFAULT_TASKS = 200;

  static Settings of(SparkSession session) {
    RuntimeConfig config = session.conf();
    // Only the spelling can be checked here: the driver need not have the executors' devices.
    String device = config.get(DEVICE, ASSIGNED);
    if (!device.matches(ASSIGNED + "|best|cpu|cuda(:[0-9]+)?")) {
      throw new IllegalArgumentException(
          "%s is '%s', but must be %s, best, cpu, cuda or cuda:N".formatted(DEVICE, device, ASSIGNED));
    }
    return new Settings(
        device,
        positive(config, BLOCK_ROWS, DEFAULT_BLOCK_ROWS),
        positive(config, BLOCK_BYTES, DEFAULT_BLOCK_BYTES),
        session.sparkContext().getConf().getInt("spark.executor.cores", 0),
        tasksFor(config.get("spark.sql.shuffle.partitions")));
  }

  /** Some platforms let the setting be "auto". */
  static int tasksFor(String partitions) {
    return partitions.strip().equalsIgnoreCase("auto") ? DEFAULT_TASKS : Integer.parseInt(partitions.strip());
  }

  private static long positive(RuntimeConfig config, String key, long fallback) {
    String text = config.get(key, Long.toString(fallback));
    if (!text.matches("[1-9][0-9]{0,17}")) {
      throw new IllegalArgumentException("%s is '%s', but must be a positive integer".formatted(key, text));
    }
    return Long.parseLong(text);
  }
}
