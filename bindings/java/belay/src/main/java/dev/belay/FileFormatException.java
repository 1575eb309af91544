package dev.belay;

/** A file is truncated, damaged, inconsistent, unsupported, of another kind, or of a newer version. */
public final class FileFormatException extends BelayException {
  private static final long serialVersionUID = 1L;

  FileFormatException(String message) {
    super(message);
  }
}
