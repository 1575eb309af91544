package dev.belay;

import java.nio.file.Path;

/**
 * Gated networks of any cells and sizes on a device, each in only the memory that it needs. Their shapes are fixed;
 * their weights and state change. Make it with {@link Scope#population}; the operations are in {@link
 * PopulationOperations}.
 */
public final class Population extends DeviceObject implements Resource {
  private final int size;
  private final int inputs;
  private final int outputs;
  private final long weightCount;

  Population(Handle handle) {
    super(handle);
    Structs.PopulationInfo info = Native.populationGetInfo(this);
    this.size = Checks.count(info.networks(), "networks");
    this.inputs = Checks.count(info.inputs(), "inputs");
    this.outputs = Checks.count(info.outputs(), "outputs");
    this.weightCount = info.weights();
  }

  /** Returns the number of networks, which is at least 1. */
  public int size() {
    return size;
  }

  /** Returns the cell and sizes of one network. */
  public NetworkShape shape(int index) {
    return NetworkShape.of(Native.populationGetShape(this, Checks.index(index, "index")));
  }

  /** Returns the most inputs that any network has: the width of a matrix of inputs. */
  public int inputs() {
    return inputs;
  }

  /** Returns the most outputs that any network has: the width of a matrix of outputs or targets. */
  public int outputs() {
    return outputs;
  }

  /** Returns the most weights that any network has: the width of a matrix of weights. */
  public long weightCount() {
    return weightCount;
  }

  /**
   * Writes every network's weights and state as a safetensors file, for {@link Scope#loadPopulation}. An existing file
   * is replaced atomically.
   *
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be written
   */
  public void save(Path file) {
    byte[] name = FileNames.encode(file);
    MemoryRetry.run(() -> Native.populationSave(this, name));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }

  @Override
  public String toString() {
    return "%d networks (at most %d inputs, %d outputs and %d weights) on %s"
        .formatted(size, inputs, outputs, weightCount, context().device().id());
  }
}
