package dev.belay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.Plain;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The networks that release 1.0 saved, which tests/released/README.md describes. */
class ReleasedFilesTest extends OnEachDevice {
  private static final int STEPS = 4;
  private static final int INPUTS = 3;
  private static final int OUTPUTS = 2;
  private static final List<NetworkShape> SHAPES =
      List.of(
          new NetworkShape(Cell.SUMMED_GATE, 5, INPUTS, OUTPUTS),
          new NetworkShape(Cell.LSTM, 6, INPUTS, OUTPUTS),
          new NetworkShape(Cell.GRU, 7, INPUTS, OUTPUTS));

  @TempDir Path folder;

  @Test
  void thePopulationGivesTheOutputsThatItGaveThen() throws Exception {
    Population population = scope.loadPopulation(released("population.safetensors"));
    assertThat(IntStream.range(0, population.size()).mapToObj(population::shape)).isEqualTo(SHAPES);
    assertOutputs(scope.run(population, inputs()), 0, SHAPES.size());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void eachNetworkGivesTheOutputsThatItGaveThen(int index) throws Exception {
    Network network = scope.loadNetwork(released("network" + index + ".safetensors"));
    assertThat(network.shape()).isEqualTo(SHAPES.get(index));
    assertOutputs(scope.run(network, inputs()), SHAPES.size() + index, 1);
  }

  @Test
  void thePopulationIsSavedAgainWithTheSameTensors() throws Exception {
    Path original = released("population.safetensors");
    Path copy = folder.resolve("copy");
    scope.loadPopulation(original).save(copy);
    assertSameTensors(copy, original);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void eachNetworkIsSavedAgainWithTheSameTensors(int index) throws Exception {
    Path original = released("network" + index + ".safetensors");
    Path copy = folder.resolve("copy");
    scope.loadNetwork(original).save(copy);
    assertSameTensors(copy, original);
  }

  private Matrix inputs() {
    return scope.uniform(ElementType.F32, STEPS, INPUTS, -1, 1, /* seed= */ 2);
  }

  /** A run is one network's outputs for all steps. The file has the population's runs, and then each network's. */
  private static void assertOutputs(Matrix outputs, int firstRun, int runs) throws IOException, URISyntaxException {
    double[] all = Files.readAllLines(released("outputs.txt")).stream().mapToDouble(Double::parseDouble).toArray();
    double[] expected = Arrays.copyOfRange(all, firstRun * STEPS * OUTPUTS, (firstRun + runs) * STEPS * OUTPUTS);
    assertThat(Plain.widen(outputs.toFloatArray())).containsExactly(expected, within(1e-5));
  }

  private static void assertSameTensors(Path actual, Path expected) throws IOException {
    Tensors saved = Tensors.of(actual);
    Tensors released = Tensors.of(expected);
    assertThat(saved.descriptions()).isEqualTo(released.descriptions());
    assertThat(saved.data()).isEqualTo(released.data());
  }

  private static Path released(String name) throws URISyntaxException {
    return Path.of(ReleasedFilesTest.class.getResource("/released/1.0/" + name).toURI());
  }

  /** A safetensors file without its metadata, to which a later release may add. */
  private record Tensors(String descriptions, byte[] data) {
    static Tensors of(Path file) throws IOException {
      byte[] bytes = Files.readAllBytes(file);
      int headerLength = Math.toIntExact(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong());
      String header = new String(bytes, Long.BYTES, headerLength, ISO_8859_1);
      return new Tensors(
          header.replaceFirst("\"__metadata__\":\\{[^}]*},", "").strip(),
          Arrays.copyOfRange(bytes, Long.BYTES + headerLength, bytes.length));
    }
  }
}
