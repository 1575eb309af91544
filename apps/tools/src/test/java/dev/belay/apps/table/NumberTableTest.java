package dev.belay.apps.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.belay.cli.InputException;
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
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberTableTest {
  private static final String CLEAN = "0.5 -1 2.125\n3 0.25 4\n-7.5 8 1.500\n";
  private static final double[][] VALUES = {{0.5, -1, 2.125}, {3, 0.25, 4}, {-7.5, 8, 1.5}};

  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();

  static Stream<Arguments> sameNumbers() {
    String decimalCommas = CLEAN.replace('.', ',');
    return Stream.of(
        arguments("spaces", CLEAN),
        arguments("aligned columns", CLEAN.replaceAll("\\S+", "   $0 ")),
        arguments("tabs", CLEAN.replace(' ', '\t')),
        arguments("a tab before the targets", CLEAN.replaceAll(" (\\S+)\n", "\t$1\n")),
        arguments("tabs in one row", CLEAN.replace("3 0.25 4", "3\t0.25\t4")),
        arguments("commas", CLEAN.replace(' ', ',')),
        arguments("commas and spaces", CLEAN.replace(" ", ", ")),
        arguments("a separator at the end", CLEAN.replace(' ', ',').replace("\n", ",\n")),
        arguments("decimal commas between spaces", decimalCommas),
        arguments("decimal commas between tabs", decimalCommas.replace(' ', '\t')),
        arguments("decimal commas between semicolons", decimalCommas.replace(' ', ';')),
        arguments("decimal commas in quotes", decimalCommas.replaceAll("\\S+", "\"$0\"").replace(' ', ',')),
        arguments("quotes between spaces", CLEAN.replaceAll("\\S+", "\"$0\"")),
        arguments("blank lines and CRLF", CLEAN.replace("\n", "\r\n \r\n")),
        arguments("comments", "# x, y; z\n" + CLEAN.replace("4\n", "4\n#9 9 9\n")),
        arguments("exponents", CLEAN.replace("0.25", "2.5E-01").replace("-1", "\u22121e0")),
        arguments("a header", "x1 x2 y\n" + CLEAN),
        arguments("names with spaces", "Input 1\tInput 2\tThe target\n" + CLEAN.replace(' ', '\t')),
        arguments("a header between commas", "Input 1,Input 2,Target\n" + CLEAN.replace(' ', ',')));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void sameNumbers(String form, String text) throws IOException {
    assertThat(all(text)).isDeepEqualTo(VALUES);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Trial\n", "Trial 7\n", "Trial 7, second day\n\nx y z\n"})
  void aTitleIsSkippedWithAWarning(String top) throws IOException {
    assertThat(all(top + CLEAN)).isDeepEqualTo(VALUES);
    assertThat(warnings).singleElement().asString().contains("line 1", "skipped as a title: 'Trial");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "5\n11\n16\n",
        "Sunspot number\n5\n11\n16\n",
        "Sunspots 2008\n1700 5\n1701 11\n1702 16\n",
        "1700,5\n1701,11\n1702,16\n",
        "month,count\n11,5\n12,11\n1,16\n",
        "2020-01-01 10:00,5\n2020-01-01 11:00,11\n2020-01-01 12:00,16\n",
        "Jan 2020\t5\nFeb 2020\t11\nMar 2020\t16\n",
        "Jan 5,0\nFeb 11\nMar 16\n",
        "value\n5,0\n11,0\n16,0\n"
      })
  void aSeriesMayStandAloneOrAfterAnyColumns(String text) throws IOException {
    assertThat(last(text)).containsExactly(5, 11, 16);
  }

  @Test
  void aCommaThatCouldBeADecimalMarkIsNotGuessedAt() throws IOException {
    String text = "58,5\n62,25\n41,5\n";
    assertThatThrownBy(() -> last(text)).hasMessageContainingAll("line 1", "a separator or a decimal mark");
    assertThat(last("level\n" + text)).containsExactly(58.5, 62.25, 41.5);
    assertThat(warnings).singleElement().asString().contains("line 1", "decimal marks");
    assertThat(all(text)[0]).as("where one column will not do").containsExactly(58, 5);
  }

  static Stream<Arguments> refusedWithTheCause() {
    return Stream.of(
        arguments("x y z\n", "no row near the top ends in a plain number"),
        arguments("1 2\n" + CLEAN, "line 1: '1 2' has 2 cells, but most rows have 3"),
        arguments("x y z\n\n" + CLEAN + "1 2 3 4\n", "line 6: '1 2 3 4' has 4 cells"),
        arguments("day,n\n1999-01,\n1999-02,4\n1999-03,5\n", "line 2: '1999-01' has 1 cell"),
        arguments("1,2,seen\n3,4,seen\n", "line 1: the value 'seen' is not a plain number"),
        arguments("1 NA 3\n\n" + CLEAN, "line 1: the value 'NA' is not a plain number"),
        arguments("O.5 2 3\n" + CLEAN, "line 1: 'O.5 2 3' does not start with a number"),
        arguments(CLEAN + "#N/A 2 3\n", "line 4: '#N/A 2 3' does not start with a number"),
        arguments(CLEAN + "Total 2 3\n", "line 4: 'Total 2 3' does not start with a number"),
        arguments("1,2,3\n4,,6\n7,8,9\n", "line 2: the value '' is not a plain number"),
        arguments("1\t2\t3\n4\t\t6\n7\t8\t9\n", "line 2: '4 6' has 2 cells"),
        arguments("x,y\n1,2,5\n2,3,5\n", "line 1: the header has 2 names, but most rows have 3 cells"),
        arguments("1\t1 234\n2\t5 678\n", "line 1: the value '1 234' is not a plain number"),
        arguments("1 2,500\n2 3,250\n", "line 1: the value '2,500' could mean two things"),
        arguments(CLEAN + "1 2,5 3\n", "line 4: the value '2,5' has a comma, but line 1 has a point"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void refusedWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> all(text)).isInstanceOf(InputException.class).hasMessageContaining(cause);
  }

  private double[][] all(String text) throws IOException {
    return NumberColumn.readAll(read(text, false), "the value");
  }

  private double[] last(String text) throws IOException {
    Table table = read(text, true);
    return NumberColumn.read(table, table.rows(), table.columns() - 1, "the value");
  }

  private Table read(String text, boolean isSeries) throws IOException {
    Path file = Files.writeString(folder.resolve("table"), text);
    return TableReader.readNumbers(new Source(file, warnings::add), isSeries);
  }
}
