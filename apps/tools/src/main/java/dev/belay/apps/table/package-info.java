/**
 * Reads tables as people and spreadsheets save them. An untidy file gives the same rows as a clean one; an ambiguous
 * file gives an error with the line and the cause. Whatever is skipped or assumed is reported as a warning. Cells stay
 * text, with their line, for the caller to interpret.
 */
package dev.belay.apps.table;
