package dev.belay;

/** How many threads a launch has, and in what blocks. Immutable. It is checked against the device at the launch. */
public final class Grid {
  final Structs.Grid struct;

  private Grid(long x, long y, long z, long threadsX, long threadsY, long threadsZ, long sharedBytes, long flags) {
    struct = new Structs.Grid(size(x), size(y), size(z), threadsX, threadsY, threadsZ, size(sharedBytes), flags);
  }

  /**
   * Returns a grid of at least {@code count} threads along x, in whole blocks. The kernel must ignore those beyond the
   * count.
   */
  public static Grid covering(long count) {
    return covering(count, 1, 1);
  }

  /** Returns a grid of at least x by y by z threads, in whole blocks. */
  public static Grid covering(long x, long y, long z) {
    return new Grid(x, y, z, 0, 0, 0, 0, Constants.GRID_COVERING);
  }

  /** Returns a one-dimensional grid of exactly {@code blocks} blocks, each of {@code threads} threads. */
  public static Grid of(long blocks, int threads) {
    return blocks(blocks, 1, 1).withBlock(threads, 1, 1);
  }

  /** Returns a grid of exactly x by y by z blocks, each of one thread until {@link #withBlock} says otherwise. */
  public static Grid blocks(long x, long y, long z) {
    return new Grid(x, y, z, 1, 1, 1, 0, 0);
  }

  /** Returns a copy whose blocks have x by y by z threads. */
  public Grid withBlock(int x, int y, int z) {
    return with(
        Checks.positive(x, "x"),
        Checks.positive(y, "y"),
        Checks.positive(z, "z"),
        struct.sharedBytes(),
        struct.flags());
  }

  /** Returns a copy with this much dynamic shared memory for each block. More than 48 KiB needs no separate opt-in. */
  public Grid withSharedBytes(long bytes) {
    return with(struct.threads0(), struct.threads1(), struct.threads2(), bytes, struct.flags());
  }

  /** Returns a copy whose blocks all run at once, as a grid-wide sync needs. */
  public Grid cooperative() {
    long flags = struct.flags() | Constants.GRID_COOPERATIVE;
    return with(struct.threads0(), struct.threads1(), struct.threads2(), struct.sharedBytes(), flags);
  }

  @Override
  public String toString() {
    String unit = (struct.flags() & Constants.GRID_COVERING) != 0 ? " threads" : " blocks";
    String block = ", in blocks of " + struct.threads0() + "x" + struct.threads1() + "x" + struct.threads2();
    String extents = struct.blocks0() + "x" + struct.blocks1() + "x" + struct.blocks2();
    return extents + unit + (struct.threads0() == 0 ? "" : block);
  }

  private Grid with(long threadsX, long threadsY, long threadsZ, long bytes, long flags) {
    return new Grid(struct.blocks0(), struct.blocks1(), struct.blocks2(), threadsX, threadsY, threadsZ, bytes, flags);
  }

  private static long size(long value) {
    return Checks.size(value, "an extent or size of the grid");
  }
}
