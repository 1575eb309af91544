package dev.belay;

import static java.util.Objects.requireNonNull;

/** The part of a {@link Scope} that compiles and launches your own CUDA kernels. */
public sealed interface KernelOperations permits Scope {
  /** Compiles CUDA C++ source, with bounds checks. */
  default KernelModule compile(String source) {
    return compile(ModuleSource.cuda(source));
  }

  /**
   * Compiles or loads a module, or takes it from the disk cache. This needs no GPU.
   *
   * @throws CompileException if the code does not compile, NVRTC refuses an option, or PTX exceeds a limit on its
   *     functions, nesting or variables
   * @throws IllegalArgumentException if a cubin or fatbin is malformed, or an option is one that Belay cannot support
   * @throws LimitException if the code is too large, or source is nested too deeply
   */
  default KernelModule compile(ModuleSource source) {
    return new KernelModule(self().own(requireNonNull(source, "source")::create, Native::moduleDestroy));
  }

  /**
   * Queues a kernel, after checking each argument against its signature.
   *
   * <ul>
   *   <li>A pointer takes a buffer, a matrix or a contiguous slice whose elements have the kind and width that it
   *       points to.
   *   <li>An integer, bool or enum takes any Java integer or boolean whose value it can hold.
   *   <li>A float takes only a {@code float}, and a double only a {@code double}.
   *   <li>A {@code belay_strings}, from {@code <belay/strings.cuh>}, takes a {@link StringSet}.
   *   <li>{@link Argument} has the rest: structs, tables of pointers, scratch memory and null.
   * </ul>
   *
   * <p>A bad access shows as a {@link KernelFaultException} from the next {@link Scope#await}, and from every read of
   * what the launch could write.
   *
   * @throws UnavailableException on the CPU, for a kernel that needs a GPU
   */
  default void launch(Kernel kernel, Grid grid, Object... arguments) {
    requireNonNull(kernel, "kernel");
    requireNonNull(grid, "grid");
    Limits.require("launch", requireNonNull(arguments, "arguments").length, "arguments", Limits.LAUNCH_ARGUMENTS);
    FlatArguments flat = new FlatArguments(Argument.all(arguments, "argument"));
    self().run(stream -> Native.launch(stream, kernel, grid.struct, flat));
  }

  /**
   * Overwrites a {@code __constant__} or {@code __device__} variable, named as in the source, with an array of its
   * size.
   */
  default void write(KernelModule target, String variable, HostArray values) {
    requireNonNull(target, "target");
    requireNonNull(values, "values");
    byte[] name = CStrings.encode(variable, "variable");
    self().run(stream -> Native.moduleWrite(stream, target, name, values));
  }

  private Scope self() {
    return (Scope) this;
  }
}
