// The natives for string sets, their scores, and matching.
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "belay.h"
#include "binding.h"
#include "natives.h"

namespace belay::jni {
namespace {

// A dev.belay.PackedStrings as the C API takes it.
struct Strings {
  std::span<const belay_string> each;
  const uint64_t* groups;
};

// A match list that is destroyed once Java has its copy.
struct TemporaryMatches : belay_match_list {
  TemporaryMatches() : belay_match_list{} {}
  TemporaryMatches(const TemporaryMatches&) = delete;
  TemporaryMatches(TemporaryMatches&&) = delete;
  TemporaryMatches& operator=(const TemporaryMatches&) = delete;
  TemporaryMatches& operator=(TemporaryMatches&&) = delete;
  ~TemporaryMatches() { destroy<belay_match_list_destroy>(id); }
};

}  // namespace

// MatchList holds matches in an int[], laid out as C has them.
struct MatchesResult {
  using Java = jintArray;
  static std::string descriptor() { return "[I"; }

  static constexpr size_t kIntsPerMatch = sizeof(belay_match) / sizeof(jint);

  static jintArray allocate(JNIEnv* env, uint64_t count) {
    constexpr size_t kMaxMatches = (INT32_MAX - 8) / kIntsPerMatch;
    if (count > kMaxMatches) {
      throw Refusal{BELAY_ERROR_LIMIT, std::to_string(count) + " matches are more than the " +
                                           std::to_string(kMaxMatches) + " that one Java list holds"};
    }
    return checked(env, env->NewIntArray(static_cast<jsize>(count * kIntsPerMatch)));
  }

  static void store(JNIEnv* env, jintArray array, uint64_t first, std::span<const belay_match> matches) {
    env->SetIntArrayRegion(array, static_cast<jsize>(first * kIntsPerMatch),
                           static_cast<jsize>(matches.size() * kIntsPerMatch),
                           reinterpret_cast<const jint*>(matches.data()));
    throw_if_pending(env);
  }
};

template <>
class Parameter<Strings> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject packed) {
    static auto* const text_field = find_field(env, kClass, "text", "[C");
    static auto* const lengths_field = find_field(env, kClass, "lengths", "[I");
    static auto* const groups_field = find_field(env, kClass, "groups", "[J");
    const std::span text = text_.emplace(env, static_cast<jcharArray>(env->GetObjectField(packed, text_field))).get();
    const Parameter<std::span<const jint>> lengths(env,
                                                   static_cast<jintArray>(env->GetObjectField(packed, lengths_field)));
    const jchar* next = data_of(text);
    strings_.reserve(lengths.get().size());
    for (const jint length : lengths.get()) {
      strings_.push_back({next, static_cast<uint64_t>(length)});
      next += length;
    }
    if (jobject groups = env->GetObjectField(packed, groups_field); groups != nullptr) {
      groups_.emplace(env, static_cast<jlongArray>(groups));
    }
  }

  [[nodiscard]] Strings get() const {
    return {strings_, groups_ ? reinterpret_cast<const uint64_t*>(data_of(groups_->get())) : nullptr};
  }

 private:
  static constexpr const char* kClass = "PackedStrings";

  // Never null: that is refused for an empty string, and would turn an empty grouped set into an ungrouped one.
  template <class Element>
  static const Element* data_of(std::span<const Element> elements) {
    static constexpr Element kNothing = 0;
    return elements.empty() ? &kNothing : elements.data();
  }

  std::optional<Parameter<std::span<const jchar>>> text_;
  std::optional<Parameter<std::span<const jlong>>> groups_;
  std::vector<belay_string> strings_;
};

template <>
class Parameter<const belay_match_query*> {
 public:
  using Java = jobject;
  static std::string descriptor() { return descriptor_of(kClass); }

  Parameter(JNIEnv* env, jobject query) {
    static auto* const metric = find_field(env, kClass, "metric", "I");
    static auto* const threshold = find_field(env, kClass, "threshold", "D");
    static auto* const best = find_field(env, kClass, "best", "J");
    static auto* const max_matches = find_field(env, kClass, "maxMatches", "J");
    query_.metric = env->GetIntField(query, metric);
    query_.threshold = env->GetDoubleField(query, threshold);
    query_.best = read_size(env, query, best);
    query_.max_matches = read_size(env, query, max_matches);
  }
  [[nodiscard]] const belay_match_query* get() const { return &query_; }

