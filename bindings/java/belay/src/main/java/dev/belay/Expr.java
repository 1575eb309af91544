package dev.belay;

import dev.belay.Constants.Op;

/**
 * An element-wise computation that has not run yet. Every matrix is an expression, and each method here builds a larger
 * expression from this one. {@link Scope#evaluate}, {@link Scope#assign(MatrixView, Expr)} and the reductions run the
 * whole of it in one pass, and only then read its matrices and check their shapes and types.
 *
 * <p>An expression is an immutable value with nothing to close. The inputs of an operation are broadcast as in NumPy:
 * they must agree in each extent, except that an extent of 1 is repeated. They must all have the same type, and a
 * scalar takes the type of the other inputs. On a GPU, expressions that differ only in their scalars and shapes are
 * compiled once.
 *
 * <p>f16 and bf16 are computed in f32, and rounded only at the result and at a {@link #cast} to them. Integer
 * arithmetic wraps, and dividing by 0 gives 0. A scalar that is combined with integers must be a value of their type.
 * The functions of real numbers, such as {@link #sqrt}, do not take integers.
 *
 * <p>Below, {@code a} is an element of this expression.
 */
public sealed interface Expr permits ExprNode, MatrixView {
  /** Returns a scalar, for the left side of an operation: {@code Expr.of(1).minus(x)}. */
  static Expr of(double value) {
    return ExprNode.scalar(value);
  }

  /** As {@link #of(double)}, but keeps all 64 bits. Combined with u64, those bits are taken as unsigned. */
  static Expr of(long value) {
    return ExprNode.integer(value);
  }

  /**
   * Converts to another type. When that is an integer type, a float is truncated and saturates, with NaN as 0, and an
   * integer wraps.
   */
  default Expr cast(ElementType type) {
    return ExprNode.cast(this, type);
  }

  /** Returns -a. */
  default Expr negate() {
    return ExprNode.apply(Op.NEGATE, this);
  }

  /** Returns a + b. */
  default Expr plus(Expr b) {
    return ExprNode.apply(Op.ADD, this, b);
  }

  /** As {@link #plus(Expr)}, with a scalar. */
  default Expr plus(double b) {
    return plus(of(b));
  }

  /** As {@link #plus(Expr)}, with an integer. */
  default Expr plus(long b) {
    return plus(of(b));
  }

  /** Returns a - b. */
  default Expr minus(Expr b) {
    return ExprNode.apply(Op.SUBTRACT, this, b);
  }

  /** As {@link #minus(Expr)}, with a scalar. */
  default Expr minus(double b) {
    return minus(of(b));
  }

  /** As {@link #minus(Expr)}, with an integer. */
  default Expr minus(long b) {
    return minus(of(b));
  }

  /** Returns a * b. */
  default Expr times(Expr b) {
    return ExprNode.apply(Op.MULTIPLY, this, b);
  }

  /** As {@link #times(Expr)}, with a scalar. */
  default Expr times(double b) {
    return times(of(b));
  }

  /** As {@link #times(Expr)}, with an integer. */
  default Expr times(long b) {
    return times(of(b));
  }

  /** Returns a / b; for integers, rounded toward zero. */
  default Expr dividedBy(Expr b) {
    return ExprNode.apply(Op.DIVIDE, this, b);
  }

  /** As {@link #dividedBy(Expr)}, with a scalar. */
  default Expr dividedBy(double b) {
    return dividedBy(of(b));
  }

  /** As {@link #dividedBy(Expr)}, with an integer. */
  default Expr dividedBy(long b) {
    return dividedBy(of(b));
  }

  /** Returns 1 where {@code a < b}, else 0. */
  default Expr lessThan(Expr b) {
    return ExprNode.apply(Op.LESS, this, b);
  }

  /** As {@link #lessThan(Expr)}, with a scalar. */
  default Expr lessThan(double b) {
    return lessThan(of(b));
  }

  /** As {@link #lessThan(Expr)}, with an integer. */
  default Expr lessThan(long b) {
    return lessThan(of(b));
  }

  /** Returns 1 where {@code a <= b}, else 0. */
  default Expr lessOrEqual(Expr b) {
    return ExprNode.apply(Op.LESS_EQUAL, this, b);
  }

  /** As {@link #lessOrEqual(Expr)}, with a scalar. */
  default Expr lessOrEqual(double b) {
    return lessOrEqual(of(b));
  }

