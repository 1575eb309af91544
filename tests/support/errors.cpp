#include "support/errors.h"

#include <memory>
#include <ostream>
#include <stdexcept>
#include <utility>

namespace belay::test {
namespace {

using OwnedError = std::unique_ptr<belay_error, decltype(&belay_error_destroy)>;

std::string code_name(belay_error_code code) {
  constexpr const char* kNames[] = {"ARGUMENT",      "SHAPE",    "TYPE",         "INDEX",   "HANDLE",   "WRONG_CONTEXT",
                                    "OUT_OF_MEMORY", "LIMIT",    "UNAVAILABLE",  "COMPILE", "CALLBACK", "DRIVER",
                                    "DEVICE_LOST",   "INTERNAL", "KERNEL_FAULT", "IO",      "FORMAT",   "INTERRUPTED",
                                    "UNSOLVABLE"};
  const bool known = code >= 1 && std::cmp_less_equal(code, std::size(kNames));
  return known ? std::string("BELAY_ERROR_") + kNames[code - 1] : "error " + std::to_string(code);
}

std::string describe_error(const belay_error* error) {
  if (error == nullptr) {
    return "success";
  }
  return code_name(belay_error_get_code(error)) + " \"" + belay_error_get_message(error) + "\"";
}

// GoogleTest matches a value again, and prints it, after a mismatch. So an error lives until its thread sees the next.
void destroy_later(belay_error* error) {
  thread_local OwnedError latest(nullptr, belay_error_destroy);
  if (error != latest.get()) {
    latest.reset(error);
  }
}

struct SuccessMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(belay_error* error, std::ostream* /*explanation*/) const {
    destroy_later(error);
    return error == nullptr;
  }
  void DescribeTo(std::ostream* out) const { *out << "succeeds"; }
  void DescribeNegationTo(std::ostream* out) const { *out << "fails"; }
};

struct FailureMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(belay_error* error, std::ostream* /*explanation*/) const {
    destroy_later(error);
    const std::string text = belay_error_get_message(error);
    return belay_error_get_code(error) == code && !text.empty() && message.Matches(text);
  }
  void DescribeTo(std::ostream* out) const {
    *out << "fails with " << code_name(code) << " and a message that ";
    message.DescribeTo(out);
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "does anything but: ";
    DescribeTo(out);
  }

  belay_error_code code;
  testing::Matcher<const std::string&> message;
};

}  // namespace

ErrorMatcher Succeeds() { return SuccessMatcher{}; }

ErrorMatcher FailsWith(belay_error_code code) { return FailureMatcher{code, testing::_}; }

ErrorMatcher FailsWith(belay_error_code code, const char* message_part) {
  return FailureMatcher{code, testing::HasSubstr(message_part)};
}

ErrorMatcher FailsWith(belay_error_code code, const testing::Matcher<const std::string&>& message) {
  return FailureMatcher{code, message};
}

void check(belay_error* error, std::source_location where) {
  if (error != nullptr) {
    const OwnedError owned(error, belay_error_destroy);
    throw std::runtime_error(std::string(where.file_name()) + ":" + std::to_string(where.line()) + ": " +
                             describe_error(error));
  }
}

bool succeeds_unless(belay_error_code code, belay_error* error, std::source_location where) {
  if (belay_error_get_code(error) == code) {
    belay_error_destroy(error);
    return false;
  }
  check(error, where);
  return true;
}

}  // namespace belay::test

void PrintTo(belay_error* error, std::ostream* out) { *out << belay::test::describe_error(error); }
