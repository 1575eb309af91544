package dev.belay.outside;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.Scope;
import java.nio.FloatBuffer;

/** A program for the library as a named module, which keeps its own package to itself. */
public final class ModuleUser {
  private ModuleUser() {}

  /** The NIO buffer makes the glue call back into a class that the module does not open. */
  public static void main(String[] arguments) {
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      Matrix three = scope.matrix(1, 1, HostArray.of(FloatBuffer.wrap(new float[] {3})));
      System.out.println(Device.class.getModule().getName() + ": " + scope.matmul(three, three).toFloatArray()[0]);
    }
  }
}
