package dev.belay;

import java.util.List;

/** One kernel of a module, for {@link Scope#launch}. It has nothing to close, and works while its module is open. */
public final class Kernel {
  private static final int NAME = 1;
  private static final int SIGNATURE = 2;
  private static final int GAPS = 3;

  // The glue reads these fields.
  private final KernelModule module;
  private final long index;

  private final String signature;

  Kernel(KernelModule module, long index) {
    this.module = module;
    this.index = index;
    this.signature = Native.kernelText(this, SIGNATURE);
  }

  /** Returns the module that has this kernel. */
  public KernelModule module() {
    return module;
  }

  /** Returns the name in the source, with its namespaces and template arguments. */
  public String name() {
    return Native.kernelText(this, NAME);
  }

  /** Returns the name and parameters, such as {@code scale(float* v, float k, int n)}. */
  public String signature() {
    return signature;
  }

  /** Returns where the signature came from. */
  public SignatureOrigin signatureOrigin() {
    return SignatureOrigin.values()[(int) Native.kernelInfo(this)[0] - 1];
  }

  /** Returns how many places in the code access memory and are checked. */
  public int checkedAccesses() {
    return (int) Native.kernelInfo(this)[1];
  }

  /** Returns the reasons why the kernel is not checked in full; none if it is. */
  public List<String> gaps() {
    return Native.kernelText(this, GAPS).lines().toList();
  }

  @Override
  public String toString() {
    return signature;
  }
}
