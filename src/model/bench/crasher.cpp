#include "model/bench/crasher.hpp"

#include "base/fs/paths.hpp"
#include "model/enum_names.hpp"
#include "model/tree/id.hpp"

namespace assay {

std::string Crasher::id() const {
  return child_id(target->id, name_of(file), 1);
}

Crasher::State Crasher::state() const {
  if (!input) {
    return State::malformed;
  }
  if (!replay || replay->verdict == Verdict::skipped || replay->reason == Reason::build ||
      replay->reason == Reason::not_run) {
    return State::unknown;
  }
  return is_bad(replay->verdict) ? State::failing : State::fixed;
}

std::string Crasher::cause() const {
  if (!input) {
    return input.error().message;
  }
  return replay ? replay->message : "";
}

std::string_view name_of(Crasher::State state) {
  constexpr EnumNames<Crasher::State, 4> k_states{{"failing", "fixed", "unknown", "malformed"}};
  return k_states.name(state);
}

}  // namespace assay
