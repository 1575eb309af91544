package example;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.Scope;
import java.util.Arrays;

/** Prints the name of Belay's module, and the square of a matrix. */
public final class Main {
  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      Matrix a = scope.matrix(new float[][] {{1, 2}, {3, 4}});
      System.out.println(Context.class.getModule().getName());
      System.out.println(Arrays.toString(scope.matmul(a, a).toFloatArray()));
    }
  }
}
