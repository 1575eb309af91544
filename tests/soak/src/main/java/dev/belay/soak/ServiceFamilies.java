package dev.belay.soak;

import static dev.belay.ElementType.F32;

import dev.belay.Matrix;
import dev.belay.Recording;
import dev.belay.Scope;
import dev.belay.exchange.DeviceMemory;
import dev.belay.exchange.Exchange;
import dev.belay.exchange.Loan;
import dev.belay.reference.Plain;
import dev.belay.soak.Family.Exercise;
import java.util.List;
import java.util.random.RandomGenerator;

/** Other ways to issue work and to wait for it. */
final class ServiceFamilies {
  static final List<Family> ALL =
      List.of(
          new Family("recordings", ServiceFamilies::recordings),
          new Family("futures", ServiceFamilies::futures),
          new Family("loans", ServiceFamilies::loans));

  private static final int MAX_ELEMENTS = 200;
  private static final int MAX_REPLAYS = 10;

  private ServiceFamilies() {}

  private static Exercise recordings(Scope owner, RandomGenerator seed) {
    Table table = row(seed);
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      int times = random.nextInt(MAX_REPLAYS);
      Matrix total = scope.zeros(F32, 1, table.columns());
      Recording add = scope.record(step -> step.assign(total, total.plus(matrix)));
      scope.replay(add, times);
      add.close(); // The replays may still be queued.
      Expect.exactly("the total", total.toFloatArray(), multiple(table, times));
    };
  }

  private static Exercise futures(Scope owner, RandomGenerator seed) {
    Table table = row(seed);
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      int factor = random.nextInt(100);
      Matrix result = scope.evaluate(matrix.times(factor));
      scope.whenDone().join();
      Expect.exactly("the multiple", result.toFloatArray(), multiple(table, factor));
    };
  }

  /** On a GPU, the loan is read through its address, whatever has become of its matrix. */
  private static Exercise loans(Scope owner, RandomGenerator seed) {
    Table table = row(seed);
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      try (Loan loan = Exchange.lend(scope, matrix);
          Matrix same =
              scope.context().device().isGpu()
                  ? Exchange.borrow(scope, DeviceMemory.at(loan.address(), loan.bytes()), F32, 1, table.columns())
                  : scope.share(matrix)) {
        Expect.exactly("the lent values", same.toFloatArray(), table.values());
      }
    };
  }

  private static Table row(RandomGenerator random) {
    return Table.wholeNumbers(random, 1, 1 + random.nextInt(MAX_ELEMENTS));
  }

  private static double[] multiple(Table table, int factor) {
    return Plain.fill(table.columns(), i -> table.at(0, i) * factor);
  }
}
