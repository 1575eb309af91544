package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;

/**
 * The part of a {@link Scope} that records calls and replays them: on a GPU, at far less cost to the host than the
 * calls themselves.
 *
 * <pre>{@code
 * Recording tick = s.record(step -> {
 *   step.stepInto(actions, population, states);
 *   step.launch(physics, Grid.covering(n), states, actions, rewards, n);
 * });
 * s.replay(tick, 500);
 * }</pre>
 */
public sealed interface RecordingOperations permits Scope {
  /**
   * Gives {@code calls} a nested scope that checks the calls made on it and keeps them, but runs nothing. That scope is
   * closed afterwards, so {@link Scope#keep keep} a result that is to be read after a replay.
   *
   * <p>A call that needs the host, such as a write, is refused on that scope, and so are this thread's reads and waits
   * while it records: each throws an {@link IllegalArgumentException}. Other calls on this scope run at once,
   * unrecorded.
   */
  default Recording record(Consumer<Scope> calls) {
    requireNonNull(calls, "calls");
    Context context = self().context();
    try (DeviceStream recorder = new DeviceStream(context, self().call(unused -> Native.recordingBegin(context)));
        Scope recorded = self().nestedOn(recorder)) {
      calls.accept(recorded);
      return new Recording(self().own(unused -> Native.recordingEnd(recorder), Native::recordingDestroy));
    }
  }

  /** Runs the recorded calls once. */
  default void replay(Recording recording) {
    replay(recording, 1);
  }

  /**
   * Runs the recorded calls {@code times} times, on the current contents of their operands. The results are bit for bit
   * those that the calls would give. Values from the host, such as a scalar or a grid, stay as they were recorded, but
   * each replay draws new random numbers.
   *
   * <p>A replay is ordered as a single call that reads and writes everything that the recorded calls do. A kernel's
   * fault poisons everything that they write.
   */
  default void replay(Recording recording, long times) {
    requireNonNull(recording, "recording");
    if (times < 0) {
      throw new IllegalArgumentException("replay: times is " + times + ", but must not be negative");
    }
    self().run(stream -> Native.replay(stream, recording, times));
  }

  /** Returns a second handle to the same recording, owned by this scope and closed separately. */
  default Recording share(Recording recording) {
    self().requireOwnContext(recording, "recording");
    return new Recording(self().own(unused -> Native.recordingShare(recording), Native::recordingDestroy));
  }

  private Scope self() {
    return (Scope) this;
  }
}