  /** As {@link #lessOrEqual(Expr)}, with an integer. */
  default Expr lessOrEqual(long b) {
    return lessOrEqual(of(b));
  }

  /** Returns 1 where a == b, else 0. */
  default Expr equalTo(Expr b) {
    return ExprNode.apply(Op.EQUAL, this, b);
  }

  /** As {@link #equalTo(Expr)}, with a scalar. */
  default Expr equalTo(double b) {
    return equalTo(of(b));
  }

  /** As {@link #equalTo(Expr)}, with an integer. */
  default Expr equalTo(long b) {
    return equalTo(of(b));
  }

  /** Returns 1 where a != b, else 0. */
  default Expr notEqualTo(Expr b) {
    return ExprNode.apply(Op.NOT_EQUAL, this, b);
  }

  /** As {@link #notEqualTo(Expr)}, with a scalar. */
  default Expr notEqualTo(double b) {
    return notEqualTo(of(b));
  }

  /** As {@link #notEqualTo(Expr)}, with an integer. */
  default Expr notEqualTo(long b) {
    return notEqualTo(of(b));
  }

  /** Returns 1 where {@code a > b}, else 0. */
  default Expr greaterThan(Expr b) {
    return ExprNode.apply(Op.GREATER, this, b);
  }

  /** As {@link #greaterThan(Expr)}, with a scalar. */
  default Expr greaterThan(double b) {
    return greaterThan(of(b));
  }

  /** As {@link #greaterThan(Expr)}, with an integer. */
  default Expr greaterThan(long b) {
    return greaterThan(of(b));
  }

  /** Returns 1 where {@code a >= b}, else 0. */
  default Expr greaterOrEqual(Expr b) {
    return ExprNode.apply(Op.GREATER_EQUAL, this, b);
  }

  /** As {@link #greaterOrEqual(Expr)}, with a scalar. */
  default Expr greaterOrEqual(double b) {
    return greaterOrEqual(of(b));
  }

  /** As {@link #greaterOrEqual(Expr)}, with an integer. */
  default Expr greaterOrEqual(long b) {
    return greaterOrEqual(of(b));
  }

  /** Returns the absolute value. */
  default Expr abs() {
    return ExprNode.apply(Op.ABS, this);
  }

  /** Returns the arc cosine. */
  default Expr acos() {
    return ExprNode.apply(Op.ACOS, this);
  }

  /** Returns the inverse hyperbolic cosine. */
  default Expr acosh() {
    return ExprNode.apply(Op.ACOSH, this);
  }

  /** Returns the arc sine. */
  default Expr asin() {
    return ExprNode.apply(Op.ASIN, this);
  }

  /** Returns the inverse hyperbolic sine. */
  default Expr asinh() {
    return ExprNode.apply(Op.ASINH, this);
  }

  /** Returns the arc tangent. */
  default Expr atan() {
    return ExprNode.apply(Op.ATAN, this);
  }

  /** Returns the inverse hyperbolic tangent. */
  default Expr atanh() {
    return ExprNode.apply(Op.ATANH, this);
  }

  /** Returns the cube root. */
  default Expr cbrt() {
    return ExprNode.apply(Op.CBRT, this);
  }

  /** Returns the least integer not below a. */
  default Expr ceil() {
    return ExprNode.apply(Op.CEIL, this);
  }

  /** Returns the cosine. */
  default Expr cos() {
    return ExprNode.apply(Op.COS, this);
  }

  /** Returns the hyperbolic cosine. */
  default Expr cosh() {
    return ExprNode.apply(Op.COSH, this);
  }

  /** Returns cos(pi * a). */
  default Expr cospi() {
    return ExprNode.apply(Op.COSPI, this);
  }

  /** Returns the error function. */
  default Expr erf() {
    return ExprNode.apply(Op.ERF, this);
  }

  /** Returns 1 - erf(a). */
  default Expr erfc() {
    return ExprNode.apply(Op.ERFC, this);
  }

  /** Returns the inverse of erfc. */
  default Expr erfcinv() {
    return ExprNode.apply(Op.ERFCINV, this);
  }

  /** Returns exp(a^2) * erfc(a). */
  default Expr erfcx() {
    return ExprNode.apply(Op.ERFCX, this);
  }

  /** Returns the inverse of erf. */
  default Expr erfinv() {
    return ExprNode.apply(Op.ERFINV, this);
  }

  /** Returns e^a. */
  default Expr exp() {
    return ExprNode.apply(Op.EXP, this);
  }

