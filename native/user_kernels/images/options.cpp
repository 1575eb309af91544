#include "user_kernels/images/options.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <sstream>

#include "base/error.h"
#include "user_kernels/images/target.h"

namespace belay::images {
namespace {

enum class Use {
  kRefuse,
  kArchitecture,
  kStandard,
  kDefine,
  kFolder,
  kFirstInclude,
  kRegisters,
  kAssembler,
  kLineInfo
};

struct KnownOption {
  std::string_view long_name;
  std::string_view short_name;
  Use use;
  std::string_view reason = {};
};

constexpr std::string_view kWholeProgram = "a module is one whole program";
constexpr std::string_view kNeedsPtx = "kernels are inspected and checked through their PTX";
constexpr std::string_view kWritesFiles = "compilations are cached, so they cannot read or write files of their own";

constexpr std::array<KnownOption, 23> kKnown{{
    {"--gpu-architecture", "-arch", Use::kArchitecture},
    {"--std", "-std", Use::kStandard},
    {"--define-macro", "-D", Use::kDefine},
    {"--include-path", "-I", Use::kFolder},
    {"--pre-include", "-include", Use::kFirstInclude},
    {"--maxrregcount", "-maxrregcount", Use::kRegisters},
    {"--ptxas-options", "-Xptxas", Use::kAssembler},
    {"--generate-line-info", "-lineinfo", Use::kLineInfo},
    {"--device-c", "-dc", Use::kRefuse, kWholeProgram},
    {"--relocatable-device-code", "-rdc", Use::kRefuse, kWholeProgram},
    {"--extensible-whole-program", "-ewp", Use::kRefuse, kWholeProgram},
    {"--dlink-time-opt", "-dlto", Use::kRefuse, kNeedsPtx},
    {"--gen-opt-lto", "-gen-opt-lto", Use::kRefuse, kNeedsPtx},
    {"--optix-ir", "-optix-ir", Use::kRefuse, kNeedsPtx},
    {"--fdevice-syntax-only", "-fdevice-syntax-only", Use::kRefuse, kNeedsPtx},
    {"--pch", "-pch", Use::kRefuse, kWritesFiles},
    {"--create-pch", "-create-pch", Use::kRefuse, kWritesFiles},
    {"--use-pch", "-use-pch", Use::kRefuse, kWritesFiles},
    {"--pch-dir", "-pch-dir", Use::kRefuse, kWritesFiles},
    {"--time", "-time", Use::kRefuse, kWritesFiles},
    {"--fdevice-time-trace", "-fdevice-time-trace", Use::kRefuse, kWritesFiles},
    {"--modify-stack-limit", "-modify-stack-limit", Use::kRefuse, "it affects the whole process"},
    {"--no-source-include", "-no-source-include", Use::kRefuse, "the toolkit's headers include their neighbours"},
}};

// The options of ptxas that only tune the code. The others could make checked and unchecked code differ, or end the
// process.
constexpr std::array<std::string_view, 22> kAssemblerOptions{"-O0",
                                                             "-O1",
                                                             "-O2",
                                                             "-O3",
                                                             "-v",
                                                             "--verbose",
                                                             "-w",
                                                             "--disable-warnings",
                                                             "-Werror",
                                                             "--warning-as-error",
                                                             "-warn-spills",
                                                             "--warn-on-spills",
                                                             "-warn-lmem-usage",
                                                             "--warn-on-local-memory-usage",
                                                             "-dlcm=ca",
                                                             "-dlcm=cg",
                                                             "-dlcm=cs",
                                                             "-dlcm=cv",
                                                             "-dscm=wb",
                                                             "-dscm=cg",
                                                             "-dscm=cs",
                                                             "-dscm=wt"};

[[noreturn]] void refuse(std::string_view option, std::string_view reason) {
  fail(BELAY_ERROR_ARGUMENT, "the option {} cannot be used: {}", option, reason);
}

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.size(), text.find_first_not_of(characters)));
}

// What follows the option's name, if it is this option. NVRTC takes "-I=x", "-I x" and, after one letter, "-Ix".
std::optional<std::string_view> value_in(std::string_view option, const KnownOption& known) {
  for (const std::string_view name : {known.long_name, known.short_name}) {
    const std::string_view rest = option.substr(std::min(option.size(), name.size()));
    if (option.starts_with(name) && (rest.empty() || rest.front() == '=' || rest.front() == ' ' || name.size() == 2)) {
      return without_leading(rest, "= ");
    }
  }
  return std::nullopt;
}

class OptionParser {
 public:
  explicit OptionParser(int architecture) { settings_.architecture = architecture; }

