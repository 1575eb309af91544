package dev.belay;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * The C API. Each method is bound to one row of the glue's tables, which derives this signature from the C one.
 *
 * <p>Objects cross as their wrappers, not as ids: the JVM then keeps them reachable for the whole call, so the cleaner
 * cannot close one under it. Ids cross only where there is no wrapper; the destroy methods ignore a closed one.
 *
 * <p>A method that can be reached without a {@link Device} must call {@link NativeLibrary#load} first.
 */
final class Native {
  private Native() {}

  static native String version();

  static native long deviceCount();

  static native Device deviceGet(long index);

  static native Device deviceFind(byte[] id);

  static native long contextCreate(byte[] device, long memoryLimitBytes, long cpuThreads);

  static native void contextDestroy(long id);

  static native long[] contextMemoryStats(Context context);

  static native void contextCheckHealth(Context context);

  static native void contextWait(Context context);

  static native void contextTrim(Context context);

  static native long streamCreate(Context context);

  static native long streamShare(DeviceStream stream);

  static native void streamDestroy(long id);

  static native void streamWait(DeviceStream stream);

  static native void streamRunAfter(DeviceStream stream, Event event);

  static native long eventRecord(DeviceStream stream);

  static native long eventRecordAll(Context context);

  static native void eventDestroy(long id);

  static native boolean eventIsDone(Event event);

  static native void eventWait(Event event);

  static native long eventElapsed(Event start, Event end);

  static native long bufferCreate(DeviceStream stream, int type, long count);

  static native long bufferShare(DeviceBuffer buffer);

  static native void bufferDestroy(long id);

  static native long[] spanSlice(BufferView span, long first, long count);

  static native void bufferWrite(DeviceStream stream, BufferView target, HostArray source);

  static native void bufferRead(BufferView source, HostArray sink);

  static native void bufferCopy(DeviceStream stream, BufferView target, BufferView source);

  static native long matrixCreate(DeviceStream stream, int type, long rows, long columns);

  static native long matrixShare(Matrix matrix);

  static native void matrixDestroy(long id);

  static native long[] viewSliceRows(MatrixView view, long first, long count);

  static native long[] viewSliceColumns(MatrixView view, long first, long count);

  static native void matrixWrite(DeviceStream stream, MatrixView target, HostArray source);

  static native void matrixRead(MatrixView source, HostArray sink);

  static native long[] matrixInfo(long id);

  static native void matrixFill(DeviceStream stream, MatrixView target, double value);

  static native void matrixFillIdentity(DeviceStream stream, MatrixView target);

  static native void matrixFillUniform(DeviceStream stream, MatrixView target, double low, double high, long seed);

  static native void matrixFillNormal(DeviceStream stream, MatrixView target, double mean, double deviation, long seed);

  static native double matrixGet(MatrixView source, long row, long column);

  static native void matrixSet(DeviceStream stream, MatrixView target, long row, long column, double value);

  static native long matrixClone(DeviceStream stream, MatrixView source);

  static native long bufferClone(DeviceStream stream, BufferView source);

  static native long matrixReshape(MatrixView source, long rows, long columns);

  static native long bufferReshape(BufferView source, long rows, long columns);

  static native long matrixFlatten(MatrixView source);

  static native long matrixGatherRows(DeviceStream stream, MatrixView source, BufferView indices);

  static native long matrixInsertRows(DeviceStream stream, MatrixView source, long index, MatrixView inserted);

  static native long matrixInsertColumns(DeviceStream stream, MatrixView source, long index, MatrixView inserted);

  static native long matrixRemoveRows(DeviceStream stream, MatrixView source, long first, long count);

  static native long matrixRemoveColumns(DeviceStream stream, MatrixView source, long first, long count);

  static native long evaluate(DeviceStream stream, FlatExpr expression);

  static native void evaluateInto(DeviceStream stream, MatrixView target, FlatExpr expression);

  static native long reduce(DeviceStream stream, FlatExpr source, int reduction, int per);

  static native long dot(DeviceStream stream, MatrixView left, MatrixView right);

  static native long compareRows(DeviceStream stream, MatrixView left, MatrixView right, int metric);

  static native long[] nearestRows(DeviceStream stream, MatrixView left, MatrixView right, int metric, long k);

  static native long matmulBatch(DeviceStream stream, MatrixBatch left, MatrixBatch right);

  static native void matmulBatchInto(
      DeviceStream stream, MatrixBatch target, MatrixBatch left, MatrixBatch right, double alpha, double beta);

  static native long matmul(DeviceStream stream, MatrixView left, MatrixView right);

  static native void matmulInto(
      DeviceStream stream, MatrixView target, MatrixView left, MatrixView right, double alpha, double beta);

  static native long networkWeightCount(int[] shape);

  static native long networkCreate(DeviceStream stream, int[] shape, int[] parts, HostArray[] sources);

  static native long networkShare(Network network);

  static native void networkDestroy(long id);

  static native long[] networkShape(Network network);

  static native long networkPartSize(Network network, int part);

  static native void networkWrite(DeviceStream stream, Network network, int part, HostArray source);

  static native void networkRead(Network network, int part, HostArray sink);

  static native void networkReset(DeviceStream stream, Network network);

  static native void networkStepInto(DeviceStream stream, HostArray output, Network network, HostArray input);

  static native long networkRun(DeviceStream stream, Network network, MatrixView inputs);

  static native long networkMutate(DeviceStream stream, Network parent, long[] mutation, long seed);

  static native void networkSave(Network network, byte[] path);

  static native long networkLoad(DeviceStream stream, byte[] path);

  static native long populationCreate(DeviceStream stream, int[] shapes);

  static native long populationGather(DeviceStream stream, Network[] networks);

  static native long populationShare(Population population);

  static native void populationDestroy(long id);

  static native long[] populationInfo(Population population);

  static native long[] populationShape(Population population, long index);

  static native long populationNetwork(Population population, long index);

  static native void populationFillUniform(DeviceStream stream, Population target, double low, double high, long seed);

  static native long populationWeights(DeviceStream stream, Population population);

  static native void populationSetWeights(DeviceStream stream, Population target, MatrixView weights);

  static native void populationReset(DeviceStream stream, Population population);

  static native long populationStep(DeviceStream stream, Population population, MatrixView inputs);

  static native void populationStepInto(
      DeviceStream stream, MatrixView target, Population population, MatrixView inputs);

  static native long populationRun(DeviceStream stream, Population population, MatrixView inputs);

  static native long populationErrors(
      DeviceStream stream, Population population, MatrixView inputs, MatrixView targets, long warmUp);

  static native long populationBreed(DeviceStream stream, Population parents, long[] offspring, long seed);

  static native void populationSave(Population population, byte[] path);

  static native long populationLoad(DeviceStream stream, byte[] path);

  static native long mlpWeightCount(Mlp mlp);

  static native long mlpErrors(
      DeviceStream stream, Mlp mlp, MatrixView weights, MatrixView inputs, MatrixView targets, int loss);

  static native long mlpPredict(DeviceStream stream, Mlp mlp, MatrixView weights, MatrixView inputs);

  static native long stringSetCreate(DeviceStream stream, PackedStrings strings, int normalization);

  static native long stringSetShare(StringSet set);

  static native void stringSetDestroy(long id);

  static native long stringSetLength(StringSet set, long index);

  static native void stringSetRead(StringSet set, long index, HostArray sink);

  static native int[] stringSetSearch(StringSet set, PackedStrings strings, MatchQuery query);

  static native long distances(DeviceStream stream, StringSet left, StringSet right, int metric);

  static native void distancesInto(DeviceStream stream, MatrixView target, StringSet left, StringSet right, int metric);

  static native long similarities(DeviceStream stream, StringSet left, StringSet right, int metric);

  static native void similaritiesInto(
      DeviceStream stream, MatrixView target, StringSet left, StringSet right, int metric);

  static native long pairedDistances(DeviceStream stream, StringSet left, StringSet right, int metric);

  static native long pairedSimilarities(DeviceStream stream, StringSet left, StringSet right, int metric);

  static native long joinCreate(DeviceStream stream, StringSet left, StringSet right, MatchQuery query);

  static native long joinCreateWithin(DeviceStream stream, StringSet set, MatchQuery query);

  static native void joinDestroy(long id);

  static native long joinNext(Join join);

  static native long[] joinProgress(Join join);

  static native int[] matchListRead(long id);

  static native void matchListDestroy(long id);

  static native int[] selectOneToOne(int[] matches);

  static native long moduleCreate(
      DeviceStream stream, int format, byte[] code, byte[] name, int checks, int[] settingKinds, byte[][] settings);

  static native long moduleShare(KernelModule module);

  static native void moduleDestroy(long id);

  static native String moduleLog(KernelModule module);

  static native void moduleWrite(DeviceStream stream, KernelModule module, byte[] variable, HostArray source);

  static native void moduleRead(KernelModule module, byte[] variable, HostArray sink);

  static native long moduleKernelCount(KernelModule module);

  static native long moduleFindKernel(KernelModule module, byte[] name);

  static native long[] kernelInfo(Kernel kernel);

  static native String kernelText(Kernel kernel, int which);

  static native void contextSetKernelHeapBytes(Context context, long bytes);

  static native void launch(DeviceStream stream, Kernel kernel, Grid grid, Argument[] arguments);

  /** Returns a C string. {@code what} names it if it holds a NUL, at which C would cut it short. */
  static byte[] encode(String text, String what) {
    if (Objects.requireNonNull(text, what).indexOf(0) >= 0) {
      throw new IllegalArgumentException(what + " has a NUL character at index " + text.indexOf(0));
    }
    return (text + '\0').getBytes(StandardCharsets.UTF_8);
  }

  /** For the glue: JNI's own strings are modified UTF-8, which garbles NUL and emoji. */
  private static String decode(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** For the glue: the exception for a {@code belay_error_code}. The last four are its {@code belay_diagnostic}. */
  private static RuntimeException failure(
      int code, String message, String file, int line, String sourceLine, String log) {
    return switch (code) {
      case 1 -> new IllegalArgumentException(message);
      case 2 -> new ShapeException(message);
      case 3 -> new ElementTypeException(message);
      case 4 -> new IndexOutOfBoundsException(message);
      case 5 -> new ClosedException(message);
      case 6 -> new WrongContextException(message);
      case 7 -> new MemoryExhaustedException(message);
      case 8 -> new LimitException(message);
      case 9 -> new UnavailableException(message);
      case 10 -> new CompileException(message, file, line, sourceLine, log);
      case 12 -> new DriverException(message);
      case 13 -> new DeviceLostException(message);
      case 15 -> new KernelFaultException(message);
      case 16 -> new UncheckedIOException(message, new IOException(message));
      case 17 -> new FileFormatException(message);
      default -> new BelayException(message);
    };
  }
}
