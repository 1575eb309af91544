package dev.belay;

/** The precision at which a product of f32 matrices takes its operands. */
public enum ProductPrecision {
  /** All 24 bits of the significand. */
  FULL(Constants.PRODUCT_FULL),
  /** A device may round the significands to 11 bits, to use its tensor cores. Sums are still in f32. */
  TF32(Constants.PRODUCT_TF32);

  final int code;

  ProductPrecision(int code) {
    this.code = code;
  }
}
