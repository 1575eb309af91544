package dev.belay.apps.evolve;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A search that advances one generation at a time. No generation may depend on the total number of generations. */
public interface Evolution {
  /**
   * Runs one generation, and returns the score of its leader: its candidate for the winner.
   *
   * @param generation its number, from 1
   * @param seed the source of all its randomness, so that a checkpoint need not save a generator's state
   */
  Score advance(int generation, long seed);

  /** Returns the first generation whose leader may beat later ones. Until then, the latest counts as the winner. */
  default int firstEligibleGeneration() {
    return 1;
  }

  /** Keeps the last generation's leader as the winner so far. */
  void keepLeader();

  /** Writes the winner, and all that later generations depend on. */
  void save(DataOutput out) throws IOException;

  /** Reads what {@link #save} wrote under the same settings. */
  void restore(DataInput in) throws IOException;
}
