#include "similarity/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/limits.h"

namespace belay::similarity {
namespace {

constexpr char32_t kFirstNonAscii = 0x80;
constexpr char32_t kFirstHighSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kSurrogatesOfAKind = 0x400;
constexpr char32_t kFirstSupplementary = 0x10000;
constexpr size_t kMaxUtf8Bytes = 4;
constexpr size_t kMaxDecomposition = 32;  // Unicode's longest has 18 code points

bool is_high_surrogate(char32_t unit) { return unit - kFirstHighSurrogate < kSurrogatesOfAKind; }
bool is_low_surrogate(char32_t unit) { return unit - kFirstLowSurrogate < kSurrogatesOfAKind; }

void decode_utf8(const belay_string& string, size_t index, std::u32string& decoded) {
  const auto* bytes = static_cast<const utf8proc_uint8_t*>(string.data);
  for (size_t at = 0; at < string.length;) {
    utf8proc_int32_t code_point = bytes[at];
    const utf8proc_ssize_t length =
        bytes[at] < kFirstNonAscii
            ? 1
            : utf8proc_iterate(bytes + at, static_cast<utf8proc_ssize_t>(string.length - at), &code_point);
    if (length < 0) {
      fail(BELAY_ERROR_ARGUMENT, "string {} is not valid UTF-8 at byte {} ({:#04x})", index, at, bytes[at]);
    }
    decoded += static_cast<char32_t>(code_point);
    at += static_cast<size_t>(length);
  }
}

void decode_utf16(const belay_string& string, std::u32string& decoded) {
  for (size_t at = 0; at < string.length; ++at) {
    char16_t unit = 0;
    std::memcpy(&unit, static_cast<const std::byte*>(string.data) + at * sizeof unit, sizeof unit);  // may be unaligned
    if (is_low_surrogate(unit) && !decoded.empty() && is_high_surrogate(decoded.back())) {
      decoded.back() = kFirstSupplementary + (decoded.back() - kFirstHighSurrogate) * kSurrogatesOfAKind +
                       (unit - kFirstLowSurrogate);
    } else {
      decoded += unit;
    }
  }
}

// NFKC with case folding.
void fold(std::u32string& string) {
  if (std::ranges::all_of(string, [](char32_t c) { return c < kFirstNonAscii; })) {
    std::ranges::transform(string, string.begin(),
                           [](char32_t c) { return c >= U'A' && c <= U'Z' ? c + (U'a' - U'A') : c; });
    return;
  }

  constexpr auto kOptions =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  std::vector<utf8proc_int32_t> folded;
  for (const char32_t c : string) {
    std::array<utf8proc_int32_t, kMaxDecomposition> parts{};
    int boundary = 0;
    const auto count =
        utf8proc_decompose_char(static_cast<utf8proc_int32_t>(c), parts.data(), std::ssize(parts), kOptions, &boundary);
    if (count < 0 || count > std::ssize(parts)) {
      fail(BELAY_ERROR_INTERNAL, "U+{:04X} does not decompose", static_cast<uint32_t>(c));
    }
    folded.insert(folded.end(), parts.begin(), parts.begin() + count);
  }

  // Each run of marks goes into canonical order. utf8proc's own sort would take quadratic time over a long one.
  const auto class_of = [](utf8proc_int32_t c) { return utf8proc_get_property(c)->combining_class; };
  for (auto run = folded.begin(); run != folded.end();) {
    const auto end = std::ranges::find(run, folded.end(), 0, class_of);
    std::stable_sort(run, end, [&](utf8proc_int32_t a, utf8proc_int32_t b) { return class_of(a) < class_of(b); });
    run = end == folded.end() ? end : end + 1;
  }
  string.assign(folded.data(), folded.data() + utf8proc_normalize_utf32(folded.data(), std::ssize(folded), kOptions));
}

// Categories L, M and N. The string is already folded.
bool is_word_character(char32_t c) {
  if (c < kFirstNonAscii) {
    return (c >= U'a' && c <= U'z') || (c >= U'0' && c <= U'9');
  }
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

void keep_words(std::u32string& string) {
  size_t length = 0;
  bool after_separator = false;
  for (const char32_t c : string) {  // writes trail the reads
    if (!is_word_character(c)) {
      after_separator = length > 0;
      continue;
    }
    if (std::exchange(after_separator, false)) {
      string[length++] = U' ';
    }
    string[length++] = c;
  }
  string.resize(length);
}

// Unicode's White_Space property.
bool is_white_space(char32_t c) {
  constexpr char32_t kNextLine = 0x85;
  if (c <= kNextLine) {
    return c == U' ' || (c >= U'\t' && c <= U'\r') || c == kNextLine;
  }
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

[[noreturn]] void refuse_length(size_t index) {
  fail(BELAY_ERROR_LIMIT, "string {} is longer than the limit of {} code points", index, limits::kStringLength);
}

}  // namespace

Strings decode_and_normalize(belay_encoding encoding, std::span<const belay_string> strings,
                             belay_normalization normalization) {
  if (encoding != BELAY_UTF8 && encoding != BELAY_UTF16) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not an encoding", encoding);
  }
  if (normalization != BELAY_NORMALIZE_NONE && normalization != BELAY_NORMALIZE_WORDS) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a normalisation", normalization);
  }
  if (strings.size() > limits::kStringsPerSet) {
    fail(BELAY_ERROR_LIMIT, "{} strings are more than the limit of {} for one set", strings.size(),
         limits::kStringsPerSet);
  }

  Strings all;
  std::u32string one;
  for (size_t index = 0; index < strings.size(); ++index) {
    const belay_string& string = strings[index];
    if (string.data == nullptr) {
      fail(BELAY_ERROR_ARGUMENT, "string {} is NULL", index);
    }
    if (string.length > kMaxUtf8Bytes * limits::kStringLength) {
      refuse_length(index);  // without reading what is more likely a garbage length
    }
    one.clear();
    if (encoding == BELAY_UTF8) {
      decode_utf8(string, index, one);
    } else {
      decode_utf16(string, one);
    }
    if (normalization == BELAY_NORMALIZE_WORDS) {
      fold(one);
      keep_words(one);
    }
    if (one.size() > limits::kStringLength) {
      refuse_length(index);
    }
    if (all.code_points() + one.size() > limits::kCodePointsPerSet) {
      fail(BELAY_ERROR_LIMIT, "string {} takes the set past the limit of {} code points", index,
           limits::kCodePointsPerSet);
    }
    all.push_back(one);
  }
  return all;
}

void for_each_token(std::u32string_view string, FunctionRef<void(std::u32string_view)> visit) {
  for (const auto* at = string.begin(); at != string.end();) {
    const auto* const begin = std::find_if_not(at, string.end(), is_white_space);
    at = std::find_if(begin, string.end(), is_white_space);
    if (begin != at) {
      visit({begin, at});
    }
  }
}

}  // namespace belay::similarity
