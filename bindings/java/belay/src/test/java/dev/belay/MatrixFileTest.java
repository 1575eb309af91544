package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MatrixFileTest extends OnEachDevice {
  @TempDir Path folder;

  @Test
  void oneMatrixGoesThroughEitherFormat() {
    MatrixView row = scope.column(1f, 2f).transpose();
    for (String name : new String[] {"row.npy", "row.safetensors"}) {
      scope.saveMatrix(folder.resolve(name), row);
      assertThat(scope.loadMatrix(folder.resolve(name)).toFloatRows()).isEqualTo(new float[][] {{1, 2}});
    }
    scope.saveMatrix(folder.resolve("named"), "w", row);
    assertThat(scope.loadMatrix(folder.resolve("named"), "w").toFloatArray()).containsExactly(1, 2);
  }

  @Test
  void severalKeepTheirNamesAndBelongToTheScope() {
    Path file = folder.resolve("all.safetensors");
    scope.saveMatrices(file, Map.of("größe \"😀\"", scope.range(3), "", scope.constant(ElementType.BF16, 1, 1, 7)));
    Map<String, Matrix> all;
    try (Scope inner = scope.scope()) {
      all = inner.loadMatrices(file);
      assertThat(all.keySet()).containsExactly("", "größe \"😀\"");
      assertThat(all.get("größe \"😀\"").toLongArray()).containsExactly(0, 1, 2);
    }
    assertRefused(ClosedException.class, () -> all.get("").toDouble(), "closed");
    scope.saveMatrices(file, Map.of());
    assertThat(scope.loadMatrices(file)).isEmpty();
  }

  @Test
  void eachKindOfFailureHasItsException() throws IOException {
    Path table = Files.writeString(folder.resolve("table.npy"), "1,2,3\n4,5,6\n");
    assertRefused(FileFormatException.class, () -> scope.loadMatrix(table), "table.npy", "neither");
    assertRefused(UncheckedIOException.class, () -> scope.loadMatrices(folder.resolve("absent")), "absent");
    Matrix bfloats = scope.zeros(ElementType.BF16, 1, 1);
    assertRefused(ElementTypeException.class, () -> scope.saveMatrix(table, bfloats), "bf16");
    assertRefused(IllegalArgumentException.class, () -> scope.saveMatrix(folder.resolve("a.csv"), bfloats), ".npy");
    assertRefused(IllegalArgumentException.class, () -> scope.saveMatrix(folder, "\ud83d", bfloats), "surrogate");
    assertThat(table).hasContent("1,2,3\n4,5,6");
  }
}
