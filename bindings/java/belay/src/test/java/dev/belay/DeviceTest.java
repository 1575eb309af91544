package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceTest {
  @Test
  void theListHoldsTheGpusThenTheCpu() {
    List<Device> all = Device.all();
    assertThat(all).last().isEqualTo(Device.cpu());
    assertThat(all.subList(0, all.size() - 1)).isNotEmpty().allMatch(Device::isGpu);
    assertThat(all.get(0).id()).isEqualTo("cuda:0");
  }

  @Test
  void theCpuIsAlwaysUsable() {
    Device cpu = Device.cpu();
    assertThat(cpu.id()).isEqualTo("cpu");
    assertThat(cpu.isUsable()).isTrue();
    assertThat(cpu.isGpu()).isFalse();
  }

  @Test
  void aUsableDeviceDescribesItself() {
    assertThat(Device.all())
        .filteredOn(Device::isUsable)
        .isNotEmpty()
        .allSatisfy(
            device -> {
              assertThat(device.name()).isNotBlank();
              assertThat(device.details()).isNotBlank();
              assertThat(device.memoryBytes()).isGreaterThan(1 << 20);
              assertThat(device.processors()).isBetween(1, 1 << 16);
              assertThat(device).hasToString(device.id() + " (" + device.name() + ")");
            });
  }

  @Test
  void theBestDeviceIsAGpuIfAnyIsUsableAndSaysWhy() {
    Device best = Device.best();
    assertThat(best.isUsable()).isTrue();
    assertThat(best.isGpu()).isEqualTo(Device.all().stream().anyMatch(each -> each.isGpu() && each.isUsable()));
    assertThat(best.reason()).isPresent();
    assertThat(Device.cpu().reason()).isEmpty();
  }

  @Test
  void devicesWithOneIdAreEqual() {
    assertThat(Device.of("cuda")).isEqualTo(Device.of("cuda:0")).hasSameHashCodeAs(Device.of("cuda:0"));
    assertThat(Device.of("cuda")).isNotEqualTo(Device.cpu()).isNotEqualTo(null);
  }

  @Test
  void aGpuThatIsNotThereIsUnavailable() {
    OnEachDevice.assertRefused(UnavailableException.class, () -> Device.of("cuda:999"), "cuda:999");
  }

  @ParameterizedTest
  @ValueSource(strings = {"abacus", "cuda:-1", "cuda:0x", "gpü🚀"})
  void anUnknownIdIsQuotedBesideTheKnownOnes(String id) {
    OnEachDevice.assertRefused(IllegalArgumentException.class, () -> Device.of(id), id, "cpu", "cuda");
  }

  @Test
  void anIdDoesNotEndAtANul() {
    assertThatIllegalArgumentException().isThrownBy(() -> Device.of("cpu\0 and more"));
  }
}
