#include "model/run/verdict.hpp"

#include "model/enum_names.hpp"

namespace assay {
namespace {

constexpr EnumNames<Verdict, 4> k_verdicts{{"skipped", "passed", "failed", "errored"}};
constexpr EnumNames<Reason, 5> k_reasons{{"", "build", "crash", "timeout", "not-run"}};

}  // namespace

std::string_view name_of(Verdict verdict) {
  return k_verdicts.name(verdict);
}

std::string_view name_of(Reason reason) {
  return k_reasons.name(reason);
}

std::optional<Verdict> verdict_named(std::string_view name) {
  return k_verdicts.value(name);
}

Reason reason_named(std::string_view name) {
  return k_reasons.value(name).value_or(Reason::none);
}

}  // namespace assay
