package dev.belay;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CancellationException;

/** The Java methods that the JNI glue calls. */
final class Upcalls {
  private Upcalls() {}

  /** JNI's own strings are modified UTF-8, which garbles NUL and emoji. */
  private static String decode(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** Every context's {@code interrupt_check}. */
  private static boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  /** The {@code allocation_site} of a context that records them: the nearest frame outside Belay and the JDK. */
  private static byte[] caller() {
    String site =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.filter(frame -> isUserCode(frame.getDeclaringClass())).findFirst())
            .map(frame -> "%s.%s(%s:%s)".formatted(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber()))
            .orElse("");
    return site.getBytes(StandardCharsets.UTF_8);
  }

  private static boolean isUserCode(Class<?> type) {
    return type.getClassLoader() != null && !type.getPackageName().equals(Upcalls.class.getPackageName());
  }

  /**
   * Returns the exception for a {@code belay_error_code}. The last four parameters are its {@code belay_diagnostic}.
   */
  private static RuntimeException failure(
      int code, String message, String file, int line, String sourceLine, String log) {
    return switch (code) {
      case Constants.ERROR_ARGUMENT -> new IllegalArgumentException(message);
      case Constants.ERROR_SHAPE -> new ShapeException(message);
      case Constants.ERROR_TYPE -> new ElementTypeException(message);
      case Constants.ERROR_INDEX -> new IndexOutOfBoundsException(message);
      case Constants.ERROR_HANDLE -> new ClosedException(message);
      case Constants.ERROR_WRONG_CONTEXT -> new WrongContextException(message);
      case Constants.ERROR_OUT_OF_MEMORY -> new MemoryExhaustedException(message);
      case Constants.ERROR_LIMIT -> new LimitException(message);
      case Constants.ERROR_UNAVAILABLE -> new UnavailableException(message);
      case Constants.ERROR_COMPILE -> new CompileException(message, file, line, sourceLine, log);
      case Constants.ERROR_DRIVER -> new DriverException(message);
      case Constants.ERROR_DEVICE_LOST -> new DeviceLostException(message);
      case Constants.ERROR_KERNEL_FAULT -> new KernelFaultException(message);
      case Constants.ERROR_IO -> new UncheckedIOException(message, new IOException(message));
      case Constants.ERROR_FORMAT -> new FileFormatException(message);
      case Constants.ERROR_INTERRUPTED -> new CancellationException(message);
      case Constants.ERROR_UNSOLVABLE -> new UnsolvableException(message);
      default -> new BelayException(message);
    };
  }
}
