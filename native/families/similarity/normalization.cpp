#include "families/similarity/normalization.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "families/similarity/unicode.h"

namespace belay::similarity {
namespace {

constexpr belay_normalization kAllFlags = BELAY_NORMALIZE_SPLIT_CAMEL_CASE | BELAY_NORMALIZE_DROP_ACCENTS |
                                          BELAY_NORMALIZE_WORDS | BELAY_NORMALIZE_SORT_TOKENS;

bool is_ascii(std::u32string_view string) {
  char32_t bits = 0;
  for (const char32_t c : string) {  // with no early exit, so that it is vectorised
    bits |= c;
  }
  return bits < kFirstNonAscii;
}

// Unicode's general categories, as far as they are told apart here.
enum class Kind : uint8_t { kSeparator, kUpperCase, kLowerCase, kCaselessLetter, kMark, kDigit, kOtherNumber };

constexpr auto kAsciiKinds = [] {
  std::array<Kind, kFirstNonAscii> kinds{};
  std::fill(&kinds['A'], &kinds['Z' + 1], Kind::kUpperCase);
  std::fill(&kinds['a'], &kinds['z' + 1], Kind::kLowerCase);
  std::fill(&kinds['0'], &kinds['9' + 1], Kind::kDigit);
  return kinds;
}();

Kind kind_of(char32_t c) {
  if (c < kFirstNonAscii) {
    return kAsciiKinds[c];
  }
  switch (utf8proc_category(static_cast<utf8proc_int32_t>(c))) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
      return Kind::kUpperCase;
    case UTF8PROC_CATEGORY_LL:
      return Kind::kLowerCase;
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
      return Kind::kCaselessLetter;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME:
      return Kind::kMark;
    case UTF8PROC_CATEGORY_ND:
      return Kind::kDigit;
    case UTF8PROC_CATEGORY_NL:
    case UTF8PROC_CATEGORY_NO:
      return Kind::kOtherNumber;
    default:
      return Kind::kSeparator;
  }
}

// The code points that one stands for.
class Decomposition {
 public:
  Decomposition(char32_t c, utf8proc_option_t options) {
    int boundary = 0;
    size_ = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(c), parts_.data(), std::ssize(parts_), options,
                                    &boundary);
    if (size_ < 0 || size_ > std::ssize(parts_)) {
      fail(BELAY_ERROR_INTERNAL, "U+{:04X} does not decompose", static_cast<uint32_t>(c));
    }
  }

  [[nodiscard]] utf8proc_ssize_t size() const { return size_; }
  [[nodiscard]] const utf8proc_int32_t* begin() const { return parts_.data(); }
  [[nodiscard]] const utf8proc_int32_t* end() const { return parts_.data() + size_; }

 private:
  std::array<utf8proc_int32_t, 32> parts_;  // Unicode's longest has 18
  utf8proc_ssize_t size_;
};

bool starts_in_lower_case_past_marks(std::u32string_view rest) {
  const auto* const next = std::ranges::find_if(rest, [](char32_t c) { return kind_of(c) != Kind::kMark; });
  return next != rest.end() && kind_of(*next) == Kind::kLowerCase;
}

void split_camel_case(std::u32string_view string, std::u32string& split) {
  split.clear();
  Kind previous = Kind::kSeparator;  // never a mark
  for (size_t at = 0; at < string.size(); ++at) {
    const Kind kind = kind_of(string[at]);
    if (kind == Kind::kUpperCase &&
        (previous == Kind::kLowerCase || previous == Kind::kDigit ||
         (previous == Kind::kUpperCase && starts_in_lower_case_past_marks(string.substr(at + 1))))) {
      split += U' ';
    }
    split += string[at];
    previous = kind == Kind::kMark ? previous : kind;
  }
}

