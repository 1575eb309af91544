#include "launch_parameters.h"

namespace belay::jni {

Parameter<belay_argument>::Parameter(JNIEnv* env, jobject argument) {
  static auto* const kind = find_field(env, kClass, "kind", "I");
  static auto* const flags = find_field(env, kClass, "flags", "I");
  static auto* const offset = find_field(env, kClass, "offset", "J");
  static auto* const bits = find_field(env, kClass, "bits", "J");
  static auto* const value_field = find_field(env, kClass, "value", "Ljava/lang/Object;");
  argument_.kind = env->GetIntField(argument, kind);
  argument_.flags = static_cast<uint32_t>(env->GetIntField(argument, flags));
  argument_.offset = read_size(env, argument, offset);

  jobject value = env->GetObjectField(argument, value_field);
  switch (argument_.kind) {
    case BELAY_ARGUMENT_SPAN:
      argument_.value.span = Parameter<belay_span>(env, value).get();
      break;
    case BELAY_ARGUMENT_VIEW:
      argument_.value.view = Parameter<belay_view>(env, value).get();
      break;
    case BELAY_ARGUMENT_STRINGS:
      argument_.value.strings = read_handle<belay_string_set>(env, value);
      break;
    case BELAY_ARGUMENT_TABLE:
    case BELAY_ARGUMENT_STRUCT:
      read_compound(env, argument, value);
      break;
    default:
      argument_.value.integer = env->GetLongField(argument, bits);  // every scalar starts at the union's first byte
  }
  env->DeleteLocalRef(value);
}

void Parameter<belay_argument>::read_compound(JNIEnv* env, jobject argument, jobject data) {
  static auto* const members_field = find_field(env, kClass, "members", "[Ldev/belay/Argument;");
  auto* const members = static_cast<jobjectArray>(env->GetObjectField(argument, members_field));
  members_ = std::make_shared<Parameter<const std::vector<belay_argument>&>>(env, members);
  env->DeleteLocalRef(members);
  const std::span bytes =
      data != nullptr ? data_.emplace(env, static_cast<jbyteArray>(data)).get() : std::span<const jbyte>();
  argument_.value.compound = {members_->get().data(), members_->get().size(), bytes.data(), bytes.size()};
}

}  // namespace belay::jni
