package dev.belay;

import dev.belay.Constants.Op;
import java.util.Objects;

/** An operation on expressions, or a scalar. It keeps its inputs, and so their matrices, reachable. */
final class ExprNode implements Expr {
  private static final Expr[] NO_INPUTS = {};

  final Op op;
  final Expr[] inputs;
  final int typeCode;
  final double value;
  final long integer;
  private final int treeSize;

  /** Cached for an expression that is run again. Its fields are final, so a race only repeats the work. */
  FlatExpr flat;

  private ExprNode(Op op, Expr[] inputs, int typeCode, double value, long integer) {
    int size = 1;
    for (Expr input : inputs) {
      size += treeSize(Objects.requireNonNull(input, "an input of the expression is null"));
    }
    this.treeSize = Math.min(size, Limits.EXPRESSION_NODES);
    this.op = op;
    this.inputs = inputs;
    this.typeCode = typeCode;
    this.value = value;
    this.integer = integer;
  }

  /** Returns the number of nodes, counting a shared one at each use, or the limit on nodes if that is less. */
  static int treeSize(Expr expression) {
    return expression instanceof ExprNode node ? node.treeSize : 1;
  }

  static Expr scalar(double value) {
    return new ExprNode(Op.SCALAR, NO_INPUTS, 0, value, 0);
  }

  static Expr integer(long value) {
    return new ExprNode(Op.INTEGER, NO_INPUTS, Constants.I64, 0, value);
  }

  static Expr cast(Expr input, ElementType type) {
    return new ExprNode(Op.CAST, new Expr[] {input}, Objects.requireNonNull(type, "type").code, 0, 0);
  }

  static Expr apply(Op op, Expr... inputs) {
    return new ExprNode(op, inputs, 0, 0, 0);
  }

  @Override
  public String toString() {
    if (op == Op.INTEGER) {
      return Long.toString(integer);
    }
    return op == Op.SCALAR ? Double.toString(value)
                           : "an expression that ends in " + op + " and has not been evaluated";
  }
}
