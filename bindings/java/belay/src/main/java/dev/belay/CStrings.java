package dev.belay;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Text as the C API takes it. */
final class CStrings {
  private CStrings() {}

  /** Returns UTF-8 with a NUL at its end. {@code what} names the text if it holds a NUL, which would cut it short. */
  static byte[] encode(String text, String what) {
    if (Objects.requireNonNull(text, what).indexOf(0) >= 0) {
      throw new IllegalArgumentException(what + " has a NUL character at index " + text.indexOf(0));
    }
    return (text + '\0').getBytes(StandardCharsets.UTF_8);
  }
}
