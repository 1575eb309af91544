#include "core/profiling/report.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace belay::profiling {
namespace {

std::string_view name_of(belay_activity activity) {
  constexpr std::array kNames{"call", "launch", "compile", "upload", "download", "copy", "zero"};
  return kNames.at(static_cast<size_t>(activity - BELAY_ACTIVITY_CALL));
}

double in_milliseconds(Duration time) { return std::chrono::duration<double, std::milli>(time).count(); }
double in_microseconds(Duration time) { return std::chrono::duration<double, std::micro>(time).count(); }

std::string table_of(std::span<const Row> rows, uint64_t untraced) {
  std::string table =
      format_text("{:8} {:>8} {:>11} {:>11} {:>11}  name\n", "activity", "count", "host ms", "device ms", "bytes");
  for (const Row& row : rows) {
    table += format_text("{:8} {:8} {:11.3f} {:11.3f} {:>11}  {}\n", name_of(row.activity), row.count,
                         in_milliseconds(row.host_time), in_milliseconds(row.device_time),
                         row.bytes == 0 ? "" : describe_bytes(row.bytes), row.name);
  }
  if (untraced > 0) {
    table += format_text("The trace is full, and leaves out the last {} of these.\n", untraced);
  }
  return table;
}

// A module's name is the caller's text, in any encoding.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// The host is process 1, and the device is process 2. Tracks have numbers of their own across both.
std::string trace_of(std::span<const Span> spans, std::string_view device) {
  const auto process_of = [](const Span& span) { return span.is_on_device ? 2 : 1; };
  const auto thread_of = [](const Span& span) { return 2 * span.track + (span.is_on_device ? 2 : 1); };
  std::string trace = format_text(R"({{"traceEvents":[
{{"ph":"M","name":"process_name","pid":1,"args":{{"name":"host"}}}},
{{"ph":"M","name":"process_name","pid":2,"args":{{"name":{}}}}})",
                                  json_string(device));
  std::set<uint32_t> named_threads;
  std::map<const Row*, std::string> names;
  for (const Span& span : spans) {
    if (named_threads.insert(thread_of(span)).second) {
      trace += format_text(
          ",\n"
          R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{} {}"}}}})",
          process_of(span), thread_of(span), span.is_on_device ? "stream" : "thread", span.track);
    }
    std::string& name = names[span.row];
    if (name.empty()) {
      name = json_string(span.row->name);
    }
    trace += format_text(
        ",\n"
        R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}{}}})",
        name, name_of(span.row->activity), process_of(span), thread_of(span), in_microseconds(span.start),
        in_microseconds(span.length), span.bytes == 0 ? "" : format_text(R"(,"args":{{"bytes":{}}})", span.bytes));
  }
  return trace + "\n]}\n";
}

}  // namespace

Report make_report(std::vector<Row> rows, std::span<const Span> spans, uint64_t untraced, std::string_view device) {
  std::ranges::sort(rows, {}, [](const Row& row) {
    return std::tuple(row.activity, -std::max(row.host_time, row.device_time), std::string_view(row.name));
  });
  std::string table = table_of(rows, untraced);
  return {std::move(rows), std::move(table), trace_of(spans, device)};
}

}  // namespace belay::profiling
