package dev.belay.apps.align;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Console;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  @Test
  void reportsEveryTwoSecondsUntilTheEnd() {
    ByteArrayOutputStream notes = new ByteArrayOutputStream();
    LongStream eachSecond = LongStream.iterate(7, nanos -> nanos + 1_000_000_000);
    Progress progress = new Progress(new Console(OutputStream.nullOutputStream(), notes), eachSecond.iterator()::next);
    for (int second = 1; second <= 8; second++) {
      progress.update(second / 8.0, 10 * second);
    }
    assertThat(notes.toString(UTF_8).lines())
        .containsExactly(
            "progress: 25%, 20 matches, about 6 s left",
            "progress: 50%, 40 matches, about 4 s left",
            "progress: 75%, 60 matches, about 2 s left");
  }
}
