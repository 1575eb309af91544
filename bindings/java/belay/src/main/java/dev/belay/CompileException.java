package dev.belay;

/** Device code did not compile. The message leads with the first thing that the compiler objected to. */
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

  /** Returns its line, from 1; 0 with no file. */
  public int line() {
    return line;
  }

  /** Returns the text of that line, or "" if it is not at hand. */
  public String sourceLine() {
    return sourceLine;
  }

  /** Returns all that the compiler said. */
  public String log() {
    return log;
  }
}
