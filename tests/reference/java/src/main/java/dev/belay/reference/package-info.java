/**
 * Expected results by the textbook methods, in double precision, for the tests, the soak, the benchmarks and the sample
 * {@code churn}. Nothing here uses Belay, so cells and their parts are strings: the names of Belay's constants.
 */
package dev.belay.reference;
