// What a profile found, and its two forms as text.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "belay/profile.h"

namespace belay::profiling {

using Duration = std::chrono::nanoseconds;

struct Row {
  belay_activity activity;
  std::string name;
  uint64_t count = 0;
  Duration host_time{};
  Duration device_time{};
  uint64_t bytes = 0;
};

// One occurrence of a row's activity.
struct Span {
  const Row* row;
  bool is_on_device;
  uint32_t track;  // the stream or the thread, numbered from 1
  Duration start;  // since the profile began
  Duration length;
  uint64_t bytes;
};

struct Report {
  std::vector<Row> rows;
  std::string table;
  std::string trace;
};

// `untraced` counts the spans that were not kept.
Report make_report(std::vector<Row> rows, std::span<const Span> spans, uint64_t untraced, std::string_view device);

}  // namespace belay::profiling
