#include "user_kernels/interpreter/instructions/runtime.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string>

#include "base/text.h"
#include "user_kernels/interpreter/heap.h"
#include "user_kernels/interpreter/memory.h"

namespace belay::interpreter {
namespace {

// As on a GPU, whose buffer holds no more.
constexpr size_t kMaxPrintedBytes = kMiB;

std::string read_text(Warp& warp, uint32_t lane, uint64_t address, size_t most = kMaxPrintedBytes) {
  std::string text;
  while (text.size() < most) {
    const auto next = static_cast<char>(read_word(warp, lane, address + text.size(), 1));
    if (next == '\0') {
      break;
    }
    text.push_back(next);
  }
  return text;
}

// One thread's call. Its arguments lie in memory, each aligned to its size.
class Printer {
 public:
  Printer(Warp& warp, uint32_t lane, uint64_t arguments) : warp_(warp), lane_(lane), next_(arguments) {}

  // Gives the count of its arguments, as CUDA's printf does.
  uint64_t print(std::string_view format) {
    for (rest_ = format; !rest_.empty() && output_.size() < kMaxPrintedBytes;) {
      const size_t literal = std::min(rest_.find('%'), rest_.size());
      output_ += take(literal);
      if (!rest_.empty()) {
        convert();
      }
    }
    std::fwrite(output_.data(), 1, output_.size(), stdout);
    std::fflush(stdout);
    return count_;
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_any(std::string_view characters) { return take(rest_.find_first_not_of(characters)); }

  uint64_t take_argument(uint32_t bytes) {
    ++count_;
    next_ = round_up(next_, bytes) + bytes;
    return read_word(warp_, lane_, next_ - bytes, bytes);
  }

  // A width or a precision.
  int take_number() {
    constexpr int kMost = 4096;
    if (rest_.starts_with('*')) {
      take(1);
      return std::clamp(static_cast<int32_t>(take_argument(4)), -kMost, kMost);
    }
    int number = 0;
    for (const char digit : take_any("0123456789")) {
      number = std::min(10 * number + (digit - '0'), kMost);
    }
    return number;
  }

  void convert() {
    const std::string_view whole = rest_;
    take(1);
    flags_ = take_any("-+ #0");
    width_ = take_number();
    precision_ = take_any(".").empty() ? -1 : take_number();
    const std::string_view length = take_any("hlzjtL");
    const bool is_long = !length.empty() && length[0] != 'h';
    const std::string kind(take(1));
    if (kind.find_first_of("diouxXc") == 0) {
      const uint64_t value = take_argument(is_long ? 8 : 4);
      if (is_long && kind != "c") {
        append(format_text("ll{}", kind), static_cast<long long>(value));
      } else {
        append(format_text("{}{}", length.substr(0, is_long ? 0 : 2), kind), static_cast<int>(value));
      }
    } else if (kind.find_first_of("fFeEgGaA") == 0) {
      append(kind, std::bit_cast<double>(take_argument(8)));
    } else if (kind == "s") {
      const uint64_t address = take_argument(8);
      const size_t most = precision_ < 0 ? kMaxPrintedBytes : static_cast<size_t>(precision_);
      append(kind, (address == 0 ? "(null)" : read_text(warp_, lane_, address, most)).c_str());
    } else if (kind == "p") {
      append(kind, reinterpret_cast<void*>(take_argument(8)));
    } else {
      output_ += kind == "%" ? std::string_view(kind) : whole.substr(0, whole.size() - rest_.size());
    }
  }

  // The format is put together here from parts that were checked, so it asks for exactly these arguments.
  template <class T>
  void append(const std::string& conversion, T value) {
    const std::string format = format_text("%{}*.*{}", flags_, conversion);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    const auto write = [&](char* target, size_t room) {
      return static_cast<size_t>(std::max(std::snprintf(target, room, format.c_str(), width_, precision_, value), 0));
    };
#pragma GCC diagnostic pop
    std::string text(write(nullptr, 0), '\0');
    write(text.data(), text.size() + 1);
    output_ += text;
  }

  Warp& warp_;
  uint32_t lane_;
  uint64_t next_;
  uint64_t count_ = 0;
  std::string_view rest_;
  std::string output_;

  // Of the conversion at hand.
  std::string_view flags_;
  int width_ = 0;
  int precision_ = -1;
};

uint64_t call_printf(Warp& warp, uint32_t lane, const RuntimeFunction::Arguments& arguments) {
  return arguments[0] == 0 ? ~uint64_t{0}
                           : Printer(warp, lane, arguments[1]).print(read_text(warp, lane, arguments[0]));
}

// Plain malloc has no second argument, which then is 0.
uint64_t call_malloc(Warp& warp, uint32_t /*lane*/, const RuntimeFunction::Arguments& arguments) {
  warp.note_poll();  // a loop may wait for room
  const std::optional<Heap::Piece> piece = Heap::instance().allocate(arguments[0], arguments[1]);
  if (!piece) {
    return 0;
  }
  if (RaceDetector* const races = warp.block().races()) {
    races->renew(piece->data, false);
  }
  warp.block().note_change();
  return piece->address;
}

uint64_t call_free(Warp& warp, uint32_t lane, const RuntimeFunction::Arguments& arguments) {
  if (arguments[0] != 0 && !Heap::instance().release(arguments[0])) {
    warp.fail(lane, {.kind = checks::FaultKind::kBadFree, .address = arguments[0]});
  }
  warp.block().note_change();
  return 0;
}

uint64_t call_assert(Warp& warp, uint32_t lane, const RuntimeFunction::Arguments& arguments) {
  checks::Fault fault{.kind = checks::FaultKind::kAssert};
  fault.expression = read_text(warp, lane, arguments[0], kKiB);
  warp.fail(lane, std::move(fault));
}

constexpr RuntimeFunction kRuntimeFunctions[] = {{"vprintf", call_printf},
                                                 {"malloc", call_malloc, true},
                                                 {"__cuda_syscall_aligned_malloc", call_malloc, true},
                                                 {"free", call_free, true},
                                                 {"__assertfail", call_assert}};

}  // namespace

const RuntimeFunction* runtime_function_named(std::string_view name) {
  const auto* const found = std::ranges::find(kRuntimeFunctions, name, &RuntimeFunction::name);
  return found == std::end(kRuntimeFunctions) ? nullptr : found;
}

}  // namespace belay::interpreter