  /** Returns 2^a. */
  default Expr exp2() {
    return ExprNode.apply(Op.EXP2, this);
  }

  /** Returns 10^a. */
  default Expr exp10() {
    return ExprNode.apply(Op.EXP10, this);
  }

  /** Returns e^a - 1. */
  default Expr expm1() {
    return ExprNode.apply(Op.EXPM1, this);
  }

  /** Returns the greatest integer not above a. */
  default Expr floor() {
    return ExprNode.apply(Op.FLOOR, this);
  }

  /** Returns the Bessel function of the first kind, of order 0. */
  default Expr j0() {
    return ExprNode.apply(Op.J0, this);
  }

  /** Returns the Bessel function of the first kind, of order 1. */
  default Expr j1() {
    return ExprNode.apply(Op.J1, this);
  }

  /** Returns log(abs(gamma(a))). */
  default Expr lgamma() {
    return ExprNode.apply(Op.LGAMMA, this);
  }

  /** Returns the natural logarithm. */
  default Expr log() {
    return ExprNode.apply(Op.LOG, this);
  }

  /** Returns the logarithm to base 10. */
  default Expr log10() {
    return ExprNode.apply(Op.LOG10, this);
  }

  /** Returns log(1 + a). */
  default Expr log1p() {
    return ExprNode.apply(Op.LOG1P, this);
  }

  /** Returns the logarithm to base 2. */
  default Expr log2() {
    return ExprNode.apply(Op.LOG2, this);
  }

  /** Returns the binary exponent. */
  default Expr logb() {
    return ExprNode.apply(Op.LOGB, this);
  }

  /** Returns the standard normal cumulative distribution function. */
  default Expr normcdf() {
    return ExprNode.apply(Op.NORMCDF, this);
  }

  /** Returns the inverse of normcdf. */
  default Expr normcdfinv() {
    return ExprNode.apply(Op.NORMCDFINV, this);
  }

  /** Returns 1 / cbrt(a). */
  default Expr rcbrt() {
    return ExprNode.apply(Op.RCBRT, this);
  }

  /** Returns the nearest integer, halves to even. */
  default Expr rint() {
    return ExprNode.apply(Op.RINT, this);
  }

  /** Returns the nearest integer, halves away from zero. */
  default Expr round() {
    return ExprNode.apply(Op.ROUND, this);
  }

  /** Returns 1 / sqrt(a). */
  default Expr rsqrt() {
    return ExprNode.apply(Op.RSQRT, this);
  }

  /** Returns the sine. */
  default Expr sin() {
    return ExprNode.apply(Op.SIN, this);
  }

  /** Returns the hyperbolic sine. */
  default Expr sinh() {
    return ExprNode.apply(Op.SINH, this);
  }

  /** Returns sin(pi * a). */
  default Expr sinpi() {
    return ExprNode.apply(Op.SINPI, this);
  }

  /** Returns the square root. */
  default Expr sqrt() {
    return ExprNode.apply(Op.SQRT, this);
  }

  /** Returns the tangent. */
  default Expr tan() {
    return ExprNode.apply(Op.TAN, this);
  }

  /** Returns the hyperbolic tangent. */
  default Expr tanh() {
    return ExprNode.apply(Op.TANH, this);
  }

  /** Returns the gamma function. */
  default Expr tgamma() {
    return ExprNode.apply(Op.TGAMMA, this);
  }

  /** Returns the integer part. */
  default Expr trunc() {
    return ExprNode.apply(Op.TRUNC, this);
  }

  /** Returns the Bessel function of the second kind, of order 0. */
  default Expr y0() {
    return ExprNode.apply(Op.Y0, this);
  }

  /** Returns the Bessel function of the second kind, of order 1. */
  default Expr y1() {
    return ExprNode.apply(Op.Y1, this);
  }

  /** Returns 1 / (1 + e^-a). */
  default Expr sigmoid() {
    return ExprNode.apply(Op.SIGMOID, this);
  }

  /** Returns max(a, 0). */
  default Expr relu() {
    return ExprNode.apply(Op.RELU, this);
  }

  /** Returns 1 where a is NaN, else 0. */
  default Expr isNaN() {
    return ExprNode.apply(Op.IS_NAN, this);
  }

  /** Returns 1 where a is neither infinite nor NaN, else 0. */
  default Expr isFinite() {
    return ExprNode.apply(Op.IS_FINITE, this);
  }

  /** Returns the angle of the point (b, a). */
  default Expr atan2(Expr b) {
    return ExprNode.apply(Op.ATAN2, this, b);
  }

