package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Issues work on one stream, and owns what is made through it.
 *
 * <p>A result belongs to the scope that made it, never to an operand; operands may come from any scope of the same
 * context. Closing a scope closes its results and nested scopes, and does not wait for queued work. Where a method
 * writes into existing data, that target is its first argument.
 */
public final class Scope implements AutoCloseable {
  private final DeviceStream stream;
  private final Ledger ledger;

  private Scope(DeviceStream stream, Ledger ledger) {
    this.stream = stream;
    this.ledger = ledger;
  }

  static Scope outermost(DeviceStream ownStream) {
    Ledger ledger = new Ledger();
    ledger.add(ownStream.handle.claim);
    return new Scope(ownStream, ledger);
  }

  // Lifetimes

  /** Returns the context that this scope works in. */
  public Context context() {
    return stream.context();
  }

  /** Opens a nested scope on the same stream, for temporaries. */
  public Scope scope() {
    return new Scope(stream, ledger.nest());
  }

  /**
   * Hands an object of this scope to the enclosing scope. From an outermost scope it passes to the caller, and lives
   * until it or its context is closed.
   */
  public <T extends DeviceObject & Resource> T keep(T object) {
    ledger.promote(requireNonNull(object, "object").handle.claim);
    return object;
  }

  /** Returns a second handle to the same elements, owned by this scope and closed separately. */
  public Matrix share(Matrix matrix) {
    requireSameContext(requireNonNull(matrix, "matrix"));
    return ownMatrix(() -> Native.matrixShare(matrix), matrix.type(), matrix.rows(), matrix.columns());
  }

  /** Returns a second handle to the same elements, owned by this scope and closed separately. */
  public DeviceBuffer share(DeviceBuffer buffer) {
    requireSameContext(requireNonNull(buffer, "buffer"));
    return new DeviceBuffer(own(() -> Native.bufferShare(buffer), Native::bufferDestroy), buffer.type(), buffer.size());
  }

  /** Returns a second handle to the same weights and state, owned by this scope and closed separately. */
  public Network share(Network network) {
    requireSameContext(requireNonNull(network, "network"));
    return new Network(own(() -> Native.networkShare(network), Native::networkDestroy), network.shape());
  }

  /** Returns a second handle to the same strings, owned by this scope and closed separately. */
  public StringSet share(StringSet set) {
    requireSameContext(requireNonNull(set, "set"));
    return new StringSet(own(() -> Native.stringSetShare(set), Native::stringSetDestroy), set.size(), set.normalization());
  }

  @Override
  public void close() {
    ledger.close();
  }

  // Waiting and timing

  /** Waits for the work queued so far on this scope's stream. Reading a result needs no such call. */
  public void await() {
    ledger.requireOpen();
    stream.await();
  }

  /** Returns the moment at which the work queued so far on this scope's stream is done. */
  public Event mark() {
    return new Event(own(() -> Native.eventRecord(stream), Native::eventDestroy));
  }

  /** Holds back the work queued on this scope's stream from now on until the event is done. */
  public void runAfter(Event event) {
    requireNonNull(event, "event");
    run(() -> Native.streamRunAfter(stream, event));
  }

  // Buffers and matrices

  /** Returns a buffer of zeros. */
  public DeviceBuffer buffer(ElementType type, long count) {
    requireNonNull(type, "type");
    Checks.size(count, "count");
    return new DeviceBuffer(own(() -> Native.bufferCreate(stream, type.code, count), Native::bufferDestroy), type, count);
  }

  /** Returns a buffer with the array's type and elements. */
  public DeviceBuffer buffer(HostArray values) {
    return filled(buffer(requireNonNull(values, "values").type(), values.count()), values);
  }

  /** Returns a matrix of zeros. */
  public Matrix zeros(ElementType type, long rows, long columns) {
    requireNonNull(type, "type");
    Checks.size(rows, "rows");
    Checks.size(columns, "columns");
    return ownMatrix(() -> Native.matrixCreate(stream, type.code, rows, columns), type, rows, columns);
  }

