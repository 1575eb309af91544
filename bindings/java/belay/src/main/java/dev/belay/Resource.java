package dev.belay;

/** An object that can be closed, as opposed to a view of one. */
public sealed interface Resource extends AutoCloseable
    permits DeviceBuffer, DeviceStream, Event, Join, KernelModule, Matrix, Network, Population, Recording,
        SearchIndex, SparseMatrix, StringSet {
  /**
   * Closes the object at once; later uses of its data, also through views, throw {@link ClosedException}. Queued work
   * and calls in progress on other threads finish unharmed. Closing again does nothing.
   */
  @Override
  void close();
}
