package dev.belay.apps.table;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.UnsupportedCharsetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;
import org.mozilla.universalchardet.UniversalDetector;

/** Reads a file as text with Unix line ends, in the encoding that juniversalchardet finds. */
public final class TextFile {
  private static final int MAX_MIB = 256;
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\p{Print}\\s\\x00\\e]");
  private static final String REMEDY = "save it as TSV or CSV, in UTF-8 with a byte order mark";
  private static final String NOT_TEXT =
      " text: it may be a workbook or an archive, UTF-16 without a byte order mark, or a mix of encodings; " + REMEDY;

  private TextFile() {}

  /** Returns the text, or throws an {@link dev.belay.cli.InputException}. */
  public static String read(Source source) {
    try (InputStream in = Files.newInputStream(source.path())) {
      return read(source, in);
    } catch (NoSuchFileException | AccessDeniedException e) {
      throw source.error(e instanceof NoSuchFileException ? "no such file" : "permission denied");
    } catch (IOException e) {
      throw source.error(Files.isDirectory(source.path()) ? "this is a folder, not a file" : e.getMessage());
    }
  }

  /** As {@link #read(Source)}, from a stream of the file's bytes. */
  public static String read(Source source, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_MIB << 20);
    if (in.read() >= 0) {
      throw source.error("the file is larger than the limit of " + MAX_MIB + " MiB");
    }
    String name = requireNonNullElse(UniversalDetector.detectCharset(new ByteArrayInputStream(bytes)), "WINDOWS-1252");
    try {
      String text = Charset.forName(name).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (!name.startsWith("UTF") && NOT_ASCII.matcher(text).find()) {
        if (text.contains("\0")) {
          throw source.error("not valid " + name + NOT_TEXT);
        }
        source.warn("read as " + name + "; if that is wrong, " + REMEDY);
      }
      // Joined files have byte order marks in the middle too, and some exports are padded with NULs.
      return text.replace("\uFEFF", "").replace("\0", "").replace("\r\n", "\n").replace('\r', '\n');
    } catch (CharacterCodingException | UnsupportedCharsetException e) {
      throw source.error("not valid " + name + NOT_TEXT);
    }
  }
}
