package dev.belay;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A launch's arguments as the glue takes them: one array of {@code belay_argument}s, with every member after them. */
final class FlatArguments {
  /** A {@code belay_argument}: its kind and flags, its offset, and six words of its value. */
  private static final int WORDS = 8;

  private static final int VALUE = 2;

  /** A table or a struct has the index of its first member, and of its bytes in {@link #data}, in place of pointers. */
  final long[] words;

  final int count;
  final byte[] data;

  /** Keeps the arrays reachable, since the words hold only their ids. */
  private final List<Argument> all = new ArrayList<>();

  FlatArguments(Argument[] arguments) {
    count = arguments.length;
    Limits.require("launch", Argument.countWithMembers(arguments), "arguments and members", Limits.LAUNCH_ARGUMENTS);
    Collections.addAll(all, arguments);
    long bytes = 0;
    for (int i = 0; i < all.size(); i++) {
      Argument argument = all.get(i);
      if (argument.members != null) {
        Collections.addAll(all, argument.members);
        bytes += argument.bytes().length;
      }
    }
    words = new long[WORDS * all.size()];
    data = new byte[Checks.arrayLength(bytes)];
    pack();
  }

  private void pack() {
    int nextMember = count;
    int nextByte = 0;
    for (int i = 0; i < all.size(); i++) {
      Argument argument = all.get(i);
      int at = WORDS * i;
      words[at] = argument.kind | (long) argument.flags << Integer.SIZE;
      words[at + 1] = argument.offset;
      if (argument.members != null) {
        byte[] bytes = argument.bytes();
        System.arraycopy(bytes, 0, data, nextByte, bytes.length);
        long[] compound = {nextMember, argument.members.length, nextByte, bytes.length};
        System.arraycopy(compound, 0, words, at + VALUE, compound.length);
        nextMember += argument.members.length;
        nextByte += bytes.length;
      } else if (argument.value instanceof MatrixView view) {
        view.struct.pack(words, at + VALUE);
      } else if (argument.value instanceof BufferView span) {
        span.struct.pack(words, at + VALUE);
      } else {
        words[at + VALUE] = argument.value instanceof StringSet strings ? strings.id : argument.bits;
      }
    }
  }
}
