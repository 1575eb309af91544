/* Element-wise expressions, each run as one pass over memory whatever its size.
 *
 * Shapes     As in NumPy, the inputs of a node must agree in each extent, except that an extent of 1 is broadcast.
 * Types      The inputs of a node all have the same type, with no implicit conversion. A scalar takes the type of the
 *            node's other inputs. A node made only of scalars is computed in f64, unless it is combined with integers.
 * f16, bf16  These are computed in f32, and rounded only at the result and at a cast to them. A scalar that is
 *            compared with them is rounded too.
 * Integers   Arithmetic wraps, and dividing by 0 gives 0. Integers support arithmetic, the comparisons, ABS, RELU,
 *            FMOD, MAX, MIN, POW, CLAMP, SELECT and every operation from FLOOR_DIV on. A scalar must be representable
 *            in their type; one of magnitude 2^53 or more must be a BELAY_OP_INTEGER, since a double may round it.
 * Compiling  On a GPU each graph of nodes is compiled once, whatever its scalars, shapes and strides.
 */
#ifndef BELAY_EXPRESSION_H
#define BELAY_EXPRESSION_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* The inputs of a function are a, b and c, in order. Later versions may add operations. */
typedef int32_t belay_op;
enum {
  BELAY_OP_OPERAND = 1, /* a matrix: inputs[0] is its index among the operands */
  BELAY_OP_SCALAR = 2,  /* the node's value */
  BELAY_OP_CAST = 3,    /* a, converted to the node's type. Float to integer truncates and saturates, and NaN gives 0;
                           integer to integer wraps */
  BELAY_OP_INTEGER = 4, /* a scalar of the node's type, i64 or u64, whose low and high halves are inputs[0] and
                           inputs[1]. Combined with an i64 or a u64, its 64 bits are used as they are */

