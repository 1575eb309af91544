// Belay from C++: an evolutionary optimiser on the host, whose fitness function runs on the device.
//
// The rows are uploaded once. Each generation then sends all its weight vectors, and gets an error back for each.
#include <belay.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "rows.h"

namespace {

constexpr int kExitUsage = 2;
constexpr std::string_view kUsage =
    R"(Usage: belay_cpp_fit [--device DEVICE] [--seed N] [--generations N] [--help] [FILE]
Evolves the weights of a 2-6-12-3 perceptron within [-1, 1]. It has no biases, and every layer applies
2 / (1 + exp(-0.6 x)) - 1. The error is half the sum of squared differences over all rows and outputs.
  FILE             rows of two inputs and three targets, separated by white space; by default, random rows
  --device DEVICE  best (the default), cpu, cuda or cuda:N
  --seed N         the seed of all random choices; by default 1
  --generations N  how many generations to run; by default 500
)";

struct Options {
  std::string device = "best";
  uint64_t seed = 1;
  uint64_t generations = 500;
  std::optional<std::string> file;
  bool help = false;
};

uint64_t parse_count(const std::string& option, const std::string& text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw InputError(option + " needs a whole number from 0 up, not '" + text + "'");
  }
  return value;
}

Options parse_options(const std::vector<std::string>& words) {
  Options options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string name = words[i].substr(0, words[i].find('='));
    const auto value = [&] {
      if (name != words[i]) {
        return words[i].substr(name.size() + 1);
      }
      if (++i == words.size()) {
        throw InputError(name + " needs a value (see --help)");
      }
      return words[i];
    };
    if (name == "--help" || name == "-h") {
      options.help = true;
    } else if (name == "--device") {
      options.device = value();
    } else if (name == "--seed") {
      options.seed = parse_count(name, value());
    } else if (name == "--generations") {
      options.generations = parse_count(name, value());
    } else if (name.starts_with('-') || options.file) {
      throw InputError("unexpected argument '" + words[i] + "' (see --help)");
    } else {
      options.file = words[i];
    }
  }
  return options;
}

// The fitness function: a network's architecture, and the rows that it is scored on.
class Problem {
 public:
  Problem(const belay::Context& context, const Options& options)
      : stream_(context.new_stream()), rows_(options.file ? load(*options.file) : generate(options.seed)) {}

  uint64_t row_count() const { return rows_.rows(); }
  uint64_t weight_count() const { return mlp_.weight_count(); }

  // Takes the weight vectors concatenated. An error of NaN becomes infinity, so that the errors can be sorted.
  std::vector<float> errors(std::span<const float> vectors) const {
    const belay::Matrix weights = belay::matrix(stream_, vectors.size() / weight_count(), weight_count(), vectors);
    const belay::Matrix raw =
        belay::errors(stream_, mlp_, weights, rows_.slice_columns(0, mlp_.inputs()),
                      rows_.slice_columns(mlp_.inputs(), mlp_.outputs()), belay::Loss::kHalfSumOfSquares);
    return belay::evaluate(stream_, belay::fmin(raw, std::numeric_limits<double>::infinity())).to_vector<float>();
  }

 private:
  static belay::Mlp architecture() {
    const auto activation = belay::Activation::bipolar_sigmoid(0.6);
    return belay::Mlp::with_inputs(2).layer(6, activation).layer(12, activation).layer(3, activation);
  }

  belay::Matrix load(const std::string& path) const {
    const std::vector<float> values = read_rows(path, mlp_.inputs(), mlp_.outputs());
    const uint64_t width = mlp_.inputs() + mlp_.outputs();
    return belay::matrix(stream_, values.size() / width, width, values);
  }

  // The targets are what a random network gives, so an error of 0 is possible.
  belay::Matrix generate(uint64_t seed) const {
    constexpr uint64_t kRows = 500;
    const belay::Matrix inputs = belay::uniform(stream_, belay::ElementType::kF32, kRows, mlp_.inputs(), -8, 8, seed);
    const belay::Matrix teacher = belay::uniform(stream_, belay::ElementType::kF32, 1, weight_count(), -1, 1, ~seed);
    return belay::insert_columns(stream_, inputs, mlp_.inputs(), belay::predict(stream_, mlp_, teacher, inputs));
  }

  belay::Stream stream_;
  belay::Mlp mlp_ = architecture();
  belay::Matrix rows_;
};

