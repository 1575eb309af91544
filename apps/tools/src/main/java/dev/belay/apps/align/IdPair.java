package dev.belay.apps.align;

/** The claim that an id of the left side and one of the right name the same thing. */
record IdPair(String left, String right) {}
