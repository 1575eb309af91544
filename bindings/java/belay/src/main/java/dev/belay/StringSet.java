package dev.belay;

import java.util.List;

/**
 * An immutable list of strings, normalised and laid out on a device once for any number of queries. Make it with {@link
 * Scope#strings}. The unit of comparison is the code point; an unpaired surrogate counts as one.
 */
public final class StringSet extends DeviceObject implements Resource {
  private final int size;
  private final Normalization normalization;

  StringSet(Handle handle, int size, Normalization normalization) {
    super(handle);
    this.size = size;
    this.normalization = normalization;
  }

  /** Packs the strings into one array, so that they cross to native code in one call. */
  static long create(DeviceStream stream, String[] strings, Normalization normalization) {
    int[] lengths = new int[strings.length];
    long total = 0;
    for (int i = 0; i < strings.length; i++) {
      if (strings[i] == null) {
        throw new NullPointerException("string " + i + " is null");
      }
      lengths[i] = strings[i].length();
      total += lengths[i];
    }
    if (total > Checks.MAX_ARRAY_LENGTH) {
      throw new LimitException(
          "strings: %d characters are more than the %d that one set holds".formatted(total, Checks.MAX_ARRAY_LENGTH));
    }
    char[] text = new char[(int) total];
    int end = 0;
    for (String string : strings) {
      string.getChars(0, string.length(), text, end);
      end += string.length();
    }
    return Native.stringSetCreate(stream, text, lengths, normalization.code);
  }

  /** Returns the number of strings, which keep the indices they had in their {@link List}. */
  public int size() {
    return size;
  }

  /** Returns how the strings were prepared. */
  public Normalization normalization() {
    return normalization;
  }

  /** Returns one string as it is compared, after normalisation. */
  public String get(int index) {
    int[] codePoints = new int[Checks.arrayLength(Native.stringSetLength(this, Checks.index(index, "index")))];
    Native.stringSetRead(this, index, HostArray.of(codePoints).carrying(ElementType.U32));
    return new String(codePoints, 0, codePoints.length);
  }

  @Override
  public void close() {
    handle.claim.release();
  }

  @Override
  public String toString() {
    return "%d strings (normalisation: %s) on %s".formatted(size, normalization, context().device().id());
  }
}
