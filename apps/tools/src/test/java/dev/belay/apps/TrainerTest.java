package dev.belay.apps;

import static dev.belay.apps.Evolving.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.Device;
import dev.belay.cli.Main;
import dev.belay.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** Seeds, checkpoints and plots, through each app that has them. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"fit", "forecast"})
class TrainerTest {
  private static final int VERSION_OFFSET = "Belay checkpoint\n".length();

  @Parameter String app;
  @TempDir Path folder;

  private Path data;
  private Path checkpoint;

  @BeforeEach
  void writeData() {
    data = Evolving.write(folder.resolve("data"), Evolving.wave(0, 40, 1).replaceAll("(?m)^(\\d+) ", "0.$1 "));
    checkpoint = folder.resolve("checkpoint");
  }

  @Test
  void theSeedDecidesTheResult() {
    String out = run(10, "--seed=7").succeeded().out();
    assertThat(run(10, "--seed=7").out()).isEqualTo(out);
    assertThat(run(10, "--seed=8").succeeded().out()).isNotEqualTo(out);
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void aResumedRunEndsAsAnUnbrokenOneDoes(Device device) throws IOException {
    Path unbroken = folder.resolve("unbroken");
    Run expected = Run.on(device, command(30, "--checkpoint", unbroken, "--plot", unbroken + ".svg")).succeeded();

    Run.on(device, command(13, "--checkpoint", checkpoint)).succeeded();
    for (int done : new int[] {13, 30}) {
      Run resumed = Run.on(device, command(30, "--checkpoint", checkpoint, "--plot", checkpoint + ".svg"));
      assertThat(resumed.err()).contains("resuming after generation " + done).doesNotContain("generation 12 of");
      assertThat(resumed.out()).isEqualTo(expected.out());
      assertThat(checkpoint).hasSameBinaryContentAs(unbroken);
      assertThat(Path.of(checkpoint + ".svg")).hasSameBinaryContentAs(Path.of(unbroken + ".svg"));
    }
    assertThat(folder).isDirectoryNotContaining("glob:**.partial");
  }

  @Test
  void anInterruptedRunSavesWhatItHasDone() {
    OutputStream interrupter =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            if (toString(UTF_8).contains("generation 6 of")) {
              Thread.currentThread().interrupt();
            }
          }
        };
    String[] arguments =
        Stream.of(command(30, "--device=cpu", "--checkpoint", checkpoint)).map(String::valueOf).toArray(String[]::new);
    assertThatThrownBy(() -> Main.run(arguments, OutputStream.nullOutputStream(), interrupter))
        .isInstanceOf(InterruptedException.class);

    Run resumed = run(30, "--checkpoint", checkpoint).succeeded();
    assertThat(resumed.err()).contains("resuming after generation 6");
    assertThat(resumed.out()).isEqualTo(run(30).out());
  }

  @Test
  void aFileThatIsNoWholeCheckpointIsRefusedAndKept() throws IOException {
    run(5, "--checkpoint", checkpoint).succeeded();
    byte[] whole = Files.readAllBytes(checkpoint);
    assertRefused(new byte[0], "the file is empty");
    assertRefused(Files.readAllBytes(data), "this is not a checkpoint");
    for (int length : new int[] {5, VERSION_OFFSET + 6, whole.length / 2, whole.length - 1}) {
      assertRefused(Arrays.copyOf(whole, length), "truncated");
    }
    assertRefused(Arrays.copyOf(whole, whole.length + 1), "damaged");
    assertRefused(raised(whole, whole.length - 3), "damaged");
    assertRefused(raised(whole, VERSION_OFFSET + 3), "format version 2, but this program reads version 1");
  }

  @Test
  void theCheckpointOfAnotherRunIsRefusedAndKept() throws IOException {
    run(5, "--checkpoint", checkpoint).succeeded();
    byte[] saved = Files.readAllBytes(checkpoint);
    assertRefused(saved, "--seed: 1 in the checkpoint, 2 now", "--seed=2");
    assertRefused(saved, "another run", app.equals("fit") ? "--hidden=3" : "--cell=lstm");
    run(4, "--checkpoint", checkpoint).assertMistake("at generation 5, past --generations 4");

    Evolving.write(data, Files.readString(data).replace(" 3.", " 5."));
    assertRefused(saved, "training rows: ");
    String saver = app;
    app = saver.equals("fit") ? "forecast" : "fit";
    assertRefused(saved, "app: " + saver + " in the checkpoint");
  }

  @Test
  void anOutputThatCannotBeWrittenIsRefusedBeforeTheRun() {
    run(5, "--checkpoint", folder).assertMistake("it is a folder");
    run(5, "--checkpoint", folder.resolve("absent/run")).assertMistake("there is no folder");
    run(5, "--plot", folder.resolve("absent/curve.svg")).assertMistake("there is no folder");
    run(5, "--plot", data).assertMistake("must end in .svg");
    run(5, "--plot", checkpoint + ".svg", "--checkpoint", checkpoint + ".svg").assertMistake("the same file");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 25})
  void thePlotShowsEveryGenerationAndMarksTheWinner(int generations) throws Exception {
    Path plot = folder.resolve("curve.svg");
    int winner = Evolving.winningGeneration(run(generations, "--plot", plot));
    Document svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(plot.toFile());
    XPath find = XPathFactory.newInstance().newXPath();
    List<String> points = List.of(find.evaluate("//*[@id='validation']/@points", svg).split(" "));

    assertThat(find.evaluate("//*[@id='training']/@points", svg).split(" ")).hasSize(generations);
    assertThat(points).hasSize(generations).doesNotHaveDuplicates().allMatch(point -> point.matches("[0-9.]+,[0-9.]+"));
    assertThat(find.evaluate("concat(//*[@id='winner']/@cx, ',', //*[@id='winner']/@cy)", svg))
        .isEqualTo(points.get(winner - 1));
  }

  private void assertRefused(byte[] contents, String cause, Object... options) throws IOException {
    Files.write(checkpoint, contents);
    run(10, join(options, "--checkpoint", checkpoint)).assertMistake(checkpoint.toString(), cause);
    assertThat(checkpoint).hasBinaryContent(contents);
  }

  private static byte[] raised(byte[] bytes, int index) {
    byte[] copy = bytes.clone();
    copy[index]++;
    return copy;
  }

  private Run run(int generations, Object... options) {
    return Run.on(Device.cpu(), command(generations, options));
  }

  private Object[] command(int generations, Object... options) {
    Object[] common = {app, data, "--generations=" + generations, "--population=16"};
    return join(app.equals("fit") ? join(common, "--inputs=1") : common, options);
  }
}