  /** Returns a matrix with the array's type and elements, which must number {@code rows * columns}. */
  public Matrix matrix(long rows, long columns, HostArray values) {
    return filled(zeros(requireNonNull(values, "values").type(), rows, columns), values);
  }

  /** Returns a matrix from a flat array that holds it row by row. */
  public Matrix matrix(long rows, long columns, float[] values) {
    return matrix(rows, columns, HostArray.of(values));
  }

  /** Returns a matrix from a flat array that holds it row by row. */
  public Matrix matrix(long rows, long columns, double[] values) {
    return matrix(rows, columns, HostArray.of(values));
  }

  /** Returns a matrix from rows of equal length. */
  public Matrix matrix(float[][] rows) {
    return fromRows(HostArray.of(rows), rows.length);
  }

  /** Returns a matrix from rows of equal length. */
  public Matrix matrix(double[][] rows) {
    return fromRows(HostArray.of(rows), rows.length);
  }

  /** Returns a matrix of one column. */
  public Matrix column(float... values) {
    return matrix(requireNonNull(values, "values").length, 1, values);
  }

  /** Returns a matrix of one column. */
  public Matrix column(double... values) {
    return matrix(requireNonNull(values, "values").length, 1, values);
  }

  /** Overwrites a matrix, buffer or view with an array of the same type and size. */
  public void write(DeviceArray target, HostArray values) {
    HostArray source = requireNonNull(values, "values").carrying(requireNonNull(target, "target").type());
    run(() -> target.upload(stream, source));
  }

  /** Overwrites a matrix or view with another of the same type and shape. The two may overlap. */
  public void assign(MatrixView target, MatrixView source) {
    requireNonNull(target, "target");
    requireNonNull(source, "source");
    run(() -> Native.matrixCopy(stream, target, source));
  }

  /** Overwrites a buffer or slice with another of the same type and size. The two may overlap. */
  public void assign(BufferView target, BufferView source) {
    requireNonNull(target, "target");
    requireNonNull(source, "source");
    run(() -> Native.bufferCopy(stream, target, source));
  }

  // Products

  /** Returns the product of two f32 or two f64 matrices. */
  public Matrix matmul(MatrixView left, MatrixView right) {
    requireOperands(left, right);
    return ownMatrix(() -> Native.matmul(stream, left, right), left.type(), left.rows(), right.columns());
  }

  /** Overwrites the target, which may overlap the operands, with their product. */
  public void matmulInto(MatrixView target, MatrixView left, MatrixView right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha (left x right) + beta target}. When beta is 0 the target is not read. */
  public void matmulInto(MatrixView target, MatrixView left, MatrixView right, double alpha, double beta) {
    requireNonNull(target, "target");
    requireOperands(left, right);
    run(() -> Native.matmulInto(stream, target, left, right, alpha, beta));
  }

  // Networks

  /** Returns a network whose weights and state are zeros. */
  public Network network(NetworkShape shape) {
    return network(shape, Map.of());
  }

  /** Returns a network with the given parts, uploaded in one transfer. The other parts are zeros. */
  public Network network(NetworkShape shape, Map<NetworkPart, HostArray> parts) {
    requireNonNull(shape, "shape");
    requireNonNull(parts, "parts");
    return new Network(own(() -> Network.create(stream, shape, parts), Native::networkDestroy), shape);
  }

  /** Overwrites one part of a network. */
  public void write(Network target, NetworkPart part, HostArray values) {
    requireNonNull(target, "target");
    requireNonNull(part, "part");
    requireNonNull(values, "values");
    run(() -> Native.networkWrite(stream, target, part.code, values));
  }

  /** Advances a network's state by one step, in one launch, and returns its output. */
  public float[] step(Network network, float[] input) {
    float[] output = new float[requireNonNull(network, "network").shape().outputs()];
    stepInto(output, network, input);
    return output;
  }

