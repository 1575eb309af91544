package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavingTest extends OnEachDevice {
  private static final NetworkShape SHAPE = new NetworkShape(Cell.LSTM, 3, 2, 1);

  @TempDir Path folder;

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource
  void aNetworkComesBackWithItsWeightsAndState(Cell cell) {
    RandomNetwork plain = new RandomNetwork(random, new NetworkShape(cell, 5, 3, 2));
    plain.upload(scope).save(file());
    assertSame(scope.loadNetwork(file()), plain);
  }

  @Test
  void aMixedPopulationComesBackOnTheCpu() {
    List<RandomNetwork> plain =
        Stream.of(Cell.values())
            .map(cell -> new RandomNetwork(random, new NetworkShape(cell, 2 + cell.ordinal(), 3, 2)))
            .toList();
    scope.populationOf(plain.stream().map(each -> each.upload(scope)).toList()).save(file());
    try (Context cpu = Context.open(Device.cpu());
        Scope other = cpu.scope()) {
      Population loaded = other.loadPopulation(file());
      assertThat(loaded.size()).isEqualTo(plain.size());
      for (int n = 0; n < plain.size(); n++) {
        assertSame(other.member(loaded, n), plain.get(n));
      }
    }
  }

  @Test
  void savingReplacesTheFileAndLeavesNoOther() throws IOException {
    Files.write(file(), new byte[100_000]);
    scope.network(SHAPE).save(file());
    assertThat(scope.loadNetwork(file()).shape()).isEqualTo(SHAPE);
    assertThat(contents()).containsExactly(file());
  }

  /** A URI gives a name byte by byte, whatever the locale: UTF-8, an emoji, Latin-1, and what URIs must escape. */
  @ParameterizedTest
  @ValueSource(strings = {"r%C3%A9seau", "%F0%9F%A7%97", "r%E9seau", "a%20b%2541%23%3F+%5C%0A"})
  void aFileHasTheNameThatTheJvmKnowsItBy(String escapedName) throws IOException {
    assumeFalse(OS.WINDOWS.isCurrentOs() && escapedName.contains("%3F"), "Windows allows no such name");
    Path file = Path.of(URI.create(folder.toUri() + escapedName));
    scope.network(SHAPE).save(file);
    assertThat(contents()).containsExactly(file);
    assertThat(scope.loadNetwork(file).shape()).isEqualTo(SHAPE);
  }

  @Test
  void aRelativePathIsResolvedAsTheJvmResolvesIt() throws Exception {
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    assertThat(ChildJvm.run(folder, List.of("-Duser.dir=" + elsewhere), SavesRelatively.class, deviceId))
        .isEqualTo(new ChildJvm(0, ""));
    assertThat(scope.loadNetwork(elsewhere.resolve("relative")).shape()).isEqualTo(SHAPE);
  }

  @Test
  void aPathInAnotherFileSystemIsRefusedAndNotMistakenForALocalOne() throws IOException {
    scope.network(SHAPE).save(file());
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("all.zip"), Map.of("create", "true"))) {
      Path inside = zip.getPath(file().toString());
      Population population = scope.population(List.of(SHAPE));
      assertRefused(IllegalArgumentException.class, () -> scope.loadNetwork(inside), inside.toString(), "file system");
      assertRefused(IllegalArgumentException.class, () -> population.save(inside), inside.toString(), "file system");
    }
  }

  @Test
  void aFileThatCannotBeOpenedIsNamed() throws IOException {
    Network network = scope.network(SHAPE);
    Path inNoFolder = folder.resolve("missing").resolve("network");
    Path aFolder = Files.createDirectory(folder.resolve("taken"));
    assertRefused(UncheckedIOException.class, () -> scope.loadPopulation(file()), file().toString(), "No such file");
    assertRefused(UncheckedIOException.class, () -> scope.loadNetwork(aFolder), aFolder.toString());
    assertRefused(UncheckedIOException.class, () -> network.save(inNoFolder), inNoFolder.toString());
    assertRefused(UncheckedIOException.class, () -> network.save(aFolder), aFolder.toString());
    assertThatThrownBy(() -> scope.loadNetwork(file())).cause().hasMessageContaining(file().toString());
    assertThat(contents()).containsExactly(aFolder);
  }

  @Test
  void aFileCutShortAnywhereIsRefused() throws IOException {
    scope.network(SHAPE).save(file());
    byte[] whole = Files.readAllBytes(file());
    for (int length : new int[] {0, 5, 20, whole.length - 1}) {
      Files.write(file(), Arrays.copyOf(whole, length));
      assertRefused(FileFormatException.class, () -> scope.loadNetwork(file()), file().toString());
    }
  }

  @Test
  void aChangedWeightIsNoticed() throws IOException {
    scope.network(SHAPE).save(file());
    byte[] bytes = Files.readAllBytes(file());
    bytes[bytes.length - 100] ^= 1;
    Files.write(file(), bytes);
    assertRefused(FileFormatException.class, () -> scope.loadNetwork(file()), "damaged", "checksum");
  }

  @Test
  void aFileOfAnotherKindIsRefused() throws IOException {
    Files.writeString(file(), "year,sunspots\n1700,5\n1701,11\n");
    assertRefused(FileFormatException.class, () -> scope.loadPopulation(file()), file().toString());
    scope.population(List.of(SHAPE, SHAPE)).save(file());
    assertRefused(FileFormatException.class, () -> scope.loadNetwork(file()), file().toString());
  }

  @Test
  void aClosedNetworkLeavesTheOldFileAlone() throws IOException {
    Files.writeString(file(), "old");
    Network network = scope.network(SHAPE);
    network.close();
    assertRefused(ClosedException.class, () -> network.save(file()), "closed");
    assertThat(file()).hasContent("old");
  }

  private Path file() {
    return folder.resolve("saved.safetensors");
  }

  private List<Path> contents() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static void assertSame(Network network, RandomNetwork plain) {
    assertThat(network.shape()).isEqualTo(plain.shape);
    plain.parts.forEach((part, values) -> assertThat(network.toFloatArray(part)).as(part.name()).isEqualTo(values));
  }

  static final class SavesRelatively {
    public static void main(String[] arguments) {
      try (Context context = Context.open(Device.of(arguments[0]))) {
        context.scope().network(new NetworkShape(Cell.LSTM, 3, 2, 1)).save(Path.of("relative"));
      }
    }
  }
}
