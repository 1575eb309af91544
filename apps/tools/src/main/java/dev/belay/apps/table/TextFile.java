package dev.belay.apps.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a file's bytes into text with Unix line ends, in whichever encoding it was saved. */
final class TextFile {
  private static final int MAX_MIB = 256;
  private static final int HEAD_BYTES = 512;
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** UTF-32LE precedes UTF-16LE, whose mark is the start of its own. */
  private static final List<Charset> MARKED_ENCODINGS =
      List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

  /** The signatures of zip (so of .xlsx and .ods), .xls, gzip and PDF. */
  private static final Pattern BINARY = Pattern.compile("PK\\x03\\x04|\\xD0\\xCF\\x11\\xE0|\\x1F\\x8B|%PDF-");

  private static final Pattern NOT_ASCII = Pattern.compile("[^\\p{ASCII}]");
  private static final Pattern DECODED_NOT_ASCII = Pattern.compile("[^\\p{ASCII}\\x{FFFD}]");
  private static final Pattern LINE_END = Pattern.compile("\r\n?");

  private TextFile() {}

  static String read(Source source) {
    byte[] bytes = readBytes(source);
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1);
    if (BINARY.matcher(head).lookingAt()) {
      throw source.error("this is a workbook, an archive or a document, not text; save the table as TSV or CSV");
    }
    Charset encoding = markedEncoding(head).or(() -> unmarkedUtf16(head)).orElseGet(() -> byteEncoding(source, bytes));
    // Files that were joined end to end have a mark in the middle too.
    String text = decode(source, bytes, encoding).replace(BYTE_ORDER_MARK, "");
    return LINE_END.matcher(text).replaceAll("\n");
  }

  private static byte[] readBytes(Source source) {
    // A stream, since a pipe has no size to ask for.
    try (InputStream in = Files.newInputStream(source.path())) {
      byte[] bytes = in.readNBytes(MAX_MIB << 20);
      if (in.read() >= 0) {
        throw source.error("the file is larger than the limit of " + MAX_MIB + " MiB");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw source.error("no such file");
    } catch (AccessDeniedException e) {
      throw source.error("permission denied");
    } catch (IOException e) {
      throw source.error(Files.isDirectory(source.path()) ? "this is a folder, not a file" : e.getMessage());
    }
  }

  private static Optional<Charset> markedEncoding(String head) {
    return MARKED_ENCODINGS.stream()
        .filter(encoding -> head.startsWith(new String(BYTE_ORDER_MARK.getBytes(encoding), ISO_8859_1)))
        .findFirst();
  }

  /** In UTF-16, digits and separators have a zero byte, always on the same side. Padding has zeros on both. */
  private static Optional<Charset> unmarkedUtf16(String head) {
    int[] zeros = new int[2];
    for (int i = 0; i < head.length(); i++) {
      zeros[i % 2] += head.charAt(i) == 0 ? 1 : 0;
    }
    if (Math.abs(zeros[0] - zeros[1]) <= head.length() / 8) {
      return Optional.empty();
    }
    return Optional.of(zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE);
  }

  /** A file with any UTF-8 beyond ASCII is held to UTF-8 throughout, since no other reading gets both parts right. */
  private static Charset byteEncoding(Source source, byte[] bytes) {
    String lenient = new String(bytes, UTF_8);
    Matcher foreign = NOT_ASCII.matcher(lenient);
    if (!foreign.find() || DECODED_NOT_ASCII.matcher(lenient).find() || isWellFormedUtf8(lenient, bytes)) {
      return UTF_8;
    }
    source.warn(lineAtEndOf(lenient.substring(0, foreign.start())), "not UTF-8, so the file is read as Windows-1252");
    return WINDOWS_1252;
  }

  /** Tells replacement characters that were in the file from those that decoding put there. */
  private static boolean isWellFormedUtf8(String lenient, byte[] bytes) {
    return UTF_8.encode(lenient).equals(ByteBuffer.wrap(bytes));
  }

  private static String decode(Source source, byte[] bytes, Charset encoding) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean failed = encoding.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (failed) {
      throw source.error(
          lineAtEndOf(decoded),
          "not valid " + encoding + ": the file is damaged or mixes encodings; save it again as UTF-8");
    }
    return decoded;
  }

  private static long lineAtEndOf(String text) {
    return (text + ".").lines().count();
  }
}
