// Images of CUDA source. One compilation gives the PTX, and with it the kernels and variables that exist; a second,
// which makes no code, gives their types.
#include <algorithm>
#include <set>
#include <sstream>

#include "compiler/compile_error.h"
#include "compiler/nvrtc.h"
#include "system/host.h"
#include "user_kernels/images/advice.h"
#include "user_kernels/images/contents.h"
#include "user_kernels/images/declarations.h"
#include "user_kernels/images/includes.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/nesting.h"
#include "user_kernels/images/options.h"
#include "user_kernels/images/probe.h"
#include "user_kernels/images/standard_headers.h"
#include "user_kernels/images/toolkit.h"
#include "user_kernels/images/types.h"

namespace belay::images {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// NVRTC takes C strings, and would silently drop whatever follows a NUL.
void require_text(std::string_view what, std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail(BELAY_ERROR_ARGUMENT, "{} is saved as UTF-16; save it as UTF-8", what);
  }
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not text: byte {} is NUL", what, nul);
  }
}

void require_line(std::string_view what, std::string_view text) {
  require_text(what, text);
  if (text.empty() || text.find_first_of("\r\n") != std::string_view::npos) {
    fail(BELAY_ERROR_ARGUMENT, "{} must be one line and not empty, but is \"{}\"", what, text);
  }
}

void validate(const Source& source) {
  require_line("the source's name", source.name);
  require_text(source.name, source.text);
  uint64_t bytes = source.text.size();
  std::set<std::string_view> names{source.name};
  for (const compiler::Header& header : source.headers) {
    require_line("a header's name", header.name);
    require_text(header.name, header.text);
    if (!names.insert(header.name).second) {
      fail(BELAY_ERROR_ARGUMENT, "the name {} is used twice among the source and its headers", header.name);
    }
    bytes += header.text.size();
  }
  if (bytes > limits::kSourceBytes) {
    fail(BELAY_ERROR_LIMIT, "{} and its headers have {} bytes, but the limit is {}", source.name, bytes,
         limits::kSourceBytes);
  }
  std::ranges::for_each(source.options, [](const std::string& option) { require_line("an option", option); });
  std::ranges::for_each(source.defines, [](const std::string& define) { require_line("a define", define); });
  std::ranges::for_each(source.instances, [](const std::string& name) { require_line("an instance's name", name); });
  for (const fs::path& folder : source.include_folders) {
    require_text("an include folder", folder.string());
  }
}

