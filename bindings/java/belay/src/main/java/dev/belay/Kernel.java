package dev.belay;

import java.util.List;

/** One kernel of a module, for {@link Scope#launch}. It has nothing to close, and works while its module is open. */
public final class Kernel {
  final Structs.Kernel struct;

  private final KernelModule module;
  private final String signature;

  Kernel(KernelModule module, long index) {
    this.struct = new Structs.Kernel(module.id, index);
    this.module = module;
    this.signature = Native.kernelGetText(this, Constants.KERNEL_SIGNATURE);
  }

  /** Returns the module that has this kernel. */
  public KernelModule module() {
    return module;
  }

  /** Returns the name in the source, with its namespaces and template arguments. */
  public String name() {
    return Native.kernelGetText(this, Constants.KERNEL_NAME);
  }

  /** Returns the name and parameters, such as {@code scale(float* v, float k, int n)}. */
  public String signature() {
    return signature;
  }

  /** Returns where the signature came from. */
  public SignatureOrigin signatureOrigin() {
    return SignatureOrigin.of(Native.kernelGetInfo(this).signatureOrigin());
  }

  /** Returns how many places in the code access memory and are checked. */
  public int checkedAccesses() {
    return (int) Native.kernelGetInfo(this).checkedAccesses();
  }

  /**
   * Returns the source line of each checked access that may need the slow lookup on a GPU, since its pointer was
   * loaded from memory. A line with several such accesses is listed once for each.
   */
  public List<String> lookups() {
    return Native.kernelGetText(this, Constants.KERNEL_LOOKUPS).lines().toList();
  }

  /** Returns how many of its launches on a GPU had their regular accesses proved in bounds, and ran those unchecked. */
  public long provedLaunches() {
    return Native.kernelGetInfo(this).provedLaunches();
  }

  /** Returns the reasons why the kernel is not checked in full; none if it is. */
  public List<String> gaps() {
    return Native.kernelGetText(this, Constants.KERNEL_GAPS).lines().toList();
  }

  @Override
  public String toString() {
    return signature;
  }
}
