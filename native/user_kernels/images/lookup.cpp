#include "user_kernels/images/lookup.h"

#include <algorithm>

#include "base/error.h"
#include "user_kernels/images/tokens.h"

namespace belay::images {
namespace {

constexpr size_t kMostListed = 40;

// Without the spaces that mean nothing.
std::string normalised(std::string_view name) {
  std::string text;
  for (const Token& token : tokenize(name)) {
    const bool needs_space = !text.empty() && is_word_character(text.back()) && is_word_character(token.text.front());
    text += (needs_space ? " " : "") + std::string(token.text);
  }
  return text;
}

// "a::reduce" for "a::reduce<b::pair<int>, 4>".
std::string_view without_arguments(std::string_view name) {
  int depth = 0;
  for (size_t i = name.size(); name.ends_with('>') && i-- > 0;) {
    depth += static_cast<int>(name[i] == '>') - static_cast<int>(name[i] == '<');
    if (depth == 0) {
      return name.substr(0, i);
    }
  }
  return name;
}

// From the best.
enum class Match { kSymbol, kWhole, kUnqualified, kTemplate, kNone };

Match match_name(std::string_view wanted, std::string_view candidate) {
  const std::string name = normalised(candidate);
  const bool is_rooted = wanted.starts_with("::");
  if (name == wanted.substr(is_rooted ? 2 : 0)) {
    return Match::kWhole;
  }
  const std::string tail = (is_rooted ? "" : "::") + std::string(wanted);
  const auto ends_as_wanted = [&](std::string_view text) {
    const std::string rooted = "::" + std::string(text);
    return is_rooted ? rooted == tail : rooted.ends_with(tail);
  };
  if (ends_as_wanted(name)) {
    return Match::kUnqualified;
  }
  return ends_as_wanted(without_arguments(name)) ? Match::kTemplate : Match::kNone;
}

// An extern "C" kernel's symbol is also a name, which its C++ overloads share.
Match match(std::string_view wanted, const KernelInfo& kernel) {
  if (wanted == kernel.symbol && wanted.starts_with("_Z")) {
    return Match::kSymbol;
  }
  Match best =
      std::min({match_name(wanted, kernel.name), match_name(wanted, kernel.name + "(" + parameter_types(kernel) + ")"),
                match_name(wanted, describe(kernel))});
  for (const std::string& spelling : kernel.requested_as) {
    best = std::min(best, match_name(wanted, spelling));
  }
  return best;
}

Match match(std::string_view wanted, const VariableInfo& variable) {
  return wanted == variable.symbol ? Match::kSymbol : match_name(wanted, variable.name);
}

std::string label(const KernelInfo& kernel) { return describe(kernel); }
std::string label(const VariableInfo& variable) { return variable.name; }

std::string listed(const std::vector<std::string>& labels) {
  std::string text;
  for (size_t i = 0; i < std::min(labels.size(), kMostListed); ++i) {
    text += "\n    " + labels[i];
  }
  return labels.size() > kMostListed ? format_text("{}\n    and {} more", text, labels.size() - kMostListed) : text;
}

// `advice` gives what to add to a miss.
template <class Item, class Advice>
size_t look_up(const std::string& module, std::string_view noun, const std::vector<Item>& items, std::string_view name,
               const Advice& advice) {
  const std::string wanted = normalised(name);
  Match best = Match::kNone;
  std::vector<size_t> found;  // with no match, all of them
  for (size_t i = 0; i < items.size(); ++i) {
    const Match quality = match(wanted, items[i]);
    if (quality < best) {
      best = quality;
      found.clear();
    }
    if (quality == best) {
      found.push_back(i);
    }
  }
  if (best != Match::kNone && found.size() == 1) {
    return found.front();
  }

  std::vector<std::string> labels;
  labels.reserve(found.size());
  for (const size_t index : found) {
    labels.push_back(label(items[index]));
  }
  if (best != Match::kNone) {
    fail(BELAY_ERROR_ARGUMENT, "{} has {} {}s that \"{}\" could mean; name one of them in full:{}", module,
         found.size(), noun, name, listed(labels));
  }
  fail(BELAY_ERROR_ARGUMENT, "{} has no {} \"{}\"{}; it has{}{}", module, noun, name, advice(),
       labels.empty() ? " none" : ":", listed(labels));
}

// Whether "template" starts a declaration of that name.
bool declares_template(std::string_view text, std::string_view name) {
  bool in_template = false;
  for (const Token& token : tokenize(text)) {
    if (in_template && token == name) {
      return true;
    }
    in_template = token == "template" || (in_template && token != "{" && token != ";");
  }
  return false;
}

std::string advice_on_templates(const Contents& contents, std::string_view name) {
  const std::string wanted = normalised(name);
  const bool is_instance = wanted.find('<') != std::string::npos;
  if (contents.texts.empty()) {
    return is_instance ? " (a template has only the instances that it was compiled with)" : "";
  }
  const std::string unqualified = wanted.substr(wanted.rfind(':') + 1);
  const auto declares_it = [&](const auto& file) { return declares_template(file.second, unqualified); };
  if (!is_instance && std::ranges::none_of(contents.texts, declares_it)) {
    return {};
  }
  return format_text(" (a template has no code until it is asked for: add \"{}{}\" to the instances when compiling)",
                     name, is_instance ? "" : "<...>");
}

}  // namespace

size_t look_up_kernel(const Contents& contents, std::string_view name) {
  return look_up(contents.name, "kernel", contents.inventory.kernels, name,
                 [&] { return advice_on_templates(contents, name); });
}

size_t look_up_variable(const Contents& contents, std::string_view name) {
  return look_up(contents.name, "__device__ or __constant__ variable", contents.inventory.variables, name,
                 [] { return ""; });
}

}  // namespace belay::images
