package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each wrong kernel gives the report that a comment in its source states, in one JVM that goes on working. These tests
 * run last, since one fault that got past the checks would lose the GPU for all later ones.
 */
@Order(Integer.MAX_VALUE)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WrongKernelsTest extends WithKernels {
  private static final Pattern MARK = Pattern.compile("(?m)^.*// (\\w+): ([a-z_]+)(?: (\\d+))?(?: (-?\\d+))?$");

  /** What a comment on the faulting line says. The argument and the offset may be null. */
  record Expected(String file, String statement, String kernel, String kind, String argument, String offset) {
    static Expected of(String file, MatchResult mark) {
      return new Expected(file, mark.group().strip(), mark.group(1), mark.group(2), mark.group(3), mark.group(4));
    }

    /** Returns a pattern for the report's first line. */
    String pattern(Kernel actual) {
      int line = lineOf("checks/" + file, statement);
      return kernel + ", line " + line + ", thread \\(\\d+,0,0\\) of block \\([0-3],0,0\\): " + cause(actual);
    }

    private String cause(Kernel actual) {
      String name = argument == null ? "\\w+" : ".*\\b" + parameterName(actual) + "\\b.*";
      String index = offset == null ? "-?\\d+" : Integer.toString(Integer.parseInt(offset) / Float.BYTES);
      String access = "(\\d+-byte )?(read|write|atomic update)";
      String element = access + " of " + name + "\\[" + index + "\\], but " + name;
      return switch (kind) {
        case "out_of_bounds" -> element + " has " + (offset == null ? "\\d+" : CheckKernels.N) + " elements";
        case "read_only" -> element + " is read-only";
        case "misaligned" -> "misaligned " + access + (offset == null ? "" : ".* at byte " + offset + " of " + name);
        case "null" -> access + " through a null pointer";
        case "wild" -> access + " through a wild pointer \\(0x123456789a00\\)";
        case "shared" -> access + " .*shared (memory|array)";
        case "local" -> access + " .*local memory";
        case "heap" -> access + " of heap memory";
        case "bad_free" -> "free of .*not a live result of malloc";
        case "bad_call" -> "call through a pointer";
        case "stack_overflow" -> "stack overflow";
        case "assert" -> "failed assert\\(.+\\)";
        case "trap" -> "trap\\n";
        case "not_cooperative" -> "trap in a grid-wide sync, which needs .*cooperative\\(\\)";
        case "wrong_mask" -> "the warp mask 0xffff leaves out this thread's own lane";
        default -> throw new IllegalArgumentException("no fault is of the kind " + kind);
      };
    }

    private String parameterName(Kernel actual) {
      return actual.signature().split(",")[Integer.parseInt(argument)].replaceAll(".* |\\)", "");
    }

    @Override
    public String toString() {
      return kernel;
    }
  }

  static Stream<String> files() {
    return Stream.of("wrong.cu", "wrong_libraries.cu");
  }

  static Stream<Expected> faults() {
    return files().flatMap(WrongKernelsTest::faultsIn);
  }

  /** A debug build has no inlining, and keeps pointers on the stack, so its accesses take other forms. */
  static Stream<Expected> debugFaults() {
    List<String> kernels =
        List.of("reads_one_too_far", "writes_its_input", "overrun_in_a_function", "wild_pointer", "fails_an_assert");
    return faultsIn("wrong.cu").filter(fault -> kernels.contains(fault.kernel()));
  }

  @Order(1)
  @ParameterizedTest
  @MethodSource("files")
  void everyKernelIsFullyCheckedAndStatesItsFault(String file) {
    assertThat(checkKernels(file, BoundsChecks.REQUIRED).kernels())
        .allSatisfy(kernel -> assertThat(kernel.gaps()).as(kernel.name()).isEmpty())
        .extracting(Kernel::name)
        .containsExactlyInAnyOrderElementsOf(faultsIn(file).map(Expected::kernel).toList());
  }

  @Order(2)
  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void theReportIsRightAndTheGpuGoesOnWorking(Expected fault) {
    check(checkKernels(fault.file(), BoundsChecks.REQUIRED), fault);
  }

  @Order(3)
  @ParameterizedTest(name = "{0}")
  @MethodSource("debugFaults")
  void soItIsInADebugBuild(Expected fault) {
    check(compiledOnce("debug", () -> CheckKernels.source(fault.file()).withOption("-G")), fault);
  }

  @Order(4)
  @ParameterizedTest
  @ValueSource(strings = {"in_a_function", "untraced_argument", "in_the_heap", "in_a_variable", "on_the_stack"})
  void aLookupIsExactToTheByte(String name) {
    String source =
        """
        #include "common.h"
        __device__ char variable[5];
        __device__ __noinline__ void store(char* bytes, int index) { bytes[index] = 1; }
        KERNEL in_a_function(char* bytes, int index) { store(bytes, index); }
        KERNEL untraced_argument(char* bytes, int index) { untraced(bytes)[index] = 1; }
        KERNEL in_the_heap(char* bytes, int index) {
          char* first = untraced(new char[5]);
          char* second = untraced(new char[5]);
          untraced(first < second ? first : second)[index] = 1;  // not the one that ends the heap
          delete[] first;
          delete[] second;
        }
        KERNEL in_a_variable(char* bytes, int index) { untraced(variable)[index] = 1; }
        KERNEL on_the_stack(char* bytes, int index) { char own[5] = {}; store(own, index); bytes[0] = own[4]; }
        """;
    ModuleSource module = ModuleSource.cuda(source).withHeader("common.h", CheckKernels.text("common.h"));
    Kernel kernel = scope.compile(module).kernel(name);
    launch(kernel, ONE_THREAD, scope.buffer(ElementType.I8, 5), 4);
    scope.await();
    launch(kernel, ONE_THREAD, scope.buffer(ElementType.I8, 5), 5);
    assertRefused(KernelFaultException.class, scope::await, name, "write");
  }

  private void check(KernelModule module, Expected fault) {
    if (fault.kind().equals("stack_overflow")) {
      assumeRealHardware("the interpreter's stack grows upwards, where the checks do not look");
    }
    if (fault.kernel().equals("lane_goes_missing_before_a_product")) {
      assumeRealHardware("only tensor cores have a result for a warp that lacks a lane");
    }
    if (fault.file().equals("wrong.cu")) { // Or the outputs would inherit the last fault through this variable.
      scope.write(module, "module_table", HostArray.of(new float[16]));
    }
    Kernel kernel = module.kernel(fault.kernel());
    DeviceBuffer memory = CheckKernels.memory(scope);
    BufferView output = CheckKernels.launch(scope, kernel, memory);
    assertReports(scope::await, fault, kernel);
    assertReports(output::toFloatArray, fault, kernel);

    BufferView input = memory.slice(0, CheckKernels.N);
    BufferView beyond = memory.slice(input.size() + output.size(), memory.size() - input.size() - output.size());
    assertThat(input.toFloatArray()).as("the input of %s", fault).isEqualTo(CheckKernels.input());
    assertThat(beyond.toFloatArray()).as("past the output of %s", fault).isEqualTo(new float[(int) beyond.size()]);

    DeviceBuffer values = floats(1, 2);
    scope.launch(basic("scale"), Grid.covering(2), values, 3f, 2);
    assertThat(values.toFloatArray()).containsExactly(3, 6);
  }

  private static void assertReports(ThrowingCallable call, Expected fault, Kernel kernel) {
    assertThatThrownBy(call, "the fault of %s", fault)
        .isInstanceOf(KernelFaultException.class)
        .message()
        .containsPattern(fault.pattern(kernel))
        .contains(fault.statement());
  }

  private static Stream<Expected> faultsIn(String file) {
    return MARK.matcher(CheckKernels.text(file)).results().map(mark -> Expected.of(file, mark));
  }
}
