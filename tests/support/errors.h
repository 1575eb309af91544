// Matchers for what a fallible function returns:
//
//   EXPECT_THAT(belay_stream_wait(stream), Succeeds());
//   EXPECT_THAT(belay_matmul(stream, a, b, &c), FailsWith(BELAY_ERROR_SHAPE, "17x800"));
//
// They destroy the error for the caller.
#pragma once

#include <belay.h>
#include <gmock/gmock.h>

#include <iosfwd>
#include <source_location>
#include <string>

// Found by GoogleTest, which then prints an error's code and message in place of its address.
void PrintTo(belay_error* error, std::ostream* out);

namespace belay::test {

using ErrorMatcher = testing::Matcher<belay_error*>;

ErrorMatcher Succeeds();

// Every error must also have a message.
ErrorMatcher FailsWith(belay_error_code code);
ErrorMatcher FailsWith(belay_error_code code, const char* message_part);
ErrorMatcher FailsWith(belay_error_code code, const testing::Matcher<const std::string&>& message);

// For calls that only prepare what a test is about: throws if the call failed, which ends the test as a failure.
void check(belay_error* error, std::source_location where = std::source_location::current());

// For calls whose outcome depends on a race or a limit: true on success, false on the given error, else as check().
bool succeeds_unless(belay_error_code code, belay_error* error,
                     std::source_location where = std::source_location::current());

}  // namespace belay::test