  void add_folder(const std::filesystem::path& folder) {
    std::error_code unreadable;
    settings_.include_folders.push_back(std::filesystem::absolute(folder.empty() ? "." : folder, unreadable));
  }

  void add_define(std::string_view define) {
    settings_.defines.emplace_back(define);
    settings_.compiler.push_back(format_text("--define-macro={}", define));
  }

  // Gives how many of the options it took: a value may be the next one.
  size_t add(std::span<const std::string> options) {
    const std::string_view option = without_leading(options.front(), " \t");
    for (const KnownOption& known : kKnown) {
      const auto value = value_in(option, known);
      if (!value) {
        continue;
      }
      if (!value->empty() || known.use == Use::kRefuse || known.use == Use::kLineInfo) {
        apply(known, option, *value);
        return 1;
      }
      if (options.size() < 2) {
        refuse(option, "it needs a value");
      }
      apply(known, format_text("{} {}", option, options[1]), options[1]);
      return 2;
    }
    settings_.compiler.emplace_back(option);
    return 1;
  }

  // Line information does not change the code, and fault reports need it.
  Settings finish() {
    if (settings_.architecture == 0) {
      settings_.architecture = kDefaultArchitecture;
    }
    settings_.compiler.insert(settings_.compiler.begin(),
                              {format_text("--gpu-architecture=compute_{}{}", settings_.architecture, suffix_),
                               "--std=" + standard_, "--generate-line-info"});
    return std::move(settings_);
  }

 private:
  void apply(const KnownOption& known, std::string_view option, std::string_view value) {
    switch (known.use) {
      case Use::kRefuse:
        if (value != "false") {
          refuse(option, known.reason);
        }
        break;
      case Use::kArchitecture:
        set_architecture(option, value);
        break;
      case Use::kStandard:
        if (value == "c++03") {
          refuse(option, "Belay needs C++11 or later to find the kernels' signatures");
        }
        standard_ = value;
        break;
      case Use::kDefine:
        add_define(value);
        break;
      case Use::kFolder:
        add_folder(value);
        break;
      case Use::kFirstInclude:
        settings_.first_includes.emplace_back(value);
        settings_.compiler.push_back(format_text("--pre-include={}", value));
        break;
      case Use::kRegisters:
        set_registers(option, value);
        break;
      case Use::kAssembler:
        add_assembler_options(option, value);
        break;
      case Use::kLineInfo:
        settings_.assembler.emplace_back("-lineinfo");
        break;
    }
  }

  // The option may name only the target's architecture, which lets it ask for a variant such as sm_90a.
  void set_architecture(std::string_view option, std::string_view value) {
    const std::string_view name = value.substr(value.find('_') + 1);
    int number = 0;
    const char* end = std::from_chars(name.data(), name.data() + name.size(), number).ptr;
    if (number <= 0 || !(value.starts_with("sm_") || value.starts_with("compute_"))) {
      refuse(option, "it needs an architecture such as sm_90");
    }
    if (settings_.architecture != 0 && number != settings_.architecture) {
      refuse(option, format_text("the module is compiled for sm_{}", settings_.architecture));
    }
    settings_.architecture = number;
    suffix_ = name.substr(static_cast<size_t>(end - name.data()));
  }

  void set_registers(std::string_view option, std::string_view value) {
    if (value.empty() || value.size() > 3 || value.find_first_not_of("0123456789") != std::string_view::npos) {
      refuse(option, "it needs a number of registers");
    }
    settings_.assembler.push_back(format_text("-maxrregcount={}", value));
  }

  void add_assembler_options(std::string_view option, std::string_view value) {
    std::string list(value);
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(list);
    for (std::string word; words >> word;) {
      if (std::ranges::count(kAssemblerOptions, word) == 0) {
        refuse(option,
               format_text(
                   "of the assembler's options only -O, -v, -dlcm, -dscm and those for warnings are passed on, not {}",
                   word));
      }
      settings_.assembler.push_back("-Xptxas=" + word);
    }
  }

  std::string suffix_;
  std::string standard_ = "c++20";
  Settings settings_;
};

}  // namespace

Settings settings_for(const Source& source, int architecture) {
  OptionParser parser(architecture);
  for (const std::filesystem::path& folder : source.include_folders) {
    parser.add_folder(folder);
  }
  for (const std::string& define : source.defines) {
    parser.add_define(define);
  }
  for (std::span options(source.options); !options.empty();) {
    options = options.subspan(parser.add(options));
  }
  return parser.finish();
}

}  // namespace belay::images
