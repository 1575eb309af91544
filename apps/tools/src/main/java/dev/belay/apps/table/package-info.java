/**
 * Reads tables as people and spreadsheets save them. A file gives the rows that a clean one would or, where it could
 * mean two things, a message with the line and the cause. Whatever is skipped or assumed is reported as a warning.
 *
 * <p>{@link dev.belay.apps.table.TableReader} decodes the text, splits it at each plausible separator, finds the
 * header and the body, and keeps the one reading that works. What depends on the kind of table comes from a {@link
 * dev.belay.apps.table.Schema}. Cells stay text, with their line, for the caller to interpret, as {@link
 * dev.belay.apps.table.NumberColumn} does for numbers.
 *
 * <p>A table of numbers has no schema: the form of its lines shows both its separator and where its body starts.
 */
package dev.belay.apps.table;
