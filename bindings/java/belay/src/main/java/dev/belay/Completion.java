package dev.belay;

import java.util.concurrent.CompletableFuture;

/** The native side's end of a future. It keeps this class's loader alive until it has been called. */
final class Completion {
  final CompletableFuture<Void> future = new CompletableFuture<>();

  /** Called on the one thread that serves the context's futures, which a caller's dependent stage must not hold up. */
  private void complete(Throwable failure) {
    future.defaultExecutor().execute(
        () -> {
          if (failure == null) {
            future.complete(null);
          } else {
            future.completeExceptionally(failure);
          }
        });
  }
}
