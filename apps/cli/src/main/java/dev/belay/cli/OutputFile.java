package dev.belay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** A file that is replaced atomically: the old contents stay until the new ones are complete. */
public final class OutputFile {
  private final Path name;

  /** The name with symbolic links resolved, so that replacing the file keeps a link. */
  private final Path target;

  private final Path partial;

  /** Streams a file's text to a writer. */
  public interface Contents {
    void writeTo(Writer out) throws IOException;
  }

  private interface Bytes {
    void writeTo(OutputStream out) throws IOException;
  }

  private OutputFile(Path name, Path target) {
    this.name = name;
    this.target = target;
    partial = target.resolveSibling("." + UUID.randomUUID() + ".partial");
    partial.toFile().deleteOnExit(); // For Ctrl-C.
  }

  /** Checks that the file can be written and is none of the inputs, and changes nothing. */
  public static OutputFile of(Path name, List<Path> inputs) {
    try {
      if (Files.exists(name)) {
        requireReplaceable(name, inputs);
      }
      Path target = Files.exists(name) ? name.toRealPath() : name.toAbsolutePath();
      if (!Files.isDirectory(target.getParent())) {
        throw failure(name, "there is no folder " + target.getParent());
      }
      if (!Files.isWritable(target.getParent())) {
        throw failure(name, "its folder is read-only");
      }
      return new OutputFile(name, target);
    } catch (IOException e) {
      throw failure(name, e.getMessage());
    }
  }

  /** As {@link #of}, for {@code --plot}. The extension keeps a slip such as "--plot data.txt" from destroying data. */
  public static OutputFile ofPlot(Path name, List<Path> inputs) {
    if (!name.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
      throw new InputException("--plot: the name must end in .svg, and " + name + " does not");
    }
    return of(name, inputs);
  }

  /** Writes UTF-8. */
  public void replaceWith(Contents contents) {
    replace(
        bytes -> {
          Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8.newEncoder()));
          contents.writeTo(out);
          out.flush();
        });
  }

  /** Writes bytes. */
  public void replaceWith(byte[] contents) {
    replace(out -> out.write(contents));
  }

  private void replace(Bytes contents) {
    try {
      try {
        writePartial(contents);
        Files.move(partial, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw failure(name, e.getMessage());
    }
  }

  private void writePartial(Bytes contents) throws IOException {
    try (FileChannel channel = FileChannel.open(partial, CREATE_NEW, WRITE)) {
      if (Files.exists(target) && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
      }
      contents.writeTo(Channels.newOutputStream(channel));
      channel.force(true); // Otherwise a crash could leave the new name on an empty file.
    }
  }

  private static void requireReplaceable(Path name, List<Path> inputs) throws IOException {
    if (!Files.isRegularFile(name)) {
      throw failure(name, Files.isDirectory(name) ? "it is a folder" : "it is not a regular file");
    }
    for (Path input : inputs) {
      if (Files.exists(input) && Files.isSameFile(input, name)) {
        throw failure(name, "it is one of the inputs");
      }
    }
    if (!Files.isWritable(name)) {
      throw failure(name, "it is read-only");
    }
  }

  private static InputException failure(Path name, String cause) {
    return new InputException("cannot write " + name + ": " + cause);
  }
}