  /** As {@link #atan2(Expr)}, with a scalar. */
  default Expr atan2(double b) {
    return atan2(of(b));
  }

  /** Returns 2 / (1 + e^(-slope * a)) - 1. */
  default Expr bipolarSigmoid(Expr slope) {
    return ExprNode.apply(Op.BIPOLAR_SIGMOID, this, slope);
  }

  /** As {@link #bipolarSigmoid(Expr)}, with a scalar. */
  default Expr bipolarSigmoid(double slope) {
    return bipolarSigmoid(of(slope));
  }

  /** Returns a with the sign of b. */
  default Expr copySign(Expr b) {
    return ExprNode.apply(Op.COPYSIGN, this, b);
  }

  /** As {@link #copySign(Expr)}, with a scalar. */
  default Expr copySign(double b) {
    return copySign(of(b));
  }

  /** Returns a - b where that is positive, else 0. */
  default Expr fdim(Expr b) {
    return ExprNode.apply(Op.FDIM, this, b);
  }

  /** As {@link #fdim(Expr)}, with a scalar. */
  default Expr fdim(double b) {
    return fdim(of(b));
  }

  /** Returns a / b, as precise as division. */
  default Expr fdivide(Expr b) {
    return ExprNode.apply(Op.FDIVIDE, this, b);
  }

  /** As {@link #fdivide(Expr)}, with a scalar. */
  default Expr fdivide(double b) {
    return fdivide(of(b));
  }

  /** Returns the greater; if one is NaN, the other. */
  default Expr fmax(Expr b) {
    return ExprNode.apply(Op.FMAX, this, b);
  }

  /** As {@link #fmax(Expr)}, with a scalar. */
  default Expr fmax(double b) {
    return fmax(of(b));
  }

  /** Returns the lesser; if one is NaN, the other. */
  default Expr fmin(Expr b) {
    return ExprNode.apply(Op.FMIN, this, b);
  }

  /** As {@link #fmin(Expr)}, with a scalar. */
  default Expr fmin(double b) {
    return fmin(of(b));
  }

  /** Returns the remainder of a / b, with the sign of a. */
  default Expr fmod(Expr b) {
    return ExprNode.apply(Op.FMOD, this, b);
  }

  /** As {@link #fmod(Expr)}, with a scalar. */
  default Expr fmod(double b) {
    return fmod(of(b));
  }

  /** As {@link #fmod(Expr)}, with an integer. */
  default Expr fmod(long b) {
    return fmod(of(b));
  }

  /** Returns sqrt(a^2 + b^2), without overflow. */
  default Expr hypot(Expr b) {
    return ExprNode.apply(Op.HYPOT, this, b);
  }

  /** As {@link #hypot(Expr)}, with a scalar. */
  default Expr hypot(double b) {
    return hypot(of(b));
  }

  /** Returns the greater; NaN if either is. */
  default Expr max(Expr b) {
    return ExprNode.apply(Op.MAX, this, b);
  }

  /** As {@link #max(Expr)}, with a scalar. */
  default Expr max(double b) {
    return max(of(b));
  }

  /** As {@link #max(Expr)}, with an integer. */
  default Expr max(long b) {
    return max(of(b));
  }

  /** Returns the lesser; NaN if either is. */
  default Expr min(Expr b) {
    return ExprNode.apply(Op.MIN, this, b);
  }

  /** As {@link #min(Expr)}, with a scalar. */
  default Expr min(double b) {
    return min(of(b));
  }

  /** As {@link #min(Expr)}, with an integer. */
  default Expr min(long b) {
    return min(of(b));
  }

  /** Returns the next representable number after a, toward b. */
  default Expr nextAfter(Expr b) {
    return ExprNode.apply(Op.NEXTAFTER, this, b);
  }

  /** As {@link #nextAfter(Expr)}, with a scalar. */
  default Expr nextAfter(double b) {
    return nextAfter(of(b));
  }

  /** Returns a^b. */
  default Expr pow(Expr b) {
    return ExprNode.apply(Op.POW, this, b);
  }

  /** As {@link #pow(Expr)}, with a scalar. */
  default Expr pow(double b) {
    return pow(of(b));
  }

  /** Returns a - b * rint(a / b), exactly. */
  default Expr remainder(Expr b) {
    return ExprNode.apply(Op.REMAINDER, this, b);
  }

  /** As {@link #remainder(Expr)}, with a scalar. */
  default Expr remainder(double b) {
    return remainder(of(b));
  }

