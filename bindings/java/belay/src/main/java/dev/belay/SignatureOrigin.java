package dev.belay;

/** How much is known of a kernel's parameters, and so how well its arguments are checked. */
public enum SignatureOrigin {
  /** Everything: the module was compiled from source. */
  COMPILER,
  /** Types, but no names. */
  MANGLED_NAME,
  /** Sizes, and from PTX whether a parameter is floating. */
  SIZES
}