std::string without_byte_order_mark(const std::string& text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

// NVRTC looks in memory first, so a stand-in is left out if the caller has a header of that name.
bool is_supplied(const std::string& name, const Source& source, const SearchPath& path) {
  std::error_code unreadable;
  return std::ranges::count(source.headers, name, &compiler::Header::name) > 0 ||
         std::ranges::any_of(path.own,
                             [&](const fs::path& folder) { return fs::is_regular_file(folder / name, unreadable); });
}

compiler::Unit unit_for(const Source& source, const Settings& settings, const SearchPath& path) {
  compiler::Unit unit{source.name, without_byte_order_mark(source.text), {}, settings.compiler, source.instances, {},
                      {}};
  for (const compiler::Header& header : source.headers) {
    unit.headers.push_back({header.name, without_byte_order_mark(header.text)});
  }
  for (const compiler::Header& header : standard_headers()) {
    if (!is_supplied(header.name, source, path)) {
      unit.headers.push_back(header);
    }
  }
  for (const auto* folders : {&path.own, &path.toolkit}) {
    for (const fs::path& folder : *folders) {
      unit.options.push_back("--include-path=" + folder.string());
    }
  }
  return unit;
}

// NVRTC refuses a file that starts with a byte order mark, so it gets such a header from memory. The header keeps its
// path as its name, for its own includes to start from.
void add_marked_headers(const IncludedFiles& files, compiler::Unit& unit) {
  std::set<std::string> added;
  for (const auto& [name, key] : files.own_names) {
    const std::string& text = files.own_texts.at(key);
    if (text.starts_with(kByteOrderMark) && std::ranges::count(unit.headers, name, &compiler::Header::name) == 0) {
      const std::string path = system::narrow_path(key);
      if (added.insert(key).second) {
        unit.headers.push_back({path, without_byte_order_mark(text)});
      }
      if (name != path) {
        unit.headers.push_back({name, format_text("#include \"{}\"\n", path)});
      }
    }
  }
}

compiler::Translation translate_with_advice(const compiler::Nvrtc& nvrtc, const compiler::Unit& unit,
                                            const SearchPath& path, const std::map<std::string, std::string>& texts) {
  try {
    return compiler::translate(nvrtc, unit);
  } catch (const compiler::CompileError& error) {
    if (const auto text = texts.find(file_key(error.diagnostic().file)); text != texts.end()) {
      require_text(text->first, text->second);
    }
    throw with_advice(error, nvrtc, unit, path);
  }
}

// The tokens of the caller's own texts, which must outlive it.
class SourceIndex {
 public:
  SourceIndex(const std::map<std::string, std::string>& texts, const std::vector<std::string>& defines) {
    for (const std::string& define : defines) {
      macros_.insert(define.substr(0, define.find_first_of("=(")));
      require_bounded_nesting("a define", tokenize(define));
    }
    for (const auto& [file, text] : texts) {
      const std::vector<Token>& tokens = tokens_[file] = tokenize(text);
      require_bounded_nesting(file, tokens);
      add_macro_names(tokens, macros_);
    }
  }

  // A function's first .loc is the line of its name.
  [[nodiscard]] std::optional<Declaration> declaration_of(const ptx::Module& module, const ptx::Function& function,
                                                          std::string_view name) const {
    constexpr std::string_view kDirective = "\t.loc\t";
    const size_t directive = function.body.find(kDirective);
    if (directive == std::string_view::npos) {
      return std::nullopt;
    }
    uint32_t number = 0;
    uint32_t line = 0;
    std::istringstream(std::string(compiler::line_of(function.body.substr(directive + kDirective.size()), 1))) >>
        number >> line;
    const auto file = module.files.find(number);
    if (file == module.files.end()) {
      return std::nullopt;
    }
    const auto tokens = tokens_.find(tokens_.contains(file->second) ? file->second : file_key(file->second));
    name = name.substr(0, name.find('<'));
    return tokens == tokens_.end() ? std::nullopt
                                   : find_declaration(tokens->second, line, name.substr(name.rfind(':') + 1), macros_);
  }

 private:
  std::map<std::string, std::vector<Token>> tokens_;
  MacroNames macros_;
};

void name_parameters(KernelInfo& kernel, const Declaration& declaration) {
  if (declaration.parameters.size() == kernel.parameters.size()) {
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
      kernel.parameters[i].name = declaration.parameters[i];
    }
  }
}

// A name does not identify one of several overloads, so a null pointer of the kernel's type is also tried. Its
// parameter types come from the symbol, or else from the source, if they mean the same at global scope.
Question question_about(const KernelInfo& kernel, const Declaration& declaration, bool is_overloaded) {
  Question question{Question::About::kKernel, kernel.requested_as};
  if (kernel.name == kernel.symbol && !declaration.scope.empty()) {
    question.spellings.push_back(declaration.scope + kernel.name);
  }
  question.spellings.push_back(kernel.name);

  std::optional<std::string> types;
  if (kernel.origin == SignatureOrigin::kMangledName) {
    types = parameter_types(kernel);
  } else if (kernel.name == kernel.symbol && declaration.scope.empty() && !declaration.parameters.empty()) {
    types = declaration.parameter_list;
  }
  if (types) {
    question.spellings.insert(is_overloaded ? question.spellings.begin() : question.spellings.end(),
                              format_text("(void (*)({}))0", *types));
  }
  return question;
}