// Differential evolution, DE/current-to-pbest/1 with binomial crossover.
class Evolution {
 public:
  Evolution(const Problem& problem, uint64_t seed)
      : problem_(problem), random_(seed), width_(problem.weight_count()), vectors_(kSize * width_) {
    std::ranges::generate(vectors_, [this] { return uniform(-1, 1); });
    errors_ = problem_.errors(vectors_);
    rank();
  }

  float best_error() const { return errors_[ranking_.front()]; }
  std::span<const float> best_weights() const { return member(ranking_.front()); }

  void advance() {
    std::vector<float> trials(vectors_.size());
    for (size_t i = 0; i < kSize; ++i) {
      vary(member(i), std::span(trials).subspan(i * width_, width_));
    }
    const std::vector<float> trial_errors = problem_.errors(trials);
    for (size_t i = 0; i < kSize; ++i) {
      if (trial_errors[i] <= errors_[i]) {
        errors_[i] = trial_errors[i];
        std::copy_n(&trials[i * width_], width_, &vectors_[i * width_]);
      }
    }
    rank();
  }

 private:
  static constexpr size_t kSize = 256;
  static constexpr size_t kLeaders = kSize / 10;
  static constexpr float kCrossoverRate = 0.9F;

  void vary(std::span<const float> parent, std::span<float> trial) {
    const std::span<const float> leader = member(ranking_[index_below(kLeaders)]);
    const std::span<const float> first = member(index_below(kSize));
    const std::span<const float> second = member(index_below(kSize));
    const float scale = uniform(0.4F, 0.6F);  // With longer steps few trials survive.
    for (size_t k = 0; k < width_; ++k) {
      const float moved = parent[k] + scale * (leader[k] - parent[k] + first[k] - second[k]);
      trial[k] = uniform(0, 1) < kCrossoverRate ? std::clamp(moved, -1.0F, 1.0F) : parent[k];
    }
  }

  void rank() {
    std::iota(ranking_.begin(), ranking_.end(), 0);
    std::ranges::stable_sort(ranking_, {}, [this](size_t i) { return errors_[i]; });
  }

  std::span<const float> member(size_t index) const { return std::span(vectors_).subspan(index * width_, width_); }
  float uniform(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random_); }
  size_t index_below(size_t bound) { return std::uniform_int_distribution<size_t>(0, bound - 1)(random_); }

  const Problem& problem_;
  std::mt19937_64 random_;
  size_t width_;
  std::vector<float> vectors_;
  std::vector<float> errors_;
  std::vector<size_t> ranking_ = std::vector<size_t>(kSize);  // best first
};

void fit(const Options& options) {
  constexpr uint64_t kReportEvery = 100;
  const belay::Context context = belay::Context::open(belay::Device::of(options.device));
  std::cerr << "device: " << context.device().id() << " (" << context.device().name() << ")\n";

  const Problem problem(context, options);
  Evolution evolution(problem, options.seed);
  const float first_error = evolution.best_error();
  if (!std::isfinite(first_error)) {
    throw InputError("the error overflows a float; scale the rows, so that the targets lie within [-1, 1]");
  }
  for (uint64_t done = 0; done < options.generations;) {
    evolution.advance();
    if (++done % kReportEvery == 0) {
      std::cerr << "generation " << done << ": " << evolution.best_error() << '\n';
    }
  }

  std::cout << "rows: " << problem.row_count() << "\nfirst error: " << first_error
            << "\nbest error: " << evolution.best_error()
            << "\nweights:" << std::setprecision(std::numeric_limits<float>::max_digits10);
  for (const float weight : evolution.best_weights()) {
    std::cout << ' ' << weight;
  }
  if (!(std::cout << '\n' << std::flush)) {
    throw std::runtime_error("cannot write the result");
  }
}

int fail(const std::exception& error, int status) {
  std::cerr << "error: " << error.what() << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Options options = parse_options({argv + 1, argv + argc});
    if (options.help) {
      std::cout << kUsage;
    } else {
      fit(options);
    }
    return EXIT_SUCCESS;
  } catch (const InputError& error) {
    return fail(error, kExitUsage);
  } catch (const belay::Error& error) {
    return fail(error, error.code() == belay::ErrorCode::kArgument ? kExitUsage : EXIT_FAILURE);
  } catch (const std::exception& error) {
    return fail(error, EXIT_FAILURE);
  }
}
