/**
 * Reads tables as people and spreadsheets save them. A file gives the rows that a clean one would or, where it could
 * mean two things, a message with the line and the cause. Whatever is skipped or assumed is reported as a warning.
 * Cells stay text, with their line, for the caller to interpret.
 */
package dev.belay.apps.table;
