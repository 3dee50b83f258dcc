#include "cli/habits.hpp"

#include <map>

#include "base/result.hpp"

namespace assay::cli {

std::optional<std::string> answer_to_habit(const Strings& words) {
  constexpr std::string_view k_grep = "use --grep REGEX to select tests by name";
  constexpr std::string_view k_skip = "use --skip REGEX to leave tests out by name";
  constexpr std::string_view k_repeat =
      "use --repeat N to run tests several times. No result is ever cached";
  constexpr std::string_view k_shuffle = "use --shuffle, or --seed N";
  static const std::map<std::string_view, std::string_view> answers{
      {"-run", k_grep},
      {"--run", k_grep},
      {"--filter", "use --grep REGEX to select tests by name, or --tag for a category or a trait"},
      {"-t", k_grep},
      {"-g", k_grep},
      {"-R", k_grep},
      {"--testNamePattern", k_grep},
      {"--tests-regex", k_grep},
      {"--gtest_filter", k_grep},
      {"-skip", k_skip},
      {"-E", k_skip},
      {"-L", "use --tag LABEL"},
      {"-LE", "use --skip-tag LABEL"},
      {"-count", k_repeat},
      {"--count", k_repeat},
      {"--gtest_repeat", k_repeat},
      {"-shuffle", k_shuffle},
      {"--randomize", k_shuffle},
      {"--gtest_shuffle", k_shuffle},
      {"-race", "use --race"},
      {"-tags", "use --tags"},
      {"-timeout", "use --timeout DURATION"},
      {"-failfast", "use --fail-fast"},
      {"-cover", "use --coverage"},
      {"-short", "give it to the tests after --, as in `assay run -- -short`"},
      {"-update", "give it to the tests after --, as in `assay run -- -update`"}};
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (const auto known = answers.find(name); known != answers.end()) {
      return fmt::format("{} is no option here: {}", name, known->second);
    }
  }
  return std::nullopt;
}

}  // namespace assay::cli
