package dev.belay.apps.align;

import static java.util.Comparator.comparingDouble;

import dev.belay.Context;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.StringSet;
import dev.belay.apps.align.Labels.Label;
import dev.belay.cli.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Joins records of several fields exactly. A pair's score is the weighted mean over the fields that both records have,
 * so it reaches a threshold only if some field does. For each block of left records, a join on each field finds the
 * right records that may match, and only those are scored in full.
 */
record RecordJoin(List<Label> left, List<Label> right, double[] weights, Normalization normalization) {
  private static final int BLOCK_RECORDS = 256;
  private static final int TILE_CANDIDATES = 4096;

  /** As {@link MatchQuery#atLeast} has. */
  private static final double TOLERANCE = 1e-6;

  private static final Comparator<Match> BEST_FIRST =
      comparingDouble(Match::score).reversed().thenComparingInt(Match::right);

  /** Hands over the matches by left index, then best score, then right index. */
  void run(Context context, MatchQuery query, Consumer<Match> action, Progress progress) {
    try (Scope scope = context.scope()) {
      List<StringSet> rightFields =
          IntStream.range(0, weights.length).mapToObj(field -> groupedSet(scope, right, field)).toList();
      long count = 0;
      for (int start = 0; start < left.size(); start += BLOCK_RECORDS) {
        int end = Math.min(start + BLOCK_RECORDS, left.size());
        List<List<Match>> rows = IntStream.range(start, end).<List<Match>>mapToObj(i -> new ArrayList<>()).toList();
        int[] candidates = candidates(context, query, left.subList(start, end), rightFields);
        for (int from = 0; from < candidates.length; from += TILE_CANDIDATES) {
          int[] tile = Arrays.copyOfRange(candidates, from, Math.min(from + TILE_CANDIDATES, candidates.length));
          addMatches(context, query, start, tile, rows);
          if (count + rows.stream().mapToLong(List::size).sum() > query.maxMatches()) {
            throw new InputException("more than " + query.maxMatches() + " pairs match" + Align.FEWER_MATCHES);
          }
        }
        for (List<Match> row : rows) {
          row.forEach(action);
          count += row.size();
        }
        progress.update((double) end / left.size(), count);
      }
    }
  }

  /** Returns the right records of which some field reaches the threshold with some record of the block. */
  private int[] candidates(Context context, MatchQuery query, List<Label> block, List<StringSet> rightFields) {
    MatchQuery anyPartner = query.similarity().atLeast(query.threshold()).best(1);
    BitSet found = new BitSet();
    for (int field = 0; field < weights.length; field++) {
      int present = field;
      List<Label> having = block.stream().filter(record -> !record.fields().get(present).isEmpty()).toList();
      try (Scope scope = context.scope()) {
        scope
            .match(rightFields.get(field), groupedSet(scope, having, field), anyPartner)
            .forEach(match -> found.set(match.left()));
      }
    }
    return found.stream().toArray();
  }

  /** Scores the left records from {@code start} on against some right ones, and adds to the row of each. */
  private void addMatches(Context context, MatchQuery query, int start, int[] tile, List<List<Match>> rows) {
    double[][] scores = score(context, query, left.subList(start, start + rows.size()), tile);
    for (int i = 0; i < rows.size(); i++) {
      List<Match> row = rows.get(i);
      for (int j = 0; j < tile.length; j++) {
        if (scores[i][j] >= query.threshold() - TOLERANCE
            && left.get(start + i).group().equals(right.get(tile[j]).group())) {
          row.add(new Match(start + i, tile[j], (float) scores[i][j]));
        }
      }
      row.sort(BEST_FIRST);
      if (query.bestCount() > 0 && row.size() > query.bestCount()) {
        row.subList(query.bestCount(), row.size()).clear();
      }
    }
  }

  /** A pair with no field in common scores NaN, which reaches no threshold. */
  private double[][] score(Context context, MatchQuery query, List<Label> block, int[] tile) {
    List<Label> others = IntStream.of(tile).mapToObj(right::get).toList();
    double[][] sums = new double[block.size()][tile.length];
    double[][] sharedWeights = new double[block.size()][tile.length];
    for (int field = 0; field < weights.length; field++) {
      List<String> ours = texts(block, field);
      List<String> theirs = texts(others, field);
      double weight = weights[field];
      double[] weightWith = theirs.stream().mapToDouble(text -> text.isEmpty() ? 0 : weight).toArray();
      try (Scope scope = context.scope()) {
        StringSet rows = scope.strings(ours, normalization);
        StringSet columns = scope.strings(theirs, normalization);
        float[][] scores = scope.similarities(rows, columns, query.similarity()).toFloatRows();
        for (int i = 0; i < ours.size(); i++) {
          for (int j = 0; j < tile.length && !ours.get(i).isEmpty(); j++) {
            sums[i][j] += weightWith[j] * scores[i][j];
            sharedWeights[i][j] += weightWith[j];
          }
        }
      }
    }
    for (int i = 0; i < sums.length; i++) {
      for (int j = 0; j < tile.length; j++) {
        sums[i][j] /= sharedWeights[i][j];
      }
    }
    return sums;
  }

  /** Groups whose hash codes collide only add candidates. */
  private StringSet groupedSet(Scope scope, List<Label> records, int field) {
    long[] keys = records.stream().mapToLong(record -> record.group().hashCode()).toArray();
    return scope.strings(texts(records, field), normalization, keys);
  }

  private static List<String> texts(List<Label> records, int field) {
    return records.stream().map(record -> record.fields().get(field)).toList();
  }
}
