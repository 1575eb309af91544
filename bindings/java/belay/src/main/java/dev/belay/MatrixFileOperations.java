package dev.belay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The part of a {@link Scope} that loads and saves NumPy's .npy files and safetensors files.
 *
 * <p>A load detects the format from the contents. It takes row-major and column-major order, either byte order, and
 * every {@link ElementType}; booleans become u8. A one-dimensional array becomes a column, and a scalar a 1 x 1 matrix.
 * A file that is in another format, truncated or damaged, or whose array has another type or more than two dimensions,
 * gives a {@link FileFormatException} with the reason.
 *
 * <p>A save replaces the file atomically. Paths are in the default file system, and a file that cannot be read or
 * written gives a {@link java.io.UncheckedIOException}.
 */
public sealed interface MatrixFileOperations permits Scope {
  /** Returns the array of a .npy file, or the only tensor of a safetensors file. */
  default Matrix loadMatrix(Path file) {
    byte[] path = FileNames.encode(file);
    return self().ownMatrix(stream -> Native.matrixLoad(stream, path, null));
  }

  /** Returns one tensor of a safetensors file. */
  default Matrix loadMatrix(Path file, String name) {
    byte[] path = FileNames.encode(file);
    byte[] wanted = CStrings.encode(name, "name");
    return self().ownMatrix(stream -> Native.matrixLoad(stream, path, wanted));
  }

  /** Returns all tensors of a safetensors file, in the order of their names. */
  default Map<String, Matrix> loadMatrices(Path file) {
    byte[] path = FileNames.encode(file);
    byte[] packed = self().call(stream -> Native.matricesLoad(stream, path));
    Map<String, Long> ids = new LinkedHashMap<>();
    for (ByteBuffer rest = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder()); rest.hasRemaining(); ) {
      long id = rest.getLong();
      int start = rest.position();
      int length = 0;
      while (rest.get() != 0) {
        length++;
      }
      ids.put(new String(packed, start, length, UTF_8), id);
    }
    Matrix[] matrices = self().adoptMatrices(ids.values().stream().mapToLong(id -> id).toArray());
    Map<String, Matrix> all = new LinkedHashMap<>();
    ids.keySet().forEach(name -> all.put(name, matrices[all.size()]));
    return Collections.unmodifiableMap(all);
  }

  /** The path must end in ".npy", a format that has no bf16, or in ".safetensors", which names the tensor "matrix". */
  default void saveMatrix(Path file, MatrixView source) {
    byte[] path = FileNames.encode(file);
    requireNonNull(source, "source");
    self().run(stream -> Native.matrixSave(source, path));
  }

  /** Saves as safetensors, under that name. */
  default void saveMatrix(Path file, String name, MatrixView source) {
    saveMatrices(file, Map.of(requireNonNull(name, "name"), requireNonNull(source, "source")));
  }

  /** Saves as safetensors, with a checksum that a load verifies. */
  default void saveMatrices(Path file, Map<String, ? extends MatrixView> sources) {
    byte[] path = FileNames.encode(file);
    ByteArrayOutputStream names = new ByteArrayOutputStream();
    List<MatrixView> views = new ArrayList<>();
    requireNonNull(sources, "sources").forEach((name, view) -> {
      names.writeBytes(CStrings.encode(name, "a name"));
      if (!UTF_8.newEncoder().canEncode(name)) {
        throw new IllegalArgumentException("the name " + name + " has an unpaired surrogate, which UTF-8 cannot hold");
      }
      views.add(requireNonNull(view, () -> name + " is null"));
    });
    self().run(stream -> Native.matricesSave(names.toByteArray(), views.toArray(MatrixView[]::new), path));
  }

  private Scope self() {
    return (Scope) this;
  }
}
