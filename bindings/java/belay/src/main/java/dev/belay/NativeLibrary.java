package dev.belay;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;

/**
 * Loads the native library out of the jar.
 *
 * <p>This is not done in a static initialiser: a failure there would be a bare {@link NoClassDefFoundError} from the
 * second use on.
 *
 * <p>The JVM lets only one class loader have a library, so each live loader needs a copy under a name of its own. A
 * copy is never unmapped, since the driver's threads may still run its code. Instead it is reused: a loader takes the
 * first name that no live loader has, and for a name that it has loaded before, the operating system returns the same
 * copy. So there are only as many copies as there have been uncollected loaders at once.
 */
final class NativeLibrary {
  private static final String FOLDER_PROPERTY = "belay.tmpdir";
  private static final String SPENT_SUFFIX = ".spent";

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
    String resource = "natives/" + platform + "/" + System.mapLibraryName("belay_jni");
    try (InputStream library = NativeLibrary.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw new UnavailableException(
            "this jar has no native library for " + platform + "; `scripts/install --all-systems` builds one for"
                + " linux-x86_64, linux-aarch64 and windows-x86_64");
      }
      loadFirstFreeCopy(library.readAllBytes(), Path.of(folder));
    } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
      String remedy =
          e.toString().contains("GLIBC_")
              ? "this jar was built for a newer glibc, so build it on this system"
              : "set -D" + FOLDER_PROPERTY + " to a writable folder "
                  + (FileNames.ON_WINDOWS ? "from which programs may run" : "that is not mounted noexec");
      throw new UnavailableException(
          "cannot load Belay's native library through %s (%s); %s".formatted(folder, e, remedy), e);
    } catch (IllegalCallerException e) {
      String module = Objects.requireNonNullElse(NativeLibrary.class.getModule().getName(), "ALL-UNNAMED");
      throw new UnavailableException(
          "this JVM denies Belay native access; start it with --enable-native-access=" + module, e);
    }
    loaded = true;
  }

  private static void loadFirstFreeCopy(byte[] library, Path folder) throws IOException {
    // The checksum in the name keeps another build of Belay from being given this one's copy.
    CRC32 checksum = new CRC32();
    checksum.update(library);
    String stem = "belay-" + Long.toHexString(checksum.getValue()) + "-";
    if (FileNames.ON_WINDOWS) {
      deleteSpentCopies(folder);
    }
    int copy = 0;
    while (!tryLoad(library, folder.resolve(stem + copy + (FileNames.ON_WINDOWS ? ".dll" : ".so")))) {
      copy++;
    }
  }

  /** Returns false if the name is taken. Only a file that this call created, for its owner alone, is ever loaded. */
  private static boolean tryLoad(byte[] library, Path file) throws IOException {
    try {
      if (FileNames.ON_WINDOWS) {
        Files.createFile(file); // On Windows the temporary folder is private to its user.
      } else {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    try {
      Files.write(file, library, StandardOpenOption.WRITE);
      System.load(file.toAbsolutePath().toString());
      return true;
    } catch (UnsatisfiedLinkError e) {
      if (e.toString().contains("in another classloader")) {
        return false;
      }
      throw e;
    } finally {
      freeName(file);
    }
  }

  /** Windows cannot delete a library that is loaded, but it can rename one. */
  private static void freeName(Path file) throws IOException {
    if (!tryDelete(file)) {
      long unique = ThreadLocalRandom.current().nextLong();
      Files.move(file, file.resolveSibling("belay-" + Long.toHexString(unique) + SPENT_SUFFIX));
    }
  }

  /**
   * Deletes the copies that {@link #freeName} renamed. Those that a running process uses are left for a later start.
   */
  private static void deleteSpentCopies(Path folder) throws IOException {
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(folder, "belay-*" + SPENT_SUFFIX)) {
      copies.forEach(NativeLibrary::tryDelete);
    } catch (AccessDeniedException e) {
      // A service may write to the system's temporary folder, but not list it.
    }
  }

  private static boolean tryDelete(Path file) {
    return file.toFile().delete() || Files.notExists(file);
  }

  private static String platform() {
    String system = FileNames.ON_WINDOWS ? "windows" : System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return system.replace(" ", "") + "-" + ("amd64".equals(processor) ? "x86_64" : processor);
  }
}
