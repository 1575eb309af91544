package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An input beyond a limit, or of the wrong shape or type, is refused before anything is copied or allocated. */
class LimitsTest extends OnEachDevice {
  private static final int TOO_MANY_STRINGS = (1 << 30) + 1;
  private static final int TOO_MANY_NETWORKS = (1 << 24) + 1;

  @Test
  void strings() {
    StringSet set = scope.strings(List.of("a"), Normalization.none());
    List<String> many = unreadable(TOO_MANY_STRINGS);
    String[] sizes = {"1073741825 strings", "1073741824"};
    assertRefused(LimitException.class, () -> scope.strings(many, Normalization.none()), sizes);
    assertRefused(LimitException.class, () -> scope.strings(many, Normalization.none(), new long[0]), sizes);
    assertRefused(LimitException.class, () -> set.search(many, Similarity.jaro().best(1)), sizes);
  }

  @Test
  void theNumberOfGroupKeys() {
    long[] key = {7};
    StringSet set = scope.strings(List.of("a"), Normalization.none(), key);
    List<String> many = unreadable(1 << 29);
    String[] sizes = {"536870912 strings", "1 group keys"};
    assertRefused(ShapeException.class, () -> scope.strings(many, Normalization.none(), key), sizes);
    assertRefused(ShapeException.class, () -> set.search(many, key, Similarity.jaro().best(1)), sizes);
  }

  @Test
  void theNumberOfGroupKeysForAListThatGrowsMeanwhile() {
    List<String> growing =
        new AbstractList<>() {
          private int size = 1;

          @Override
          public String get(int index) {
            size = 2;
            return "a";
          }

          @Override
          public int size() {
            return size;
          }
        };
    assertRefused(ShapeException.class, () -> PackedStrings.of(growing, new long[1]), "2 strings", "1 group keys");
  }

  @Test
  void theLengthOfAString() {
    String huge = "x".repeat((1 << 26) + 1);
    assertRefused(LimitException.class, () -> PackedStrings.of(huge), "string 0", "16777216 code points");
    assertRefused(LimitException.class, () -> PackedStrings.of(List.of("a", huge)), "string 1", "16777216 code points");
  }

  @Test
  void theShapeOfANewMatrix() {
    assertRefused(ShapeException.class, () -> scope.matrix(1 << 20, 1 << 20, new float[3]), "1048576x1048576", "has 3");
    assertRefused(ShapeException.class, () -> scope.matrix(1L << 32, 1L << 32, new float[0]), "4294967296x", "has 0");
  }

  @Test
  void theTypeOfANewJavaArray() {
    Matrix tall = scope.zeros(ElementType.U8, Checks.MAX_ARRAY_LENGTH, 0);
    assertRefused(ElementTypeException.class, tall::toDoubleRows, "u8, not f64");
    assertRefused(ElementTypeException.class, tall::toFloatRows, "u8, not f32");
    assertRefused(ElementTypeException.class, tall::toLongRows, "u8, not i64");
    assertRefused(ElementTypeException.class, tall::toIntRows, "u8, not i32");
    assertRefused(ElementTypeException.class, tall::toDoubleArray, "u8, not f64");
    assertRefused(ElementTypeException.class, tall::toFloatArray, "u8, not f32");
    assertRefused(ElementTypeException.class, tall::toLongArray, "u8, not i64");
    assertRefused(ElementTypeException.class, tall::toIntArray, "u8, not i32");
    assertRefused(ElementTypeException.class, tall::toShortArray, "u8, not i16");
    assertRefused(ElementTypeException.class, scope.column(1f)::toByteArray, "f32, not i8");
  }

  @Test
  void theCharactersOfALongList() {
    List<String> many =
        new AbstractList<>() {
          private final String each = "x".repeat(256);

          @Override
          public String get(int index) {
            return each;
          }

          @Override
          public int size() {
            return 1 << 23;
          }

          @Override
          public <T> T[] toArray(T[] array) {
            throw new AssertionError("the list was copied");
          }
        };
    assertRefused(LimitException.class, () -> scope.strings(many, Normalization.none()), "2147483648", "2147483639");
  }

  @Test
  void networks() {
    Population parents = scope.population(List.of(new NetworkShape(Cell.GRU, 1, 1, 1)));
    String[] sizes = {"16777217 networks", "16777216"};
    assertRefused(LimitException.class, () -> scope.population(unreadable(TOO_MANY_NETWORKS)), sizes);
    assertRefused(LimitException.class, () -> scope.populationOf(unreadable(TOO_MANY_NETWORKS)), sizes);
    assertRefused(LimitException.class, () -> scope.breed(parents, unreadable(TOO_MANY_NETWORKS), 1), sizes);
  }

  @Test
  void matches() {
    assertRefused(LimitException.class, () -> Match.oneToOne(unreadable(715_827_880)), "715827880", "715827879");
  }

  @Test
  void theMembersOfArguments() {
    assertRefused(LimitException.class, () -> Argument.table(unreadable(65_537)), "65537 entries", "65536");

    Argument table = Argument.table(Collections.nCopies(65_535, Argument.nullPointer()));
    assertThat(new FlatArguments(new Argument[] {table}).count).isOne();
    Argument[] tables = Collections.nCopies(65_536, table).toArray(new Argument[0]);
    assertRefused(LimitException.class, () -> new FlatArguments(tables), "4294967296 arguments", "65536");
  }

  @Test
  void aModulesFile(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("huge.cubin");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }
    assertRefused(LimitException.class, () -> ModuleSource.file(file), "huge.cubin", "3221225472 bytes", "1073741824");
  }

  private static <T> List<T> unreadable(int size) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        throw new AssertionError("the list was read");
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
