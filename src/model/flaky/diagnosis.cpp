#include "model/flaky/diagnosis.hpp"

#include <array>

namespace assay {
namespace {

/// A list of more suspects than this is no command to type.
constexpr std::size_t k_max_named_suspects = 10;

std::string not_reproduced(const Finding& finding) {
  std::string text = fmt::format("No failure was reproduced in {}", count_of(finding.runs, "run"));
  if (finding.alone.runs > 0) {
    text += fmt::format(": {} alone, and {} with other tests", finding.alone.runs,
                        finding.together.runs);
  }
  return text + ".";
}

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array k_names{"undecided",   "not-reproduced", "always-fails", "fails-alone",
                               "fails-after", "passes-after",   "fails-beside"};
  return k_names.at(static_cast<std::size_t>(cause));
}

std::string Diagnosis::message() const {
  const std::string them =
      culprits.size() == 1 ? "this test" : fmt::format("these {} tests", culprits.size());
  const std::string evidence = fmt::format("It failed in {} alone, and in {} with",
                                           finding.alone.text(), finding.together.text());
  const std::string_view pronoun = culprits.size() == 1 ? "it" : "them";
  switch (finding.cause) {
    case Cause::not_reproduced:
      return not_reproduced(finding);
    case Cause::always_fails:
      return fmt::format("It always fails: {} alone, and {} with other tests.",
                         count_of(finding.alone.runs, "run"), finding.together.runs);
    case Cause::chance:
      return fmt::format("It fails alone, in {}.", finding.alone.text());
    case Cause::spoiled:
      return fmt::format("It fails only after {}. {} {}.", them, evidence, pronoun);
    case Cause::needs_others:
      return fmt::format("It passes only after {}. {} {}.", them, evidence, pronoun);
    case Cause::beside:
      return fmt::format("It fails only beside {}. {} {}.", them, evidence, pronoun);
    default:
      if (culprits.empty()) {
        return fmt::format(
            "The cause is not proven. Its verdict turned once other tests had run, and stayed so: "
            "it failed in {} alone. One of them may have left or removed a file.",
            finding.alone.text());
      }
      return fmt::format("The cause is not proven. {} others. It may lie in {}.", evidence, them);
  }
}

Strings Diagnosis::reproduction() const {
  if (!failure) {
    return {};
  }
  Strings words;
  const bool fails_alone = finding.alone.failures > 0;
  Strings others = fails_alone ? Strings() : finding.culprits;
  if (others.size() > k_max_named_suspects) {
    others = {test.id.substr(0, test.id.find("::"))};
  }
  others.push_back(test.id);
  for (const std::string& id : others) {
    append(words, {"--id", id});
  }
  if (finding.seed && !fails_alone) {
    append(words, {"--seed", std::to_string(*finding.seed)});
  }
  // Runs of one test that overlap can fail for that reason, and tests beside it need the room.
  if ((fails_alone ? finding.alone : finding.together).is_mixed() &&
      finding.cause != Cause::beside) {
    append(words, {"--until-fail", "-j", "1"});
  }
  return words;
}

}  // namespace assay
