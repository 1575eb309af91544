package dev.belay;

/** How much is known of a kernel's parameters, and so how well its arguments are checked. */
public enum SignatureOrigin {
  /** Everything: the module was compiled from source. */
  COMPILER(Constants.SIGNATURE_FROM_COMPILER),
  /** Types, but no names. */
  MANGLED_NAME(Constants.SIGNATURE_FROM_MANGLED_NAME),
  /** Sizes, and from PTX whether a parameter is floating-point. */
  SIZES(Constants.SIGNATURE_FROM_SIZES);

  private final int code;

  SignatureOrigin(int code) {
    this.code = code;
  }

  static SignatureOrigin of(int code) {
    for (SignatureOrigin each : values()) {
      if (each.code == code) {
        return each;
      }
    }
    throw new BelayException("the native library gave the unknown signature origin " + code);
  }
}