 private:
  static constexpr const char* kClass = "MatchQuery";
  belay_match_query query_ = BELAY_MATCH_QUERY_INIT;
};

template <>
struct Result<std::vector<belay_match>> : MatchesResult {
  static std::vector<belay_match> initial() { return {}; }
  static Java convert(JNIEnv* env, const std::vector<belay_match>& matches) {
    jintArray array = allocate(env, matches.size());
    store(env, array, 0, matches);
    return array;
  }
};

// A piece at a time, so that a long list is never held a third time.
template <>
struct Result<belay_match_list> : MatchesResult {
  static belay_match_list initial() { return {}; }
  static Java convert(JNIEnv* env, belay_match_list list) {
    uint64_t count = 0;
    throw_if_failed(belay_match_list_get_count(list, &count));
    jintArray array = allocate(env, count);
    std::array<belay_match, 1024> piece;
    for (uint64_t first = 0; first < count; first += piece.size()) {
      const uint64_t length = std::min<uint64_t>(piece.size(), count - first);
      throw_if_failed(belay_match_list_read(list, first, length, piece.data()));
      store(env, array, first, std::span(piece).first(length));
    }
    return array;
  }
};

template <>
struct Result<TemporaryMatches> : Result<belay_match_list> {
  static TemporaryMatches initial() { return {}; }
};

template <>
struct Result<belay_join_progress> : SizesResult {
  static belay_join_progress initial() { return BELAY_JOIN_PROGRESS_INIT; }
  static Java convert(JNIEnv* env, const belay_join_progress& progress) {
    return pack(env, {progress.strings, progress.strings_done, progress.matches});
  }
};

namespace {

belay_error* string_set_create(belay_stream stream, Strings strings, belay_normalization normalization,
                               belay_string_set* set) {
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.groups = strings.groups;
  options.normalization = normalization;
  return belay_string_set_create(stream, BELAY_UTF16, strings.each.data(), strings.each.size(), &options, set);
}

belay_error* string_set_search(belay_string_set set, Strings strings, const belay_match_query* query,
                               TemporaryMatches* matches) {
  return belay_string_set_search(set, BELAY_UTF16, strings.each.data(), strings.each.size(), strings.groups, query,
                                 matches);
}

// Gives the batch's id, not a copy: the join has moved on, so a copy that failed would lose the batch.
belay_error* join_next(belay_join join, uint64_t* id) {
  belay_match_list batch{};
  throw_if_failed(belay_join_next(join, &batch));
  *id = batch.id;
  return nullptr;
}

// The conversion of the result does the reading.
belay_error* match_list_read(uint64_t id, belay_match_list* list) {
  *list = {id};
  return nullptr;
}

belay_error* select_one_to_one(std::span<const jint> packed, std::vector<belay_match>* selected) {
  selected->resize(packed.size() / MatchesResult::kIntsPerMatch);
  std::ranges::copy(std::as_bytes(packed), std::as_writable_bytes(std::span(*selected)).begin());
  uint64_t kept = 0;
  throw_if_failed(belay_select_one_to_one(selected->data(), selected->size(), &kept));
  selected->resize(kept);
  return nullptr;
}

}  // namespace

std::vector<Binding> string_natives() {
  return {
      bind<string_set_create>("stringSetCreate"),
      bind<belay_string_set_share>("stringSetShare"),
      bind<destroy<belay_string_set_destroy>>("stringSetDestroy"),
      bind<belay_string_set_get_length>("stringSetLength"),
      bind<belay_string_set_read>("stringSetRead"),
      bind<string_set_search>("stringSetSearch"),

      bind<belay_distances>("distances"),
      bind<belay_distances_into>("distancesInto"),
      bind<belay_similarities>("similarities"),
      bind<belay_similarities_into>("similaritiesInto"),
      bind<belay_paired_distances>("pairedDistances"),
      bind<belay_paired_similarities>("pairedSimilarities"),

      bind<belay_join_create>("joinCreate"),
      bind<belay_join_create_within>("joinCreateWithin"),
      bind<destroy<belay_join_destroy>>("joinDestroy"),
      bind<join_next>("joinNext"),
      bind<belay_join_get_progress>("joinProgress"),
      bind<match_list_read>("matchListRead"),
      bind<destroy<belay_match_list_destroy>>("matchListDestroy"),
      bind<select_one_to_one>("selectOneToOne"),
  };
}

}  // namespace belay::jni
