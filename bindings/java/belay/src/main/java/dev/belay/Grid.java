package dev.belay;

/** How many threads a launch has, and in what blocks. Immutable. It is checked against the device at the launch. */
public final class Grid {
  private static final int BLOCKS = 0;
  private static final int THREADS = 3;
  private static final int SHARED_BYTES = 6;
  private static final int FLAGS = 7;
  private static final long COVERING = 1;
  private static final long COOPERATIVE = 2;

  /** The members of {@code belay_grid} after its size, in order. The glue reads this. */
  private final long[] words;

  private Grid(long... words) {
    for (long word : words) {
      Checks.size(word, "an extent or size of the grid");
    }
    this.words = words;
  }

  /** Returns at least {@code count} threads along x, in whole blocks. The kernel must ignore those beyond the count. */
  public static Grid covering(long count) {
    return covering(count, 1, 1);
  }

  /** Returns at least so many threads along each axis, in whole blocks. */
  public static Grid covering(long x, long y, long z) {
    return new Grid(x, y, z, 0, 0, 0, 0, COVERING);
  }

  /** Returns exactly so many blocks along x, each of so many threads along x. */
  public static Grid of(long blocks, int threads) {
    return blocks(blocks, 1, 1).withBlock(threads, 1, 1);
  }

  /** Returns exactly so many blocks, each of one thread until {@link #withBlock} says otherwise. */
  public static Grid blocks(long x, long y, long z) {
    return new Grid(x, y, z, 1, 1, 1, 0, 0);
  }

  /** Returns a copy whose blocks have so many threads along each axis. */
  public Grid withBlock(int x, int y, int z) {
    return with(THREADS, Checks.positive(x, "x"), Checks.positive(y, "y"), Checks.positive(z, "z"));
  }

  /** Returns a copy with this much dynamic shared memory for each block. Going past 48 KiB needs no other step. */
  public Grid withSharedBytes(long bytes) {
    return with(SHARED_BYTES, bytes);
  }

  /** Returns a copy whose blocks all run at once, as a grid-wide sync needs. */
  public Grid cooperative() {
    return with(FLAGS, words[FLAGS] | COOPERATIVE);
  }

  @Override
  public String toString() {
    String block = words[THREADS] == 0 ? "" : ", in blocks of " + extents(THREADS);
    return extents(BLOCKS) + ((words[FLAGS] & COVERING) != 0 ? " threads" : " blocks") + block;
  }

  private String extents(int first) {
    return words[first] + "x" + words[first + 1] + "x" + words[first + 2];
  }

  private Grid with(int first, long... values) {
    long[] changed = words.clone();
    System.arraycopy(values, 0, changed, first, values.length);
    return new Grid(changed);
  }
}
