package dev.belay.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Argument types that programs share. They are checked during parsing, so that the message names the flag. */
public final class Converters {
  private Converters() {}

  /** A whole number from 1 up. */
  public static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      long value = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : 0;
      if (value < 1 || value > Integer.MAX_VALUE) {
        throw new TypeConversionException("'" + text + "' is not a whole number from 1 to " + Integer.MAX_VALUE);
      }
      return (int) value;
    }
  }

  /** A number from 0 to 1. */
  public static final class Fraction implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (!text.matches("([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?") || Double.parseDouble(text) > 1) {
        throw new TypeConversionException("'" + text + "' is not a number from 0 to 1, such as 0.8");
      }
      return Double.valueOf(text);
    }
  }

  /** The name of a file. */
  public static final class FileName implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      try {
        return Path.of(text);
      } catch (InvalidPathException e) {
        // The JVM encodes file names as the locale says, and the default locale of a container is ASCII.
        throw new TypeConversionException("'" + text + "' is not a file name in this locale; set LC_ALL=C.UTF-8");
      }
    }
  }
}
