package dev.belay.soak;

import dev.belay.ClosedException;
import dev.belay.Context;
import dev.belay.Scope;
import dev.belay.soak.Family.Exercise;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;

/**
 * Numbered operations, for any thread to run. The families take turns. Half of the operations prepare data of their
 * own; the others use their family's shared data, which any of them may replace and close under the rest.
 */
final class Workload {
  private static final int USES_PER_REPLACEMENT = 8;
  private static final int OPERATIONS_PER_DROP = 16;

  private final Context context;
  private final List<Family> families;
  private final long firstSeed;
  private final AtomicReferenceArray<Shared> shared;
  private final LongAdder replaced = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final LongAdder dropped = new LongAdder();

  private static final class Shared {
    final Scope owner;
    final Exercise exercise;

    /** Set before the owner is closed: only then is a {@link ClosedException} the right answer. */
    volatile boolean retired;

    Shared(Scope owner, Exercise exercise) {
      this.owner = owner;
      this.exercise = exercise;
    }
  }

  Workload(Context context, List<Family> families, long seed) {
    this.context = context;
    this.families = families;
    this.firstSeed = new SplittableRandom(seed).nextLong();
    this.shared = new AtomicReferenceArray<>(families.size());
  }

  String familyOf(long operation) {
    return families.get(indexOf(operation)).name();
  }

  /** Returns normally only if the result is right, or if what it needed was closed and it was told so. */
  void run(long operation) {
    RandomGenerator random = new SplittableRandom(firstSeed + operation);
    int family = indexOf(operation);
    if (random.nextBoolean()) {
      useShared(family, random);
    } else if (random.nextInt(OPERATIONS_PER_DROP / 2) == 0) {
      useOwn(family, context.scope(), random);
      dropped.increment();
    } else {
      try (Scope scope = context.scope()) {
        useOwn(family, scope, random);
      }
    }
  }

  /** Closes the shared data. The next operations make more. */
  void closeShared() {
    for (int family = 0; family < shared.length(); family++) {
      retire(shared.getAndSet(family, null));
    }
  }

  /** Describes how many shared scopes were closed, uses refused and scopes dropped so far. */
  String hazards() {
    return "%s shared scopes were closed, which turned %s uses away; %s scopes were dropped unclosed"
        .formatted(replaced, refused, dropped);
  }

  private void useOwn(int family, Scope scope, RandomGenerator random) {
    families.get(family).prepare().apply(scope, random).run(scope, random);
  }

  private void useShared(int family, RandomGenerator random) {
    Shared data = shared.get(family);
    if (data == null || random.nextInt(USES_PER_REPLACEMENT) == 0) {
      Scope owner = context.scope();
      data = new Shared(owner, families.get(family).prepare().apply(owner, random));
      retire(shared.getAndSet(family, data));
    }
    // In a nested scope the close takes this operation's stream and results too, and not only its operands.
    try (Scope scope = random.nextBoolean() ? context.scope() : data.owner.scope()) {
      data.exercise.run(scope, random);
    } catch (ClosedException e) {
      if (!data.retired) {
        throw e;
      }
      refused.increment();
    }
  }

  private void retire(Shared data) {
    if (data != null) {
      data.retired = true;
      data.owner.close();
      replaced.increment();
    }
  }

  private int indexOf(long operation) {
    return (int) (operation % families.size());
  }
}
