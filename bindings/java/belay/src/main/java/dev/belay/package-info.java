/**
 * Matrices, neural networks and string similarity on a GPU or a CPU.
 *
 * <p>Open a {@link dev.belay.Context} on a {@link dev.belay.Device}, then do the work through a {@link
 * dev.belay.Scope}. These rules hold throughout:
 *
 * <ul>
 *   <li>Any object may be used from any thread.
 *   <li>Work may run after its call returns, yet results are as if calls ran in the order they were made.
 *   <li>A call that is refused changes nothing. A null argument gives a {@link java.lang.NullPointerException}, a bad
 *       index or range an {@link java.lang.IndexOutOfBoundsException}, and a file that cannot be read or written an
 *       {@link java.io.UncheckedIOException}. Shapes, element types and sizes that do not fit give a
 *       {@link dev.belay.BelayException}, as does a failure of the device; any other bad value gives an
 *       {@link java.lang.IllegalArgumentException}. An NIO buffer that is read-only, closed or confined to another
 *       thread gives the JDK's own exception.
 *   <li>Matching, and any long computation on the CPU, ends with a {@link java.util.concurrent.CancellationException}
 *       if its thread is interrupted. The interrupt flag stays set. Transfers, saves and loads are never cancelled.
 *   <li>Closing is safe at any time and any number of times. An unreachable object that was never closed is freed after
 *       a garbage collection.
 *   <li>Later versions may add constants to enums and subtypes to sealed types, so a {@code switch} over one should
 *       have a {@code default}.
 *   <li>Serialized forms are for sending a value between JVMs with the same version of Belay, not for storing it.
 * </ul>
 */
package dev.belay;
