package dev.belay;

import dev.belay.Constants.Op;
import java.util.Objects;

/** An expression as the C API takes it: each distinct node once, after its inputs. */
final class FlatExpr {
  /** The {@code belay_node}s, then the operands' {@code belay_view}s, so that all cross to the glue in one copy. */
  final long[] words;

  final int nodeCount;
  final int operandCount;

  /** Keeps the operands reachable, since the words hold only their ids. */
  private final Expr[] nodes;

  private FlatExpr(Expr root) {
    nodes = new Expr[ExprNode.treeSize(root)];
    nodeCount = collect(root, 0, 1);
    int views = 0;
    for (int i = 0; i < nodeCount; i++) {
      views += nodes[i] instanceof MatrixView ? 1 : 0;
    }
    operandCount = views;
    words = new long[Structs.Node.WORDS * nodeCount + Structs.View.WORDS * operandCount];
    pack();
  }

  static FlatExpr of(Expr expression) {
    if (!(Objects.requireNonNull(expression, "expression") instanceof ExprNode node)) {
      return new FlatExpr(expression);
    }
    FlatExpr flat = node.flat;
    if (flat == null) {
      flat = new FlatExpr(node);
      node.flat = flat;
    }
    return flat;
  }

  /** Appends the expression's nodes that are not among the first {@code count}, and returns the new count. */
  private int collect(Expr expression, int count, int depth) {
    if (indexOf(expression, count) >= 0) {
      return count;
    }
    requireWithinLimit(depth);
    int end = count;
    if (expression instanceof ExprNode node) {
      for (Expr input : node.inputs) {
        end = collect(input, end, depth + 1);
      }
    }
    requireWithinLimit(end + 1);
    nodes[end] = expression;
    return end + 1;
  }

  private void pack() {
    int operand = 0;
    for (int i = 0; i < nodeCount; i++) {
      int at = Structs.Node.WORDS * i;
      if (nodes[i] instanceof ExprNode node) {
        new Structs.Node(node.op.code, input(node, 0), input(node, 1), input(node, 2), node.typeCode, node.value)
            .pack(words, at);
      } else {
        new Structs.Node(Op.OPERAND.code, operand, 0, 0, 0, 0).pack(words, at);
        ((MatrixView) nodes[i]).struct.pack(words, Structs.Node.WORDS * nodeCount + Structs.View.WORDS * operand++);
      }
    }
  }

  /** Returns the index of a node's input, or 0 if it has no such input. For an integer, returns a 32-bit half of it. */
  private int input(ExprNode node, int which) {
    if (node.op == Op.INTEGER && which < 2) {
      return (int) (node.integer >>> (Integer.SIZE * which));
    }
    return which < node.inputs.length ? indexOf(node.inputs[which], nodeCount) : 0;
  }

  /** Most expressions have a few nodes, for which a linear search is faster than hashing. */
  private int indexOf(Expr expression, int count) {
    int index = count - 1;
    while (index >= 0 && nodes[index] != expression) {
      index--;
    }
    return index;
  }

  /** This also bounds the recursion and the searches. */
  private static void requireWithinLimit(int count) {
    if (count > Limits.EXPRESSION_NODES) {
      throw new LimitException(
          "the expression has more nodes than the limit of " + Limits.EXPRESSION_NODES + "; evaluate part of it first");
    }
  }
}
