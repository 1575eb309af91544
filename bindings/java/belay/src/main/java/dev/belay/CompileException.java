package dev.belay;

/** Device code did not compile. The message starts with the compiler's first error. */
public final class CompileException extends BelayException {
  private static final long serialVersionUID = 1L;

  private final String file;
  private final int line;
  private final String sourceLine;
  private final String log;

  CompileException(String message, String file, int line, String sourceLine, String log) {
    super(message);
    this.file = file;
    this.line = line;
    this.sourceLine = sourceLine;
    this.log = log;
  }

  /** Returns the file of the first error, or "" if the compiler named none. */
  public String file() {
    return file;
  }

  /** Returns the line number of the first error, counted from 1, or 0 if the compiler named no file. */
  public int line() {
    return line;
  }

  /** Returns the text of that line, or "" if it is not available. */
  public String sourceLine() {
    return sourceLine;
  }

  /** Returns the compiler's whole output. */
  public String log() {
    return log;
  }
}