// utf8proc does not know scripts, so this goes by Unicode's blocks.
bool is_latin_greek_or_cyrillic_letter(char32_t c) {
  static constexpr std::pair<char32_t, char32_t> kBlocks[] = {
      {0x0000, 0x02AF},  // Basic Latin to IPA Extensions
      {0x0370, 0x03E1},  // Greek, up to its Coptic letters
      {0x03F0, 0x052F},  // the rest of Greek, Cyrillic and its supplement
      {0x1C80, 0x1C8F},  // Cyrillic Extended-C
      {0x1D00, 0x1FFF},  // Phonetic Extensions to Greek Extended
      {0x2126, 0x212B},  // the ohm, kelvin and angstrom signs
      {0x2C60, 0x2C7F},  // Latin Extended-C
      {0xA640, 0xA69F},  // Cyrillic Extended-B
      {0xA720, 0xA7FF},  // Latin Extended-D
      {0xAB30, 0xAB6F},  // Latin Extended-E
      {0xFB00, 0xFB06},  // Latin ligatures
      {0xFF21, 0xFF5A},  // full-width Latin
  };
  const Kind kind = kind_of(c);
  return (kind == Kind::kUpperCase || kind == Kind::kLowerCase || kind == Kind::kCaselessLetter) &&
         std::ranges::any_of(kBlocks, [c](const auto& block) { return c >= block.first && c <= block.second; });
}

char32_t without_diacritics(char32_t letter) {
  if (letter < kFirstNonAscii) {
    return letter;
  }
  const Decomposition parts(letter, UTF8PROC_DECOMPOSE);
  const char32_t base = parts.size() > 1 ? static_cast<char32_t>(*parts.begin()) : letter;

  // A stroke is a diacritic that Unicode does not decompose. These are the ones in the alphabets of Europe and Vietnam.
  constexpr std::u32string_view kStroked = U"\u00D8\u00F8\u0110\u0111\u0126\u0127\u0141\u0142\u0166\u0167\u01E4\u01E5";
  constexpr std::u32string_view kPlain = U"OoDdHhLlTtGg";
  const size_t stroked = kStroked.find(base);
  return stroked == std::u32string_view::npos ? base : kPlain[stroked];
}

void drop_accents(std::u32string& string) {
  size_t length = 0;
  bool drops_marks = false;          // whether the last code point that is no mark does
  for (const char32_t c : string) {  // writes trail the reads
    if (kind_of(c) != Kind::kMark) {
      drops_marks = is_latin_greek_or_cyrillic_letter(c);
      string[length++] = drops_marks ? without_diacritics(c) : c;
    } else if (!drops_marks) {
      string[length++] = c;
    }
  }
  string.resize(length);
}

// Unicode's Default_Ignorable_Code_Point. utf8proc has that property only for the code points that are assigned.
bool is_ignorable(utf8proc_int32_t c) {
  return utf8proc_get_property(c)->ignorable != 0 || c == 0x2065 || (c >= 0xFFF0 && c <= 0xFFF8) ||
         (c >= 0xE0000 && c <= 0xE0FFF);
}

// Puts each run of marks into canonical order. utf8proc's own sort would take quadratic time over a long one.
void order_marks(std::vector<utf8proc_int32_t>& string) {
  const auto class_of = [](utf8proc_int32_t c) { return utf8proc_get_property(c)->combining_class; };
  for (auto run = string.begin(); run != string.end();) {
    const auto end = std::ranges::find(run, string.end(), 0, class_of);
    if (end - run > 1) {
      std::stable_sort(run, end, [&](utf8proc_int32_t a, utf8proc_int32_t b) { return class_of(a) < class_of(b); });
    }
    run = end == string.end() ? end : end + 1;
  }
}

// Whether canonically equivalent strings could fold differently: U+0345 is the one mark that folds to a letter, so its
// place among the marks matters. Only Greek Extended has letters that contain it.
bool may_have_iota_subscript(std::u32string_view string) {
  return std::ranges::any_of(string, [](char32_t c) { return c == 0x0345 || (c >= 0x1F80 && c <= 0x1FFF); });
}

// toNFKC_Casefold(NFD(string)): the Unicode Standard, section 3.13, D147.
void fold(std::u32string& string, std::vector<utf8proc_int32_t>& parts) {
  const auto decompose = [&](utf8proc_option_t options) {
    parts.clear();
    for (const char32_t c : string) {
      std::ranges::copy(Decomposition(c, options), std::back_inserter(parts));
    }
  };
  if (may_have_iota_subscript(string)) {
    decompose(UTF8PROC_DECOMPOSE);
    order_marks(parts);
    string.assign(parts.begin(), parts.end());
  }
  constexpr auto kOptions =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  decompose(kOptions);
  std::erase_if(parts, is_ignorable);
  order_marks(parts);
  string.resize(static_cast<size_t>(utf8proc_normalize_utf32(parts.data(), std::ssize(parts), kOptions)));
  std::copy_n(parts.begin(), string.size(), string.begin());
}

