/** Belay's string matching across an Apache Spark cluster. Start from {@link dev.belay.spark.FuzzyJoin}. */
package dev.belay.spark;
