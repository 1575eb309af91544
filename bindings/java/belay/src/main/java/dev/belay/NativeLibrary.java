package dev.belay;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/**
 * Loads the native library out of the jar.
 *
 * <p>Not from a static initialiser: a failure there would be a bare {@link NoClassDefFoundError} from the second use
 * on. Each load unpacks its own file, so neither several JVMs nor several class loaders can collide.
 */
final class NativeLibrary {
  private static final String FOLDER_PROPERTY = "belay.tmpdir";
  private static final String FILE_NAME = "libbelay_jni.so";

  private static volatile boolean loaded;

  private NativeLibrary() {}

  static void load() {
    if (!loaded) {
      loadOnce();
    }
  }

  private static synchronized void loadOnce() {
    if (loaded) {
      return;
    }
    String platform = platform();
    String folder = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
    try (InputStream library = NativeLibrary.class.getResourceAsStream("natives/" + platform + "/" + FILE_NAME)) {
      if (library == null) {
        throw new UnavailableException(
            "this jar has no native library for " + platform + "; Belay runs on linux-x86_64");
      }
      unpackAndLoad(library, Path.of(folder));
    } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
      String remedy =
          e.toString().contains("GLIBC_")
              ? "this jar was built for a newer glibc, so build it on this system"
              : "set -D" + FOLDER_PROPERTY + " to a writable folder that is not mounted noexec";
      throw new UnavailableException(
          "cannot load Belay's native library through %s (%s); %s".formatted(folder, e, remedy), e);
    } catch (IllegalCallerException e) {
      String module = Objects.requireNonNullElse(NativeLibrary.class.getModule().getName(), "ALL-UNNAMED");
      throw new UnavailableException(
          "this JVM denies Belay its native library; start it with --enable-native-access=" + module, e);
    }
    loaded = true;
  }

  private static void unpackAndLoad(InputStream library, Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "belay", ".so");
    try {
      // Writing into the file, rather than replacing it, keeps the owner-only permissions it was made with.
      try (OutputStream out = Files.newOutputStream(file)) {
        library.transferTo(out);
      }
      System.load(file.toAbsolutePath().toString());
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
    String processor = System.getProperty("os.arch");
    return system + "-" + ("amd64".equals(processor) ? "x86_64" : processor);
  }
}
