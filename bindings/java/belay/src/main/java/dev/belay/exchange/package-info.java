/**
 * Shares device memory with other libraries, such as JCuda, with no copy.
 *
 * <p>This is the one unsafe corner of Belay. The other library can overrun what it is lent, and a stream handle that is
 * not a live stream can crash the JVM.
 */
package dev.belay.exchange;