  /** Returns min(max(a, low), high). */
  default Expr clamp(Expr low, Expr high) {
    return ExprNode.apply(Op.CLAMP, this, low, high);
  }

  /** As {@link #clamp(Expr, Expr)}, with scalars. */
  default Expr clamp(double low, double high) {
    return clamp(of(low), of(high));
  }

  /** As {@link #clamp(Expr, Expr)}, with integers. */
  default Expr clamp(long low, long high) {
    return clamp(of(low), of(high));
  }

  /** Returns a * b + c, rounded once. */
  default Expr fma(Expr b, Expr c) {
    return ExprNode.apply(Op.FMA, this, b, c);
  }

  /** As {@link #fma(Expr, Expr)}, with scalars. */
  default Expr fma(double b, double c) {
    return fma(of(b), of(c));
  }

  /** Returns ifTrue where a is not 0, else ifFalse. */
  default Expr select(Expr ifTrue, Expr ifFalse) {
    return ExprNode.apply(Op.SELECT, this, ifTrue, ifFalse);
  }

  /** As {@link #select(Expr, Expr)}, with scalars. */
  default Expr select(double ifTrue, double ifFalse) {
    return select(of(ifTrue), of(ifFalse));
  }

  /** As {@link #select(Expr, Expr)}, with integers. */
  default Expr select(long ifTrue, long ifFalse) {
    return select(of(ifTrue), of(ifFalse));
  }

  /** Returns the floor of the exact a / b, as NumPy's {@code //} does. */
  default Expr floorDiv(Expr b) {
    return ExprNode.apply(Op.FLOOR_DIV, this, b);
  }

  /** As {@link #floorDiv(Expr)}, with a scalar. */
  default Expr floorDiv(double b) {
    return floorDiv(of(b));
  }

  /** As {@link #floorDiv(Expr)}, with an integer. */
  default Expr floorDiv(long b) {
    return floorDiv(of(b));
  }

  /** Returns the remainder of {@link #floorDiv}, with the sign of b, as NumPy's {@code %} does. */
  default Expr floorMod(Expr b) {
    return ExprNode.apply(Op.FLOOR_MOD, this, b);
  }

  /** As {@link #floorMod(Expr)}, with a scalar. */
  default Expr floorMod(double b) {
    return floorMod(of(b));
  }

  /** As {@link #floorMod(Expr)}, with an integer. */
  default Expr floorMod(long b) {
    return floorMod(of(b));
  }

  /** Returns {@code ~a}, for integers. */
  default Expr bitNot() {
    return ExprNode.apply(Op.BIT_NOT, this);
  }

  /** Returns {@code a & b}, for integers. */
  default Expr bitAnd(Expr b) {
    return ExprNode.apply(Op.BIT_AND, this, b);
  }

  /** As {@link #bitAnd(Expr)}, with an integer. */
  default Expr bitAnd(long b) {
    return bitAnd(of(b));
  }

  /** Returns {@code a | b}, for integers. */
  default Expr bitOr(Expr b) {
    return ExprNode.apply(Op.BIT_OR, this, b);
  }

  /** As {@link #bitOr(Expr)}, with an integer. */
  default Expr bitOr(long b) {
    return bitOr(of(b));
  }

  /** Returns {@code a ^ b}, for integers. */
  default Expr bitXor(Expr b) {
    return ExprNode.apply(Op.BIT_XOR, this, b);
  }

  /** As {@link #bitXor(Expr)}, with an integer. */
  default Expr bitXor(long b) {
    return bitXor(of(b));
  }

  /** Returns {@code a << b}, for integers. A negative count, or one of the type's width or more, gives 0. */
  default Expr shiftLeft(Expr b) {
    return ExprNode.apply(Op.SHIFT_LEFT, this, b);
  }

  /** As {@link #shiftLeft(Expr)}, with an integer. */
  default Expr shiftLeft(long b) {
    return shiftLeft(of(b));
  }

  /** Returns {@code a >> b}, for integers. A signed type keeps its sign, however large the count. */
  default Expr shiftRight(Expr b) {
    return ExprNode.apply(Op.SHIFT_RIGHT, this, b);
  }

  /** As {@link #shiftRight(Expr)}, with an integer. */
  default Expr shiftRight(long b) {
    return shiftRight(of(b));
  }

  /** Returns how many bits are set, for integers. */
  default Expr bitCount() {
    return ExprNode.apply(Op.BIT_COUNT, this);
  }
}