// Ignores an answer whose sizes do not match: a macro, or the same name in another namespace, may have made the
// compiler answer for a different function.
void accept_answer(KernelInfo& kernel, Answer answer) {
  const auto fits = [](const Type& type, const Parameter& parameter) { return can_have_size(type, parameter.bytes); };
  if (!std::ranges::equal(answer.types, kernel.parameters, fits)) {
    return;
  }
  for (size_t i = 0; i < answer.types.size(); ++i) {
    kernel.parameters[i].type = std::move(answer.types[i]);
  }
  kernel.origin = SignatureOrigin::kCompiler;
  if (kernel.name == kernel.symbol && answer.spelling.ends_with("::" + kernel.name)) {
    kernel.name = std::move(answer.spelling);
  }
}

std::vector<Question> name_kernels(Inventory& inventory, const ptx::Module& module, const SourceIndex& index) {
  std::multiset<std::string> names;
  for (const KernelInfo& kernel : inventory.kernels) {
    names.insert(kernel.name);
  }
  std::vector<Question> questions;
  for (const ptx::Function& function : module.functions) {
    if (function.is_kernel && function.is_defined()) {
      KernelInfo& kernel = inventory.kernels[questions.size()];
      const Declaration declaration = index.declaration_of(module, function, kernel.name).value_or(Declaration{});
      name_parameters(kernel, declaration);
      questions.push_back(question_about(kernel, declaration, names.count(kernel.name) > 1));
    }
  }
  return questions;
}

// `questions` are about the kernels so far.
void find_types(const compiler::Nvrtc& nvrtc, const compiler::Unit& unit, std::vector<Question> questions,
                Inventory& inventory) {
  std::vector<VariableInfo*> variables;
  for (VariableInfo& variable : inventory.variables) {
    if (!variable.symbol.starts_with("_ZZ")) {  // else it is local to a function, and has no name outside
      variables.push_back(&variable);
      questions.push_back({Question::About::kVariable, {variable.name}});
    }
  }
  std::vector<std::optional<Answer>> answers = probe(nvrtc, unit, questions);
  for (size_t i = 0; i < answers.size(); ++i) {
    std::optional<Answer>& answer = answers[i];
    if (answer && i < inventory.kernels.size()) {
      accept_answer(inventory.kernels[i], std::move(*answer));
    } else if (answer) {
      variables[i - inventory.kernels.size()]->type = std::move(answer->types.front());
    }
  }
}

}  // namespace

Contents contents_of_source(const Source& source, const Target& target) {
  validate(source);
  const Settings settings = settings_for(source, target.architecture);
  const auto& nvrtc = tool_of<compiler::Nvrtc>(target.toolkit);
  const SearchPath path{settings.include_folders, compiler::find_header_folders(nvrtc.folder), settings.first_includes};

  compiler::Unit unit = unit_for(source, settings, path);
  IncludedFiles files = find_included_files(unit, path);
  unit.digest_of_files = files.digest;
  unit.files_are_unchanged = [&, given = unit] { return find_included_files(given, path).digest == files.digest; };
  add_marked_headers(files, unit);

  std::map<std::string, std::string> texts = std::move(files.own_texts);
  texts[unit.name] = unit.text;
  for (const compiler::Header& header : std::span(unit.headers).first(source.headers.size())) {
    texts[header.name] = header.text;
  }
  const SourceIndex index(texts, settings.defines);
  for (const std::string& instance : source.instances) {
    require_bounded_nesting("an instance's name", tokenize(instance));
  }

  const compiler::Translation translation = translate_with_advice(nvrtc, unit, path, texts);
  const ptx::Module module = ptx::parse(translation.ptx);
  Contents contents = contents_of_ptx(source.name, translation.ptx, module, {settings.architecture, nvrtc.major});
  for (KernelInfo& kernel : contents.inventory.kernels) {
    for (size_t i = 0; i < source.instances.size(); ++i) {
      if (translation.symbols[i] == kernel.symbol) {
        kernel.requested_as.push_back(source.instances[i]);
      }
    }
  }
  find_types(nvrtc, unit, name_kernels(contents.inventory, module, index), contents.inventory);

  contents.assembler_options.insert(contents.assembler_options.end(), settings.assembler.begin(),
                                    settings.assembler.end());
  contents.log = translation.log;
  contents.texts = std::move(texts);
  return contents;
}

}  // namespace belay::images
