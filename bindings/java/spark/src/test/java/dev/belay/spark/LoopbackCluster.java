package dev.belay.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkExecutorInfo;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** A master and two workers in this process, and an executor process for each, all on the loopback address. */
final class LoopbackCluster implements AutoCloseable {
  /** What every task is assigned, and no host has. */
  static final String ABSENT_GPU = "999";

  private static final int EXECUTORS = 2;
  private static final int POLL_MILLISECONDS = 50;

  final SparkSession spark;

  LoopbackCluster() throws IOException, InterruptedException {
    assertThat(System.getenv("SPARK_LOCAL_IP")).as("SPARK_LOCAL_IP, which the pom sets").isEqualTo("127.0.0.1");
    // A worker insists on this folder, though its executors get their classes from this process's class path.
    Path home = Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars")).getParent();
    Path discovery = home.resolve("find-gpus");
    Files.writeString(discovery, "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"" + ABSENT_GPU + "\"]}'\n");
    Files.setPosixFilePermissions(discovery, PosixFilePermissions.fromString("rwx------"));
    spark =
        SparkSession.builder()
            .master("local-cluster[" + EXECUTORS + ",1,512]")
            .config("spark.ui.enabled", false)
            .config("spark.executor.memory", "512m")
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.worker.resource.gpu.discoveryScript", discovery.toString())
            .config("spark.worker.resource.gpu.amount", 1)
            .config("spark.executor.resource.gpu.amount", 1)
            .config("spark.task.resource.gpu.amount", 1)
            // The stricter serialiser. The sample's test has the default one.
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.ui.liveUpdate.period", 0)
            .config("spark.locality.wait", 0)
            .config("spark.shuffle.io.maxRetries", 0)
            .config("spark.sql.shuffle.partitions", 4)
            .getOrCreate();
    awaitExecutors(EXECUTORS);
  }

  List<ProcessHandle> executors() {
    return ProcessHandle.current().children().toList();
  }

  /** Kills an executor, and with it the shuffle files that it served, and waits for its replacement. */
  void replaceOneExecutor() throws InterruptedException {
    executors().get(0).destroyForcibly();
    awaitExecutors(EXECUTORS - 1);
    awaitExecutors(EXECUTORS);
  }

  /** Returns whether any executor's thread is in a method of the class. */
  boolean isRunningCodeOf(Class<?> type) {
    SparkContext context = spark.sparkContext();
    return CollectionConverters.asJava(context.getExecutorIds()).stream()
        .flatMap(id -> Stream.of(context.getExecutorThreadDump(id).get()))
        .anyMatch(thread -> thread.stackTrace().toString().contains(type.getName() + "."));
  }

  int runningTasks() {
    return Stream.of(spark.sparkContext().statusTracker().getExecutorInfos())
        .mapToInt(SparkExecutorInfo::numRunningTasks)
        .sum();
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(POLL_MILLISECONDS);
    }
  }

  @Override
  public void close() {
    spark.stop();
  }

  /** The driver is listed too. */
  private void awaitExecutors(int count) throws InterruptedException {
    await(() -> spark.sparkContext().getExecutorMemoryStatus().size() == count + 1);
  }
}
