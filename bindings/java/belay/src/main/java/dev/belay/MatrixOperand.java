package dev.belay;

/** A dense or a sparse matrix, as one factor of a product whose other factor is dense. */
public sealed interface MatrixOperand permits MatrixView, SparseView {
  /** Returns the number of rows. */
  long rows();

  /** Returns the number of columns. */
  long columns();

  /** Returns the type of the elements. */
  ElementType type();

  /** Returns a view with rows and columns exchanged. */
  MatrixOperand transpose();
}
