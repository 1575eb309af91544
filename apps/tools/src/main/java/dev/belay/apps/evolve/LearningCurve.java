package dev.belay.apps.evolve;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The score of each generation's leader. Generations count from 1. */
public final class LearningCurve {
  private final List<Score> scores = new ArrayList<>();
  private final int firstEligibleGeneration;
  private int winningGeneration;

  LearningCurve(int firstEligibleGeneration) {
    this.firstEligibleGeneration = firstEligibleGeneration;
  }

  /** Returns the first eligible generation with the least validation error. */
  public int winningGeneration() {
    return winningGeneration;
  }

  /** Returns that generation's score. */
  public Score winningScore() {
    return scoreOf(winningGeneration);
  }

  int generations() {
    return scores.size();
  }

  Score scoreOf(int generation) {
    return scores.get(generation - 1);
  }

  /** Adds the next generation, and returns whether it is the winner so far. NaN loses to any number. */
  boolean add(Score score) {
    boolean wins =
        scores.size() < firstEligibleGeneration
            || Double.compare(score.validation(), winningScore().validation()) < 0;
    scores.add(score);
    if (wins) {
      winningGeneration = scores.size();
    }
    return wins;
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(scores.size());
    for (Score score : scores) {
      out.writeDouble(score.training());
      out.writeDouble(score.validation());
    }
  }

  void restore(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      add(new Score(in.readDouble(), in.readDouble()));
    }
  }
}
