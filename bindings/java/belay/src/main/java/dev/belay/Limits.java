package dev.belay;

/**
 * The native library's limits on what Java copies or converts first. They are checked here too, so that an input
 * beyond one is refused before that work.
 */
final class Limits {
  static final int EXPRESSION_NODES = 256;
  static final int STRINGS_PER_SET = 1 << 30;
  static final int STRING_LENGTH = 1 << 24;
  static final int NETWORKS_PER_POPULATION = 1 << 24;
  static final int LAUNCH_ARGUMENTS = 1 << 16;
  static final int MODULE_BYTES = 1 << 30;

  private Limits() {}

  static void require(String operation, long count, String noun, long limit) {
    if (count > limit) {
      throw new LimitException(operation + ": " + count + " " + noun + " are more than the limit of " + limit);
    }
  }
}
