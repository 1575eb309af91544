// NVRTC gives the mangled name of any template instance. So the source is compiled again with some templates appended.
// Each question becomes an instance whose template arguments are the wanted types, which are then read from its mangled
// name.
#include "user_kernels/images/probe.h"

#include <span>

#include "compiler/compile_error.h"
#include "compiler/nvrtc.h"
#include "user_kernels/images/types.h"

namespace belay::images {
namespace {

// Every name is a reserved one, since the source's macros still apply. A __b_fact lists a type and two things about its
// innermost type: the underlying type if it is an enum, and the size if it is complete.
constexpr std::string_view kTemplates = R"(

namespace __belay {
template <class _T> struct __b_is { typedef _T __b_type; };

template <class _T> struct __b_plain : __b_is<_T> {};
template <class _T> struct __b_plain<const _T> : __b_is<_T> {};
template <class _T> struct __b_plain<volatile _T> : __b_is<_T> {};
template <class _T> struct __b_plain<const volatile _T> : __b_is<_T> {};

template <class _T> struct __b_peel : __b_is<_T> {};
template <class _T> struct __b_innermost : __b_peel<typename __b_plain<_T>::__b_type> {};
template <class _T> struct __b_peel<_T*> : __b_innermost<_T> {};
template <class _T> struct __b_peel<_T* __restrict__> : __b_innermost<_T> {};
template <class _T> struct __b_peel<_T&> : __b_innermost<_T> {};
template <class _T> struct __b_peel<_T&&> : __b_innermost<_T> {};
template <class _T> struct __b_peel<_T[]> : __b_innermost<_T> {};
template <class _T, size_t _N> struct __b_peel<_T[_N]> : __b_innermost<_T> {};

template <class _T, bool = __is_enum(_T)> struct __b_underlying : __b_is<void> {};
template <class _T> struct __b_underlying<_T, true> : __b_is<__underlying_type(_T)> {};

template <size_t> struct __b_bytes;
template <class _T> __device__ __b_bytes<sizeof(_T)>* __b_size(int);
template <class _T> __device__ __b_bytes<0>* __b_size(...);

template <class...> struct __b_list;
template <class _T, class _I = typename __b_innermost<_T>::__b_type>
using __b_fact = __b_list<_T, typename __b_underlying<_I>::__b_type, decltype(__b_size<_I>(0))>;

template <class... _T> __device__ __b_list<__b_fact<_T>...>* __b_kernel(void (*)(_T...));
template <class _T> __device__ __b_list<__b_fact<_T>>* __b_variable(_T*);
template <class> __global__ void __b_answer() {}
}
)";

// A question that does not compile is found by bisection, and each try costs a parse of the whole source.
constexpr int kMostTries = 64;

std::string expression_for(Question::About about, const std::string& spelling) {
  return about == Question::About::kKernel
             ? format_text("__belay::__b_answer<decltype(__belay::__b_kernel({}))>", spelling)
             : format_text("__belay::__b_answer<decltype(__belay::__b_variable(&{}))>", spelling);
}

// The template arguments of what a pointer points at.
const std::vector<const Term*>& arguments_behind(const Term& pointer) {
  const std::vector<const Term*>& arguments = pointer.inner->arguments;
  return arguments.front()->form == Term::Form::kPack ? arguments.front()->arguments : arguments;
}

Type type_from_fact(const Term& fact) {
  const std::vector<const Term*>& parts = fact.arguments.front()->arguments;
  Type type = type_of(*parts[0]);
  if (type.kind == TypeKind::kStruct) {
    type.element = type_of(*parts[1]).element;
    type.kind = type.element ? TypeKind::kEnum : TypeKind::kStruct;
    type.innermost_bytes = std::stoull(arguments_behind(*parts[2]).front()->text());
  }
  return type;
}

std::optional<Answer> read_answer(const std::string& spelling, const std::string& symbol) {
  const Symbol instance(symbol);
  if (instance.template_arguments().empty()) {  // it mentions a type that cannot be read, such as a lambda's
    return std::nullopt;
  }
  Answer answer{spelling, {}};
  for (const Term* fact : arguments_behind(*instance.template_arguments().front())) {
    answer.types.push_back(type_from_fact(*fact));
  }
  return answer;
}

class Prober {
 public:
  Prober(const compiler::Nvrtc& nvrtc, compiler::Unit unit, const std::vector<Question>& questions)
      : nvrtc_(nvrtc), unit_(std::move(unit)), questions_(questions), answers_(questions.size()) {
    unit_.text += kTemplates;
    unit_.options.emplace_back("--disable-warnings");
    if (nvrtc.is_at_least(12, 8)) {
      unit_.options.emplace_back("--fdevice-syntax-only");
    }
  }

  std::vector<std::optional<Answer>> run() {
    ask(0, questions_.size());
    return std::move(answers_);
  }

 private:
  void ask(size_t first, size_t count) {
    if (count == 0 || try_to_ask(first, count, 0)) {
      return;
    }
    if (count > 1) {
      ask(first, count / 2);
      ask(first + (count / 2), count - (count / 2));
      return;
    }
    size_t choice = 1;
    while (choice < questions_[first].spellings.size() && !try_to_ask(first, 1, choice)) {
      ++choice;
    }
  }

  bool try_to_ask(size_t first, size_t count, size_t choice) {
    if (++tries_ > kMostTries) {
      return false;
    }
    unit_.expressions.clear();
    for (const Question& question : std::span(questions_).subspan(first, count)) {
      unit_.expressions.push_back(expression_for(question.about, question.spellings[choice]));
    }
    try {
      const compiler::Translation translation = compiler::translate(nvrtc_, unit_);
      for (size_t i = 0; i < count; ++i) {
        answers_[first + i] = read_answer(questions_[first + i].spellings[choice], translation.symbols[i]);
      }
      return true;
    } catch (const compiler::CompileError&) {
      return false;
    }
  }

  const compiler::Nvrtc& nvrtc_;
  compiler::Unit unit_;
  const std::vector<Question>& questions_;
  std::vector<std::optional<Answer>> answers_;
  int tries_ = 0;
};

}  // namespace

std::vector<std::optional<Answer>> probe(const compiler::Nvrtc& nvrtc, compiler::Unit unit,
                                         const std::vector<Question>& questions) {
  return Prober(nvrtc, std::move(unit), questions).run();
}

}  // namespace belay::images