  /** As {@link #step}, into an existing array with one element for each output. */
  public void stepInto(float[] output, Network network, float[] input) {
    requireNonNull(network, "network");
    HostArray source = HostArray.of(requireNonNull(input, "input"));
    HostArray sink = HostArray.of(requireNonNull(output, "output"));
    run(() -> Native.networkStep(stream, network, source, sink));
  }

  // Strings

  /** Returns the strings, normalised and ready to be compared. */
  public StringSet strings(List<String> strings, Normalization normalization) {
    String[] all = requireNonNull(strings, "strings").toArray(new String[0]);
    requireNonNull(normalization, "normalization");
    Handle handle = own(() -> StringSet.create(stream, all, normalization), Native::stringSetDestroy);
    return new StringSet(handle, all.length, normalization);
  }

  /** Returns an i32 matrix with a row for each left string and a column for each right one. */
  public Matrix distances(StringSet left, StringSet right, Distance metric) {
    requireOperands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return ownMatrix(() -> Native.distances(stream, left, right, code), ElementType.I32, left.size(), right.size());
  }

  /** As {@link #distances}, into a matrix of any integer type that can hold the length of the longest string. */
  public void distancesInto(MatrixView target, StringSet left, StringSet right, Distance metric) {
    requireNonNull(target, "target");
    requireOperands(left, right);
    int code = requireNonNull(metric, "metric").code;
    run(() -> Native.distancesInto(stream, target, left, right, code));
  }

  /** Returns an f32 matrix with a row for each left string and a column for each right one. */
  public Matrix similarities(StringSet left, StringSet right, Similarity metric) {
    requireOperands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return ownMatrix(() -> Native.similarities(stream, left, right, code), ElementType.F32, left.size(), right.size());
  }

  /** As {@link #similarities}, into an existing f32 matrix. */
  public void similaritiesInto(MatrixView target, StringSet left, StringSet right, Similarity metric) {
    requireNonNull(target, "target");
    requireOperands(left, right);
    int code = requireNonNull(metric, "metric").code;
    run(() -> Native.similaritiesInto(stream, target, left, right, code));
  }

  /**
   * Returns the pairs that the query asks for, as an unmodifiable list ordered by left index, then best score, then
   * right index. No score is held for the other pairs.
   */
  public List<Match> match(StringSet left, StringSet right, MatchQuery query) {
    requireOperands(left, right);
    int code = requireNonNull(query, "query").similarity.code;
    ledger.requireOpen();
    return new MatchList(
        Claim.retrying(() -> Native.findMatches(stream, left, right, code, query.threshold, query.maxMatches)));
  }

  private void run(Runnable call) {
    ledger.requireOpen();
    Claim.runRetrying(call);
  }

  private Handle own(Supplier<Long> create, LongConsumer destroy) {
    ledger.requireOpen();
    Handle handle = new Handle(context(), Claim.retrying(create), destroy);
    ledger.add(handle.claim);
    return handle;
  }

  private Matrix ownMatrix(Supplier<Long> create, ElementType type, long rows, long columns) {
    return new Matrix(own(create, Native::matrixDestroy), type, rows, columns);
  }

  private Matrix fromRows(HostArray values, int rows) {
    return matrix(rows, rows == 0 ? 0 : values.count() / rows, values);
  }

  /** Fills a new array, and leaves nothing behind if that is refused. */
  private <T extends DeviceArray> T filled(T array, HostArray values) {
    try {
      write(array, values);
      return array;
    } catch (RuntimeException e) {
      array.handle.claim.release();
      throw e;
    }
  }

  private void requireSameContext(DeviceObject object) {
    if (object.context() != context()) {
      throw new WrongContextException("share: the object belongs to another context");
    }
  }

  private static void requireOperands(DeviceObject left, DeviceObject right) {
    requireNonNull(left, "left");
    requireNonNull(right, "right");
  }
}
