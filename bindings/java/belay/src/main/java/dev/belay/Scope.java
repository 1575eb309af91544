package dev.belay;

import static java.util.Objects.requireNonNull;

import dev.belay.internal.ExchangeBridge;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Issues work on one stream, and owns what is made through it.
 *
 * <p>A result belongs to the scope that made it, never to an operand; operands may come from any scope of the same
 * context. Where a method writes into existing data, that target is its first argument. The operations are in the
 * interfaces, one for each family.
 */
public final class Scope
    implements AutoCloseable,
        ArrayOperations,
        EvolutionOperations,
        ExpressionOperations,
        IndexingOperations,
        KernelOperations,
        MatrixFileOperations,
        MlpOperations,
        NetworkOperations,
        OrderingOperations,
        PopulationOperations,
        ProductOperations,
        RearrangeOperations,
        RecordOperations,
        RecordingOperations,
        SolverOperations,
        SparseOperations,
        StringOperations {
  static {
    ExchangeBridge.install(new NativeExchange());
  }

  private final DeviceStream stream;
  private final ScopeContents contents;

  private Scope(DeviceStream stream, ScopeContents contents) {
    this.stream = stream;
    this.contents = contents;
  }

  static Scope outermost(DeviceStream ownStream) {
    ScopeContents contents = new ScopeContents();
    contents.add(ownStream.handle.cleanup);
    return new Scope(ownStream, contents);
  }

  // Lifetimes

  /** Returns the context that this scope works in. */
  public Context context() {
    return stream.context();
  }

  /** Opens a nested scope on the same stream, for temporaries. */
  public Scope scope() {
    return new Scope(stream, contents.nest());
  }

  /**
   * Hands an object of this scope to the enclosing scope. From an outermost scope it passes to the caller, and lives
   * until it or its context is closed.
   */
  public <T extends DeviceObject & Resource> T keep(T object) {
    contents.moveToParent(requireNonNull(object, "object").handle.cleanup);
    return object;
  }

  /** Returns a second handle to the same elements, owned by this scope and closed separately. */
  public Matrix share(Matrix matrix) {
    requireOwnContext(matrix, "matrix");
    return ownMatrix(unused -> Native.matrixShare(matrix));
  }

  /** Returns a second handle to the same elements, owned by this scope and closed separately. */
  public DeviceBuffer share(DeviceBuffer buffer) {
    requireOwnContext(buffer, "buffer");
    return ownBuffer(unused -> Native.bufferShare(buffer), buffer);
  }

  /** Returns a second handle to the same weights and state, owned by this scope and closed separately. */
  public Network share(Network network) {
    requireOwnContext(network, "network");
    return new Network(own(unused -> Native.networkShare(network), Native::networkDestroy));
  }

  /** Returns a second handle to the same weights and state, owned by this scope and closed separately. */
  public Population share(Population population) {
    requireOwnContext(population, "population");
    return new Population(own(unused -> Native.populationShare(population), Native::populationDestroy));
  }

  /** Returns a second handle to the same strings, owned by this scope and closed separately. */
  public StringSet share(StringSet set) {
    requireOwnContext(set, "set");
    Handle shared = own(unused -> Native.stringSetShare(set), Native::stringSetDestroy);
    return new StringSet(shared, set.size(), set.normalization(), set.isGrouped());
  }

  /** Returns a second handle to the same kernels and variables, owned by this scope and closed separately. */
  public KernelModule share(KernelModule module) {
    requireOwnContext(module, "module");
    return new KernelModule(own(unused -> Native.moduleShare(module), Native::moduleDestroy));
  }

  /**
   * Closes this scope's results and nested scopes. Queued work still runs. This waits in only two cases: for the
   * launches of a {@link KernelModule} whose last handle it closes, and for the work that uses freed memory if the
   * context's pool has no room to keep that memory.
   */
  @Override
  public void close() {
    contents.close();
  }

  // Waiting and timing

  /**
   * Waits for the work queued so far on this scope's stream. Reading a result needs no such call.
   *
   * @throws KernelFaultException if a kernel launched on the stream has faulted since the last wait
   */
  public void await() {
    contents.requireOpen();
    stream.await();
  }

  /**
   * As {@link #await}, but returns at once, and blocks no thread meanwhile. The future completes, in the common
   * {@code ForkJoinPool}, when the work queued so far on this scope's stream is done, even if the scope has been closed
   * by then. It fails with what {@code await} would have thrown, and a later wait does not report that fault again.
   * Cancelling it does not stop the work.
   */
  public CompletableFuture<Void> whenDone() {
    contents.requireOpen();
    return stream.whenDone();
  }

  /** Returns an event that is done when the work queued so far on this scope's stream is. */
  public Event mark() {
    return new Event(own(Native::eventRecord, Native::eventDestroy));
  }

  /** Makes the work that is queued on this scope's stream from now on wait until the event is done. */
  public void runAfter(Event event) {
    requireNonNull(event, "event");
    run(on -> Native.streamRunAfter(on, event));
  }

  // For the families of operations

  /** Opens a nested scope on another stream. */
  Scope nestedOn(DeviceStream other) {
    return new Scope(other, contents.nest());
  }

  /** Makes a native call on this scope's stream. */
  <T> T call(Function<DeviceStream, T> call) {
    contents.requireOpen();
    return MemoryRetry.call(() -> call.apply(stream));
  }

  void run(Consumer<DeviceStream> call) {
    contents.requireOpen();
    MemoryRetry.run(() -> call.accept(stream));
  }

  /** Makes a native call that returns a new handle, and takes that over. */
  Handle own(Function<DeviceStream, Long> create, LongConsumer destroy) {
    return adopt(call(create), destroy);
  }

  Matrix ownMatrix(Function<DeviceStream, Long> create) {
    return adoptMatrix(call(create));
  }

  /** For a buffer with the type and size of {@code like}. */
  DeviceBuffer ownBuffer(Function<DeviceStream, Long> create, DeviceArray like) {
    return new DeviceBuffer(own(create, Native::bufferDestroy), like.type(), like.size());
  }

  Matrix adoptMatrix(long id) {
    Handle handle = adopt(id, Native::matrixDestroy);
    Structs.ViewInfo info = Native.matrixGetInfo(id);
    return new Matrix(handle, ElementType.of(info.type()), info.rows(), info.columns());
  }

  /** For native calls that take no stream, and so cannot check the context themselves. */
  void requireOwnContext(DeviceObject object, String name) {
    if (requireNonNull(object, name).context() != context()) {
      throw new WrongContextException("the " + name + " belongs to a different context from this scope");
    }
  }

  /** Fills a new array, and leaves nothing behind if that is refused. */
  static <T extends Resource> T filled(T array, Consumer<T> fill) {
    try {
      fill.accept(array);
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /** Takes over all the ids, even if that fails. */
  Matrix[] adoptMatrices(long... ids) {
    Matrix[] adopted = new Matrix[ids.length];
    int taken = 0;
    try {
      while (taken < ids.length) {
        int next = taken++;
        adopted[next] = adoptMatrix(ids[next]);
      }
      return adopted;
    } finally {
      Arrays.stream(ids, taken, ids.length).forEach(Native::matrixDestroy);
    }
  }

  Handle adopt(long id, LongConsumer destroy) {
    Handle handle = new Handle(context(), id, destroy);
    contents.add(handle.cleanup);
    return handle;
  }
}