  BELAY_OP_NEGATE = 16,          /* -a */
  BELAY_OP_ADD = 17,             /* a + b */
  BELAY_OP_SUBTRACT = 18,        /* a - b */
  BELAY_OP_MULTIPLY = 19,        /* a b */
  BELAY_OP_DIVIDE = 20,          /* a / b; for integers, rounded toward zero */
  BELAY_OP_LESS = 21,            /* 1 where a < b, else 0 */
  BELAY_OP_LESS_EQUAL = 22,      /* 1 where a <= b, else 0 */
  BELAY_OP_EQUAL = 23,           /* 1 where a == b, else 0 */
  BELAY_OP_NOT_EQUAL = 24,       /* 1 where a != b, else 0 */
  BELAY_OP_GREATER = 25,         /* 1 where a > b, else 0 */
  BELAY_OP_GREATER_EQUAL = 26,   /* 1 where a >= b, else 0 */
  BELAY_OP_ABS = 27,             /* the absolute value */
  BELAY_OP_ACOS = 28,            /* the arc cosine */
  BELAY_OP_ACOSH = 29,           /* the inverse hyperbolic cosine */
  BELAY_OP_ASIN = 30,            /* the arc sine */
  BELAY_OP_ASINH = 31,           /* the inverse hyperbolic sine */
  BELAY_OP_ATAN = 32,            /* the arc tangent */
  BELAY_OP_ATANH = 33,           /* the inverse hyperbolic tangent */
  BELAY_OP_CBRT = 34,            /* the cube root */
  BELAY_OP_CEIL = 35,            /* the least integer not below a */
  BELAY_OP_COS = 36,             /* the cosine */
  BELAY_OP_COSH = 37,            /* the hyperbolic cosine */
  BELAY_OP_COSPI = 38,           /* cos(pi a) */
  BELAY_OP_ERF = 39,             /* the error function */
  BELAY_OP_ERFC = 40,            /* 1 - erf(a) */
  BELAY_OP_ERFCINV = 41,         /* the inverse of erfc */
  BELAY_OP_ERFCX = 42,           /* exp(a^2) erfc(a) */
  BELAY_OP_ERFINV = 43,          /* the inverse of erf */
  BELAY_OP_EXP = 44,             /* e^a */
  BELAY_OP_EXP2 = 45,            /* 2^a */
  BELAY_OP_EXP10 = 46,           /* 10^a */
  BELAY_OP_EXPM1 = 47,           /* e^a - 1 */
  BELAY_OP_FLOOR = 48,           /* the greatest integer not above a */
  BELAY_OP_J0 = 49,              /* the Bessel function of the first kind, of order 0 */
  BELAY_OP_J1 = 50,              /* the Bessel function of the first kind, of order 1 */
  BELAY_OP_LGAMMA = 51,          /* log(abs(gamma(a))) */
  BELAY_OP_LOG = 52,             /* the natural logarithm */
  BELAY_OP_LOG10 = 53,           /* the logarithm to base 10 */
  BELAY_OP_LOG1P = 54,           /* log(1 + a) */
  BELAY_OP_LOG2 = 55,            /* the logarithm to base 2 */
  BELAY_OP_LOGB = 56,            /* the binary exponent */
  BELAY_OP_NORMCDF = 57,         /* the standard normal distribution function */
  BELAY_OP_NORMCDFINV = 58,      /* the inverse of normcdf */
  BELAY_OP_RCBRT = 59,           /* 1 / cbrt(a) */
  BELAY_OP_RINT = 60,            /* the nearest integer, ties to even */
  BELAY_OP_ROUND = 61,           /* the nearest integer, ties away from zero */
  BELAY_OP_RSQRT = 62,           /* 1 / sqrt(a) */
  BELAY_OP_SIN = 63,             /* the sine */
  BELAY_OP_SINH = 64,            /* the hyperbolic sine */
  BELAY_OP_SINPI = 65,           /* sin(pi a) */
  BELAY_OP_SQRT = 66,            /* the square root */
  BELAY_OP_TAN = 67,             /* the tangent */
  BELAY_OP_TANH = 68,            /* the hyperbolic tangent */
  BELAY_OP_TGAMMA = 69,          /* the gamma function */
  BELAY_OP_TRUNC = 70,           /* the integer part */
  BELAY_OP_Y0 = 71,              /* the Bessel function of the second kind, of order 0 */
  BELAY_OP_Y1 = 72,              /* the Bessel function of the second kind, of order 1 */
  BELAY_OP_SIGMOID = 73,         /* 1 / (1 + e^-a) */
  BELAY_OP_RELU = 74,            /* max(a, 0) */
  BELAY_OP_IS_NAN = 75,          /* 1 where a is NaN, else 0 */
  BELAY_OP_IS_FINITE = 76,       /* 1 where a is neither infinite nor NaN, else 0 */
  BELAY_OP_ATAN2 = 77,           /* the angle of the point (b, a) */
  BELAY_OP_BIPOLAR_SIGMOID = 78, /* 2 / (1 + e^(-b a)) - 1, where b is the slope */
  BELAY_OP_COPYSIGN = 79,        /* a with the sign of b */
  BELAY_OP_FDIM = 80,            /* a - b where that is positive, else 0 */
  BELAY_OP_FDIVIDE = 81,         /* a / b, as precise as division */
  BELAY_OP_FMAX = 82,            /* the greater; if one is NaN, the other */
  BELAY_OP_FMIN = 83,            /* the lesser; if one is NaN, the other */
  BELAY_OP_FMOD = 84,            /* the remainder of a / b, with the sign of a */
  BELAY_OP_HYPOT = 85,           /* sqrt(a^2 + b^2), without overflow */
  BELAY_OP_MAX = 86,             /* the greater; NaN if either is */
  BELAY_OP_MIN = 87,             /* the lesser; NaN if either is */
  BELAY_OP_NEXTAFTER = 88,       /* the next number after a, toward b */
  BELAY_OP_POW = 89,             /* a^b */
  BELAY_OP_REMAINDER = 90,       /* a - b rint(a / b), exactly */
  BELAY_OP_CLAMP = 91,           /* min(max(a, b), c) */
  BELAY_OP_FMA = 92,             /* a b + c, rounded once */
  BELAY_OP_SELECT = 93,          /* b where a is not 0, else c */
  BELAY_OP_FLOOR_DIV = 94,       /* floor(a / b), exactly */
  BELAY_OP_FLOOR_MOD = 95,       /* a - b floor(a / b), with the sign of b */

  /* Only for integers. A shift by a negative count, or by the type's width or more, shifts every bit out. */
  BELAY_OP_BIT_NOT = 96,      /* ~a */
  BELAY_OP_BIT_AND = 97,      /* a & b */
  BELAY_OP_BIT_OR = 98,       /* a | b */
  BELAY_OP_BIT_XOR = 99,      /* a ^ b */
  BELAY_OP_SHIFT_LEFT = 100,  /* a << b */
  BELAY_OP_SHIFT_RIGHT = 101, /* a >> b; a signed type keeps its sign */
  BELAY_OP_BIT_COUNT = 102    /* how many bits of a are set */
};

/* Members that the operation does not use must be 0. */
typedef struct belay_node {
  belay_op op;
  uint32_t inputs[3]; /* indices of earlier nodes */
  belay_type type;
  double value;
} belay_node;

/* The last node is the result. `operands` may be NULL when `operand_count` is 0. */
typedef struct belay_expression {
  const belay_node* nodes;
  uint64_t node_count;
  const belay_view* operands;
  uint64_t operand_count;
} belay_expression;

/* As a new matrix. */
BELAY_FALLIBLE belay_error* belay_evaluate(belay_stream stream, belay_expression expression, belay_matrix* result);

/* Into a target of the expression's type, broadcast to the target's shape if need be. The target may overlap the
 * operands: the result is as if they had all been read first. */
BELAY_FALLIBLE belay_error* belay_evaluate_into(belay_stream stream, belay_view target, belay_expression expression);

BELAY_END_DECLS

#endif
