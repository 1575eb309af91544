package dev.belay.apps.evolve;

import dev.belay.HostArray;
import dev.belay.MatrixView;
import dev.belay.Scope;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Moves f32 matrices of known shapes to and from a checkpoint, bit for bit. */
public final class Matrices {
  private Matrices() {}

  /** Writes the elements of each. */
  public static void save(DataOutput out, MatrixView... sources) throws IOException {
    for (MatrixView source : sources) {
      for (float value : source.toFloatArray()) {
        out.writeFloat(value);
      }
    }
  }

  /** Overwrites each with what {@link #save} wrote. */
  public static void restore(Scope scope, DataInput in, MatrixView... targets) throws IOException {
    for (MatrixView target : targets) {
      float[] values = new float[Math.toIntExact(target.size())];
      for (int i = 0; i < values.length; i++) {
        values[i] = in.readFloat();
      }
      scope.write(target, HostArray.of(values));
    }
  }
}
