package dev.belay;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Code for {@link Scope#compile(ModuleSource)}, and how to build it. Immutable. */
public final class ModuleSource {
  /** The lists of {@code belay_module_options}, in its order. A header is two settings: its name, then its text. */
  private enum Kind {
    OPTION,
    DEFINE,
    HEADER,
    INCLUDE_FOLDER,
    INSTANCE
  }

  private record Setting(Kind kind, byte[] text) {}

  /** A {@code belay_module_options} as the glue takes it: the ordinal of each setting's kind, and its text. */
  record Options(byte[] name, int checks, int flags, long timeLimit, int[] kinds, byte[][] texts) {}

  private final boolean compiled;
  private final byte[] code;
  private final String name;
  private final BoundsChecks checks;
  private final int flags;
  private final long timeLimit; // In nanoseconds, or 0.
  private final List<Setting> settings;

  private ModuleSource(
      boolean compiled,
      byte[] code,
      String name,
      BoundsChecks checks,
      int flags,
      long timeLimit,
      List<Setting> settings) {
    this.compiled = compiled;
    this.code = code;
    this.name = name;
    this.checks = checks;
    this.flags = flags;
    this.timeLimit = timeLimit;
    this.settings = settings;
  }

  /** Takes CUDA C++ source. */
  public static ModuleSource cuda(String source) {
    return of(false, requireNonNull(source, "source").getBytes(StandardCharsets.UTF_8), "kernel.cu");
  }

  /** Takes PTX. */
  public static ModuleSource ptx(String ptx) {
    return of(true, requireNonNull(ptx, "ptx").getBytes(StandardCharsets.UTF_8), "kernel.ptx");
  }

  /** Takes a cubin, a fatbin or PTX: the format is detected from the bytes. */
  public static ModuleSource compiled(byte[] code) {
    Limits.require("compiled", requireNonNull(code, "code").length, "bytes", Limits.MODULE_BYTES);
    return of(true, code.clone(), "kernel");
  }

  /**
   * Reads a file now. One whose name ends in .ptx, .cubin or .fatbin is compiled code; any other is source, with its
   * folder searched for headers.
   *
   * @throws UncheckedIOException if it cannot be read
   * @throws LimitException if it is larger than any module may be
   */
  public static ModuleSource file(Path file) {
    try {
      Limits.require(requireNonNull(file, "file").toString(), Files.size(file), "bytes", Limits.MODULE_BYTES);
      ModuleSource source = named(file.toString(), Files.readAllBytes(file));
      return source.compiled ? source : source.withIncludeFolder(file.toAbsolutePath().getParent());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file + ": " + e, e);
    }
  }

  /**
   * As {@link #file}, from {@link Class#getResourceAsStream}. Give its headers through {@link #withHeader}.
   *
   * @throws UncheckedIOException if it is missing or cannot be read
   */
  public static ModuleSource resource(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner, "owner").getResourceAsStream(requireNonNull(name, "name"))) {
      if (in == null) {
        throw new FileNotFoundException("it is missing, or its package is not open to the module dev.belay");
      }
      return named(name, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot read the resource %s of %s: %s".formatted(name, owner.getName(), e.getMessage()), e);
    }
  }

  /** Returns a copy that has this name in messages. */
  public ModuleSource withName(String newName) {
    return new ModuleSource(compiled, code, requireNonNull(newName, "newName"), checks, flags, timeLimit, settings);
  }

  /** Returns a copy with this mode of bounds checks. */
  public ModuleSource withChecks(BoundsChecks newChecks) {
    return new ModuleSource(compiled, code, name, requireNonNull(newChecks, "newChecks"), flags, timeLimit, settings);
  }

  /** Returns a copy with {@link BoundsChecks#OFF}. */
  public ModuleSource unchecked() {
    return withChecks(BoundsChecks.OFF);
  }

  /**
   * Returns a copy whose kernels also fault on a data race, or on a read of uninitialised memory. Only a context on the
   * CPU can compile it.
   */
  public ModuleSource withRaceChecks() {
    int newFlags = flags | Constants.MODULE_FLAG_RACE_CHECKS;
    return new ModuleSource(compiled, code, name, checks, newFlags, timeLimit, settings);
  }

  /**
   * Returns a copy whose launches stop once they have run for {@code limit}, with a {@link KernelFaultException} that
   * says where they were. Interrupting a thread that waits for them stops them too. A time limit needs bounds checks.
   */
  public ModuleSource withTimeLimit(Duration limit) {
    if (requireNonNull(limit, "limit").isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("a time limit must be positive, but is " + limit);
    }
    return new ModuleSource(compiled, code, name, checks, flags, TimeUnit.NANOSECONDS.convert(limit), settings);
  }

  /** Returns a copy with one more NVRTC option, such as {@code --use_fast_math}. */
  public ModuleSource withOption(String option) {
    return with(Kind.OPTION, option, "option");
  }

  /** Returns a copy with one more macro. */
  public ModuleSource withDefine(String macro, Object value) {
    return with(Kind.DEFINE, requireNonNull(macro, "macro") + "=" + requireNonNull(value, "value"), "macro");
  }

  /** Returns a copy in which including {@code header} gives {@code text}. */
  public ModuleSource withHeader(String header, String text) {
    return with(Kind.HEADER, header, "header").with(Kind.HEADER, text, "text");
  }

  /** Returns a copy with one more folder to search for headers. */
  public ModuleSource withIncludeFolder(Path folder) {
    return with(Kind.INCLUDE_FOLDER, requireNonNull(folder, "folder").toString(), "folder");
  }

  /** Returns a copy that also builds this instance of a kernel template, such as {@code reduce<float, 256>}. */
  public ModuleSource withInstance(String instance) {
    return with(Kind.INSTANCE, instance, "instance");
  }

  @Override
  public String toString() {
    return name;
  }

  long create(DeviceStream stream) {
    int[] kinds = settings.stream().mapToInt(setting -> setting.kind().ordinal()).toArray();
    byte[][] texts = settings.stream().map(Setting::text).toArray(byte[][]::new);
    Options options = new Options(CStrings.encode(name, "the name"), checks.code, flags, timeLimit, kinds, texts);
    return Native.moduleCreate(stream, compiled ? Constants.CODE_COMPILED : Constants.CODE_CUDA, code, options);
  }

  private static ModuleSource of(boolean compiled, byte[] code, String name) {
    return new ModuleSource(compiled, code, name, BoundsChecks.REQUIRED, 0, 0, List.of());
  }

  private static ModuleSource named(String name, byte[] code) {
    return of(Stream.of(".ptx", ".cubin", ".fatbin").anyMatch(name.toLowerCase(Locale.ROOT)::endsWith), code, name);
  }

  private ModuleSource with(Kind kind, String text, String what) {
    List<Setting> more = new ArrayList<>(settings);
    more.add(new Setting(kind, CStrings.encode(text, what)));
    return new ModuleSource(compiled, code, name, checks, flags, timeLimit, List.copyOf(more));
  }
}
