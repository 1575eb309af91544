package dev.belay.apps.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.belay.cli.InputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableReaderTest {
  private static final String CLEAN = "k1\tnœud de huit\nk2\tbowline\nk3\tclove hitch\n";
  private static final List<List<String>> CELLS =
      List.of(List.of("k1", "nœud de huit"), List.of("k2", "bowline"), List.of("k3", "clove hitch"));

  private static final Schema PAIRS =
      new Schema() {
        @Override
        public String rowContents() {
          return "a key and a value";
        }

        @Override
        public int minColumns() {
          return 2;
        }

        @Override
        public boolean isHeader(Row row) {
          return row.cell(0).equals("key");
        }
      };

  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();

  static Stream<Arguments> sameTable() {
    String commas = CLEAN.replace('\t', ',');
    return Stream.of(
        arguments("tabs", CLEAN),
        arguments("commas", commas),
        arguments("semicolons", CLEAN.replace('\t', ';')),
        arguments("a header", "key,value\n" + commas),
        arguments("CRLF", CLEAN.replace("\n", "\r\n")),
        arguments("CR", CLEAN.replace('\n', '\r')),
        arguments("no last line end", CLEAN.strip()),
        arguments("blank lines", "\n" + CLEAN.replace("\n", "\n  \n\n")),
        arguments("rows of separators", commas + ",\n,,,\n"),
        arguments("padded cells", CLEAN.replace("\t", "\u00a0 \t ").replace("\n", "\0\n")),
        arguments("quoted CSV", commas.replaceAll("[^,\n]+", " \"$0\"")),
        arguments("quoted TSV", CLEAN.replaceAll("[^\t\n]+", "\"$0\"")),
        arguments("TSV with a quoted column", CLEAN.replaceAll("\t(.+)", "\t\"$1\"")),
        arguments("joined files", "\uFEFF" + CLEAN.replace("k3", "\uFEFFk3")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void sameTable(String form, String text) throws IOException {
    assertThat(cells(text)).isEqualTo(CELLS);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    assertThat(cells(read(("\uFEFF" + CLEAN).getBytes(encoding)))).isEqualTo(CELLS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void utf16WithoutAMarkIsReadIfItIsAsciiAndElseRefused(String encoding) throws IOException {
    assertThat(cells(read("k1\tbend\r\n".getBytes(encoding)))).containsExactly(List.of("k1", "bend"));
    assertThatThrownBy(() -> read(CLEAN.getBytes(encoding))).hasMessageContaining("UTF-16 without a byte order mark");
  }

  @ParameterizedTest
  @CsvSource({
    "WINDOWS-1252, nœud de huit",
    "WINDOWS-1252, ice\u00a0axe",
    "WINDOWS-1251, узел восьмерка для страховочной веревки"
  })
  void anOlderEncodingIsReadWithAWarning(String encoding, String value) throws IOException {
    assertThat(cells(read(("k1\t" + value).getBytes(encoding)))).containsExactly(List.of("k1", value));
    assertThat(warnings).singleElement().asString().contains("read as " + encoding);
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, Tát", "UTF-8, Ш", "WINDOWS-1252, 'Müller, Größe'"})
  void aGuessFromFewLettersIsNeverSilentlyWrongAndAMarkSettlesIt(String encoding, String value) throws IOException {
    String text = "id\tname\n1\t" + value + "\n";
    List<List<String>> right = cells("\uFEFF" + text);
    assertThat(right).contains(List.of("1", value));
    if (!cells(read(text.getBytes(encoding))).equals(right)) {
      assertThat(warnings).anyMatch(warning -> warning.contains("read as") && warning.contains("byte order mark"));
    }
  }

  @Test
  void aReplacementCharacterDoesNotMakeAFileWindows1252() throws IOException {
    assertThat(cells("k1\tn\uFFFDud\n")).containsExactly(List.of("k1", "n\uFFFDud"));
  }

  @Test
  void mixedEncodingsDoNotPassForUtf8() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(("\uFEFF" + CLEAN).getBytes(UTF_8));
    bytes.write("k4\tdemi-clé à capeler\n".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> read(bytes.toByteArray())).hasMessageContaining("not valid UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Knots\n",
        "Knots,\n,\n",
        "sep=,\n",
        "# Knots, by name\n# Exported: today\n",
        "Knots\nkey,value\n",
        "Knots, by name\n\nkey,value\n"
      })
  void aTitleIsSkippedWithAWarning(String top) throws IOException {
    assertThat(cells(top + CLEAN.replace('\t', ','))).isEqualTo(CELLS);
    assertThat(warnings).singleElement().asString().contains("line 1", "skipped as a title");
  }

  @Test
  void aBareTitleDoesNotHideThatTsvIsQuoted() throws IOException {
    assertThat(cells("Knots\n" + CLEAN.replaceAll("[^\t\n]+", "\"$0\""))).isEqualTo(CELLS);
  }

  @Test
  void aKeyMayStartWithAHash() throws IOException {
    assertThat(cells("#k1\tbend\n")).containsExactly(List.of("#k1", "bend"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"5\" sling", "\"Alpine\" butterfly", "\"unclosed", "\"Prusik\"", "the \"\" knot", "a, b; c"})
  void textInPlainTsvSurvivesAsItIs(String value) throws IOException {
    assertThat(cells("k0\t" + value + "\n" + CLEAN)).hasSize(4).startsWith(List.of("k0", value));
  }

  @Test
  void twoStrayQuotesDoNotSwallowTheRowsBetweenThem() throws IOException {
    assertThat(cells("k1\t\"open\nk2\tbend\nk3\t5\"\n"))
        .containsExactly(List.of("k1", "\"open"), List.of("k2", "bend"), List.of("k3", "5\""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\tb", "a\nb", "a\n\nb", "a, b", "a; b", "\"Alpine\" butterfly", "5\""})
  void quotedCellsAreUnderstoodWithEverySeparator(String value) throws IOException {
    String quoted = '"' + value.replace("\"", "\"\"") + '"';
    for (Separator separator : List.of(Separator.TAB, Separator.COMMA, Separator.SEMICOLON)) {
      String text = "k1|bend\nk2|".replace('|', separator.symbol) + quoted + "\n";
      assertThat(cells(text)).as("%s", separator).containsExactly(List.of("k1", "bend"), List.of("k2", value));
    }
  }

  @Test
  void rowsKnowTheLineOnWhichTheyStart() throws IOException {
    Table table = read("key,value\r\n\r\nk1,\"two\r\nlines\"\r\nk2,bend".getBytes(UTF_8));
    assertThat(table.rows()).extracting(Row::line).containsExactly(3L, 5L);
  }

  @Test
  void emptyColumnsAtTheEndDoNotCount() throws IOException {
    assertThat(read("k1,a,,\nk2,b,,\nk3,c\n".getBytes(UTF_8)).columns()).isEqualTo(2);
  }

  @Test
  void belowAHeaderARowMayLeaveOutItsLastCells() throws IOException {
    Table table = read("key,value,note\nk1,bend\nk2,hitch,old\n".getBytes(UTF_8));
    int note = table.findColumn("note"::equals).orElseThrow();
    assertThat(table.rows()).extracting(row -> row.cell(note)).containsExactly("", "old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"key;value\nk1;1,5\nk2;2,5\n", "k1;1,5\nk2;2,5\nk3;3\n", "k1;\"1,5\"\nk2;\"2,5\"\n"})
  void aHeaderAnotherRowOrQuotesSettleTheSeparator(String text) throws IOException {
    Table table = read(text.getBytes(UTF_8));
    assertThat(table.separator()).isEqualTo(Separator.SEMICOLON);
    assertThat(table.rows().get(0).cells()).containsExactly("k1", "1,5");
  }

  static Stream<Arguments> refusedWithTheCause() {
    return Stream.of(
        arguments("", "the file is empty"),
        arguments(",\n,\n", "no row near the top holds a key and a value"),
        arguments("key,value\n", "line 1: there is a header, but no row below it"),
        arguments("k1 bend\nk2 hitch\n", "no line has a separator (tab, comma, semicolon)"),
        arguments("k1\tbend\nk2 hitch\nk3\tloop\n", "line 2: expected a key and a value, separated by a tab"),
        arguments("k1,bend\n\nk2,hitch, clove\nk3,loop\n", "line 3: 'k2,hitch,clove' has 3 cells"),
        arguments("k1,bend, sheet\nk2,hitch, clove\nk3,loop\n", "line 3: 'k3,loop' has 2 cells"),
        arguments("key,value\nk1,bend, sheet\n", "line 2: 'k1,bend,sheet' has 3 cells"),
        arguments("k1,bend\nk2,\"hitch\nk3,loop\n", "line 2: a quoted cell"),
        arguments("k1,bend\nk2,\"Alpine\" butterfly\n", "line 2: a quoted cell"),
        arguments("k1;bend, sheet\nk2;hitch, clove\n", "line 1: the separator could be the comma or the semicolon"),
        arguments("Knots, all\nk1;bend, sheet\nk2;hitch, clove\n", "line 2: the separator could be"),
        arguments("k1,bend\nkey,value\nk2,hitch\n", "line 2: this looks like a header, but line 1 looks like data"),
        arguments("PK\3\4\24\0\6\0", "workbook"),
        arguments("<?xml version=\"1.0\"?>\n<a>b, c</a>\n", "this is XML"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void refusedWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> cells(text)).isInstanceOf(InputException.class).hasMessageContainingAll("table", cause);
  }

  @Test
  void aFolderIsNotAFile() {
    assertThatThrownBy(() -> TableReader.read(new Source(folder, warnings::add), PAIRS))
        .hasMessage(folder + ": this is a folder, not a file");
  }

  private List<List<String>> cells(String text) throws IOException {
    return cells(read(text.getBytes(UTF_8)));
  }

  private static List<List<String>> cells(Table table) {
    return table.rows().stream().map(Row::cells).toList();
  }

  private Table read(byte[] bytes) throws IOException {
    return TableReader.read(new Source(Files.write(folder.resolve("table"), bytes), warnings::add), PAIRS);
  }
}
