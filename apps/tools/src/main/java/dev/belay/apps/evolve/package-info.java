/**
 * What the apps that evolve networks share. An app supplies an {@link dev.belay.apps.evolve.Evolution}, and a
 * {@link dev.belay.apps.evolve.Trainer} runs it: it reports progress, picks the winner by validation error, keeps
 * the checkpoint and draws the learning curve. Neither is given the test rows.
 */
package dev.belay.apps.evolve;
