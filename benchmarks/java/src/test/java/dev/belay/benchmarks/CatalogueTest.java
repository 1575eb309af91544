package dev.belay.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.belay.Device;
import dev.belay.benchmarks.harness.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogueTest {
  @Test
  void selectsByIdNameOrStartOfNameInTheTablesOrder() {
    assertThat(Catalogue.select(List.of("network-churn", "transfer", "m1", "M1")))
        .extracting(Row::name)
        .containsExactly("matmul-f32", "matmul-f64", "transfer-up", "transfer-down", "network-churn");
  }

  @Test
  void selectsEverythingByDefaultAndNoTwoRowsShareAName() {
    assertThat(Catalogue.select(List.of())).isEqualTo(Catalogue.ROWS).extracting(Row::name).doesNotHaveDuplicates();
  }

  @Test
  void theCpuTimesEachProductOnceAndNoCeiling() {
    assertThat(Catalogue.select(List.of("M1", "M2", "C2", "ceiling")))
        .filteredOn(row -> row.appliesTo(Device.cpu()))
        .extracting(Row::name)
        .containsExactly("small-operation", "cpu-matmul-f32", "cpu-matmul-f64");
  }

  @Test
  void namesAnUnknownWorkload() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Catalogue.select(List.of("M1", "mat")))
        .withMessageContaining("'mat'");
  }
}
