#include "compiler/compile_error.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace belay::compiler {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Generated source can be one enormous line, which the diagnostic keeps but a message should not.
constexpr size_t kQuotedBytes = 300;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == kNowhere ? std::string_view() : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

uint32_t number_at(std::string_view text) {
  uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string shortened(std::string_view text) {
  if (text.size() <= kQuotedBytes) {
    return std::string(text);
  }
  size_t end = kQuotedBytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {  // inside a UTF-8 sequence
    --end;
  }
  return std::string(text.substr(0, end)) + "...";
}

// In "FILE(LINE): error: TEXT", where the "): " is. The word may also be "catastrophic error" or "error #20-D".
size_t find_error_mark(std::string_view line) {
  if (line.starts_with(' ')) {  // quoted source
    return kNowhere;
  }
  const size_t mark = line.find("): ");
  const std::string_view rest = mark == kNowhere ? "" : line.substr(mark + 3);
  return rest.substr(0, rest.find(':')).find("error") == kNowhere ? kNowhere : mark;
}

// The source is quoted above a line with only a caret, after any further lines of the complaint.
std::string_view quoted_source(const std::vector<std::string_view>& lines, size_t complaint) {
  for (size_t i = complaint + 1; i + 1 < lines.size() && lines[i].starts_with(' '); ++i) {
    if (trimmed(lines[i + 1]) == "^") {
      return trimmed(lines[i]);
    }
  }
  return {};
}

}  // namespace

CompileError error_from(std::string_view remark, std::string_view complaint, Diagnostic diagnostic) {
  std::string message = diagnostic.file;
  if (diagnostic.line > 0) {
    message += format_text(", line {}", diagnostic.line);
  }
  message += (message.empty() ? "" : ": ") + shortened(complaint);
  if (!diagnostic.source_line.empty()) {
    message += "\n    " + shortened(diagnostic.source_line);
  }
  return {format_text("{}\n({})", message, remark), std::move(diagnostic)};
}

CompileError error_from_nvrtc(std::string_view tool, const std::string& log,
                              FunctionRef<std::string_view(std::string_view file)> text_of) {
  const std::vector<std::string_view> lines = lines_of(log);
  const auto is_located = [](std::string_view line) { return find_error_mark(line) != kNowhere; };
  Diagnostic diagnostic{{}, 0, {}, log};
  const auto first = std::ranges::find_if(lines, is_located);
  if (first == lines.end()) {
    const auto other = std::ranges::find_if(lines, [](std::string_view line) {
      return !line.starts_with(' ') && (line.find("rror") != kNowhere || line.find("fatal") != kNowhere);
    });
    return error_from(tool, other == lines.end() ? trimmed(log) : *other, std::move(diagnostic));
  }

  const size_t mark = find_error_mark(*first);
  const size_t open = std::min(first->rfind('(', mark), mark);
  diagnostic.file = first->substr(0, open);
  diagnostic.line = number_at(first->substr(open + 1));
  diagnostic.source_line = quoted_source(lines, static_cast<size_t>(first - lines.begin()));
  if (diagnostic.source_line.empty()) {  // NVRTC 12.0 quotes none
    diagnostic.source_line = line_of(text_of(diagnostic.file), diagnostic.line);
  }
  const auto count = std::ranges::count_if(lines, is_located);
  return error_from(count > 1 ? format_text("the first of {} errors from {}", count, tool) : tool,
                    trimmed(first->substr(first->find(':', mark + 2) + 1)), std::move(diagnostic));
}

// The lines are such as "ptxas application ptx input, line 9; error   : TEXT", and the linker's "error   : TEXT".
CompileError error_from_assembler(std::string_view tool, const std::string& log, const std::string& name,
                                  std::string_view ptx) {
  constexpr std::string_view kLine = ", line ";
  Diagnostic diagnostic{name, 0, {}, log};
  for (const std::string_view line : lines_of(log)) {
    const size_t mark = std::min(line.find("error   :"), line.find("fatal   :"));
    if (mark == kNowhere) {
      continue;
    }
    if (const size_t place = line.rfind(kLine, mark); place != kNowhere) {
      diagnostic.line = number_at(line.substr(place + kLine.size()));
      diagnostic.source_line = line_of(ptx, diagnostic.line);
    }
    return error_from(tool, trimmed(line.substr(line.find(':', mark) + 1)), std::move(diagnostic));
  }
  return error_from(tool, trimmed(line_of(log, 1)), std::move(diagnostic));
}

std::string_view line_of(std::string_view text, uint32_t line) {
  for (; line > 1; --line) {
    const size_t end = text.find('\n');
    if (end == kNowhere) {
      return {};
    }
    text.remove_prefix(end + 1);
  }
  return line == 0 ? std::string_view() : trimmed(text.substr(0, text.find('\n')));
}

}  // namespace belay::compiler
