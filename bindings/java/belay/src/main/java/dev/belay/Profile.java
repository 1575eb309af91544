package dev.belay;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Where a context's time went; see {@link Context#profile}. Immutable, with nothing to close. */
public final class Profile {
  /** What time is spent on. Later versions may add to these. */
  public enum Activity {
    /** A function of the C API. Its times and bytes include those of all that it did. */
    CALL,
    /** A kernel, a call to one of NVIDIA's libraries, a replay, or a loop on the CPU device. */
    LAUNCH,
    /** A compilation that missed the cache. */
    COMPILE,
    /** A transfer from the host. */
    UPLOAD,
    /** A transfer to the host. */
    DOWNLOAD,
    /** A copy within the device. */
    COPY,
    /** Setting memory to zeros. */
    ZERO
  }

  /**
   * The totals for one activity and name.
   *
   * @param name the kernel or the module, or else the C function without its {@code belay_}
   * @param bytes how many were transferred, copied or zeroed
   */
  public record Row(Activity activity, String name, long count, Duration hostTime, Duration deviceTime, long bytes) {}

  private final List<Row> rows;
  private final String table;
  private final String trace;

  Profile(long id) {
    rows = LongStream.range(0, Native.profileGetRowCount(id)).mapToObj(index -> readRow(id, index)).toList();
    table = Native.profileGetText(id, Constants.PROFILE_TABLE);
    trace = Native.profileGetText(id, Constants.PROFILE_TRACE);
  }

  /** Returns the rows in the order of their activities, and then with the slowest first. */
  public List<Row> rows() {
    return rows;
  }

  /** Returns a timeline in the Trace Event Format. Saved as a {@code .json} file, it opens in Perfetto. */
  public String trace() {
    return trace;
  }

  /** Returns the rows as a table for people. Its layout may change between versions. */
  @Override
  public String toString() {
    return table;
  }

  private static Row readRow(long id, long index) {
    Structs.ProfileRow row = Native.profileGetRow(id, index);
    return new Row(
        Activity.values()[row.activity() - Constants.ACTIVITY_CALL],
        Native.profileGetRowName(id, index),
        row.count(),
        Duration.ofNanos(row.hostNanoseconds()),
        Duration.ofNanos(row.deviceNanoseconds()),
        row.bytes());
  }
}