// Keeps the runs of code points that `spell` does not turn into a space, joined by one. Words end too irregularly for a
// branch to be predicted, so every code point is written, and a space that is not wanted is overwritten.
template <class Spelling>
void keep_words(std::u32string& string, const Spelling& spell) {
  size_t length = 0;
  bool in_word = false;
  for (const char32_t c : string) {  // writes trail the reads
    const char32_t spelt = spell(c);
    const bool was_in_word = std::exchange(in_word, spelt != U' ');
    string[length] = spelt;
    length += static_cast<size_t>(in_word || was_in_word);
  }
  string.resize(in_word || length == 0 ? length : length - 1);
}

// All that folding does to ASCII is to lower its case, so one lookup both folds a code point and classifies it.
constexpr auto kAsciiSpellings = [] {
  std::array<char32_t, kFirstNonAscii> spellings{};
  for (char32_t c = 0; c < kFirstNonAscii; ++c) {
    const char32_t folded = kAsciiKinds[c] == Kind::kUpperCase ? c - U'A' + U'a' : c;
    spellings[c] = kAsciiKinds[c] == Kind::kSeparator ? U' ' : folded;
  }
  return spellings;
}();

// Up to the scripts of India, no letter composes with the one before it. So where each code point is a letter or the
// like that folds to one, a string folds a code point at a time.
class SimpleSpellings {
 public:
  SimpleSpellings() {
    std::vector<utf8proc_int32_t> scratch;
    for (char32_t c = 0; c < spellings_.size(); ++c) {
      std::u32string folded(1, c);
      fold(folded, scratch);
      if (folded.size() == 1 && kind_of(c) != Kind::kMark && kind_of(folded.front()) != Kind::kMark) {
        spellings_.at(c) = kind_of(folded.front()) == Kind::kSeparator ? U' ' : folded.front();
      }
    }
  }

  // 0 for a code point that is not so simple.
  char32_t operator()(char32_t c) const { return c < spellings_.size() ? spellings_[c] : 0; }

 private:
  std::array<char32_t, 0x900> spellings_{};
};

void normalize_words(std::u32string& string, std::vector<utf8proc_int32_t>& scratch) {
  if (is_ascii(string)) {
    keep_words(string, [](char32_t c) { return kAsciiSpellings[c]; });
    return;
  }
  static const SimpleSpellings kSimple;
  if (std::ranges::all_of(string, std::cref(kSimple))) {
    keep_words(string, kSimple);
  } else {
    fold(string, scratch);
    keep_words(string, [](char32_t c) { return kind_of(c) == Kind::kSeparator ? U' ' : c; });
  }
}

void sort_tokens(std::u32string_view string, std::vector<std::u32string_view>& tokens, std::u32string& sorted) {
  tokens.clear();
  for_each_token(string, [&](std::u32string_view token) { tokens.push_back(token); });
  std::ranges::sort(tokens);
  sorted.clear();
  for (const std::u32string_view token : tokens) {
    sorted.append(sorted.empty() ? 0 : 1, U' ').append(token);
  }
}

}  // namespace

Normalizer::Normalizer(belay_normalization normalization) : normalization_(normalization) {
  if ((normalization & ~kAllFlags) != 0) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a normalisation", normalization);
  }
}

void Normalizer::normalize(std::u32string& string) {
  if ((normalization_ & BELAY_NORMALIZE_SPLIT_CAMEL_CASE) != 0) {
    split_camel_case(string, scratch_);
    string.swap(scratch_);
  }
  if ((normalization_ & BELAY_NORMALIZE_DROP_ACCENTS) != 0 && !is_ascii(string)) {
    drop_accents(string);
  }
  if ((normalization_ & BELAY_NORMALIZE_WORDS) != 0) {
    normalize_words(string, decomposed_);
  }
  if ((normalization_ & BELAY_NORMALIZE_SORT_TOKENS) != 0) {
    sort_tokens(string, tokens_, scratch_);
    string.swap(scratch_);
  }
}

}  // namespace belay::similarity
