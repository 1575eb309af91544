/** The spark-join sample: what align does on one device, done by a Spark cluster. */
package dev.belay.samples.spark;
