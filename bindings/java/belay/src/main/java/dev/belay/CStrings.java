package dev.belay;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Text as the C API takes it. */
final class CStrings {
  private CStrings() {}

  /** Returns NUL-terminated UTF-8. Text that contains a NUL is refused, with {@code what} as its name. */
  static byte[] encode(String text, String what) {
    if (Objects.requireNonNull(text, what).indexOf(0) >= 0) {
      throw new IllegalArgumentException(what + " has a NUL character at index " + text.indexOf(0));
    }
    return (text + '\0').getBytes(StandardCharsets.UTF_8);
  }
}
