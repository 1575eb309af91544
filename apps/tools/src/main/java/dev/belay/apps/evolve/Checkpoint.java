package dev.belay.apps.evolve;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.belay.cli.InputException;
import dev.belay.cli.OutputFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * A file with the state of a run between two generations.
 *
 * <p>The file holds a signature; the format version, the body's length and its CRC-32C, as big-endian ints; and the
 * body: the settings, the learning curve and the evolution's own state.
 */
final class Checkpoint {
  private static final byte[] SIGNATURE = "Belay checkpoint\n".getBytes(US_ASCII);

  /** Increase this after any change to the layout, or to what an evolution computes. */
  private static final int VERSION = 1;

  private final Path path;
  private final OutputFile file;
  private final Settings settings;

  Checkpoint(Path path, Settings settings) {
    this.path = path;
    this.file = OutputFile.of(path, List.of()); // restore refuses an input file, as not a checkpoint.
    this.settings = settings;
  }

  void save(LearningCurve curve, Evolution evolution) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (String value : settings.values().values()) {
        out.writeUTF(value);
      }
      curve.save(out);
      evolution.save(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] body = bytes.toByteArray();
    ByteBuffer whole = ByteBuffer.allocate(SIGNATURE.length + 3 * Integer.BYTES + body.length);
    whole.put(SIGNATURE).putInt(VERSION).putInt(body.length).putInt(checksum(body)).put(body);
    file.replaceWith(whole.array());
  }

  /** Returns false if there is no file yet. */
  boolean restore(LearningCurve curve, Evolution evolution) {
    if (Files.notExists(path)) {
      return false;
    }
    try (DataInputStream in = new DataInputStream(Files.newInputStream(path))) {
      DataInput body = new DataInputStream(new ByteArrayInputStream(readBody(in)));
      requireSameSettings(body);
      curve.restore(body);
      evolution.restore(body);
      return true;
    } catch (EOFException e) {
      throw refusal("the checkpoint is truncated");
    } catch (IOException e) {
      throw refusal(e instanceof AccessDeniedException ? "permission denied" : "cannot read it: " + e.getMessage());
    }
  }

  private byte[] readBody(DataInputStream in) throws IOException {
    byte[] signature = in.readNBytes(SIGNATURE.length);
    if (signature.length == 0) {
      throw refusal("the file is empty");
    }
    if (!Arrays.equals(signature, Arrays.copyOf(SIGNATURE, signature.length))) {
      throw refusal("this is not a checkpoint");
    }
    int version = in.readInt();
    if (version != VERSION) {
      throw refusal("the checkpoint has format version " + version + ", but this program reads version " + VERSION);
    }
    int length = in.readInt();
    int expectedChecksum = in.readInt();
    byte[] body = in.readNBytes(Math.max(length, 0));
    if (body.length < length) {
      throw new EOFException();
    }
    if (checksum(body) != expectedChecksum || in.read() >= 0) {
      throw refusal("the checkpoint is damaged");
    }
    return body;
  }

  /** The file holds only the values. The app's name comes first, so if it matches, the other keys do too. */
  private void requireSameSettings(DataInput body) throws IOException {
    for (Map.Entry<String, String> setting : settings.values().entrySet()) {
      String saved = body.readUTF();
      if (!saved.equals(setting.getValue())) {
        throw refusal(
            "the checkpoint is from another run (%s: %s in the checkpoint, %s now)"
                .formatted(setting.getKey(), saved, setting.getValue()));
      }
    }
  }

  private InputException refusal(String cause) {
    return new InputException(path + ": " + cause + "; it was not changed, so name another file to start a new run");
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
