package dev.belay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** An expression as the C API takes it: each distinct node once, after its inputs. */
final class FlatExpr {
  /** The native limit, checked here too because it bounds the recursion and the searches. */
  private static final int MAX_NODES = 256;

  /** A {@code belay_node}: its operation, three inputs, its type, padding, and its value with the low half first. */
  private static final int WORDS = 8;

  // The glue reads these fields.
  private final int[] words;
  private final MatrixView[] operands;

  private FlatExpr(Expr root) {
    Builder builder = new Builder();
    builder.add(root, 1);
    words = Arrays.copyOf(builder.words, WORDS * builder.added.size());
    operands = builder.operands.toArray(new MatrixView[0]);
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

  private static final class Builder {
    private final List<Expr> added = new ArrayList<>();
    private final List<MatrixView> operands = new ArrayList<>();
    private int[] words = new int[WORDS * 8];

    /** Returns the node's index. Most expressions have a few nodes, for which a search beats hashing. */
    int add(Expr expression, int depth) {
      int known = added.indexOf(expression);
      if (known >= 0) {
        return known;
      }
      requireWithinLimit(depth);
      int[] own = new int[WORDS];
      if (expression instanceof ExprNode node) {
        own[0] = node.op.code;
        for (int i = 0; i < node.inputs.length; i++) {
          own[1 + i] = add(node.inputs[i], depth + 1);
        }
        own[4] = node.typeCode;
        long bits = Double.doubleToRawLongBits(node.value);
        own[6] = (int) bits;
        own[7] = (int) (bits >>> Integer.SIZE);
      } else {
        own[0] = Op.OPERAND.code;
        own[1] = operands.size();
        operands.add((MatrixView) expression);
      }
      return append(expression, own);
    }

    private int append(Expr expression, int[] own) {
      int index = added.size();
      requireWithinLimit(index + 1);
      if (WORDS * index == words.length) {
        words = Arrays.copyOf(words, 2 * words.length);
      }
      System.arraycopy(own, 0, words, WORDS * index, WORDS);
      added.add(expression);
      return index;
    }

    private static void requireWithinLimit(int nodes) {
      if (nodes > MAX_NODES) {
        throw new LimitException(
            "the expression has more nodes than the limit of " + MAX_NODES + "; evaluate part of it first");
      }
    }
  }
}
