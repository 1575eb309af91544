package dev.belay.outside;

import dev.belay.Context;
import dev.belay.ContextOptions;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.MemoryExhaustedException;
import dev.belay.Scope;
import java.util.ArrayList;
import java.util.List;

/** Allocates from outside the library's package, whose own frames are never named as an allocation's site. */
public final class Hoarder {
  private Hoarder() {}

  /** Makes matrices of 4 KiB until memory runs out. */
  public static MemoryExhaustedException hoard(Device device, ContextOptions options) {
    List<Matrix> held = new ArrayList<>();
    try (Context context = Context.open(device, options);
        Scope scope = context.scope()) {
      while (true) {
        held.add(scope.zeros(ElementType.F32, 32, 32));
      }
    } catch (MemoryExhaustedException e) {
      return e;
    } finally {
      held.clear(); // so they were reachable throughout
    }
  }
}
