package dev.belay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
  @TempDir Path folder;

  @Test
  void aWriteThatFailsHalfWayLeavesOnlyTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("out.rdf"), "old");
    OutputFile.Contents failing =
        out -> {
          out.append("half").flush();
          throw new IOException("No space left on device");
        };
    assertThatThrownBy(() -> OutputFile.of(file, List.of()).replaceWith(failing))
        .isInstanceOf(InputException.class)
        .hasMessage("cannot write " + file + ": No space left on device");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("out.rdf");
  }

  @Test
  void replacingKeepsALinkAndThePermissions() throws IOException {
    Path file = Files.writeString(folder.resolve("out.rdf"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("latest.rdf"), file);
    OutputFile.of(link, List.of()).replaceWith(out -> out.write("new"));
    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file))).isEqualTo("rw-r-----");
  }
}
