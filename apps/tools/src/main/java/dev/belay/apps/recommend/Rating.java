package dev.belay.apps.recommend;

/** What one user gave one item. Both are indices into the lists of {@link Ratings}. */
record Rating(int user, int item, double value) {}
