#include "ecosystems/cmake/frameworks/doctest/framework.hpp"

#include <algorithm>
#include <array>

#include "ecosystems/cmake/cases/scanner.hpp"
#include "ecosystems/cmake/frameworks/doctest/decoder.hpp"

namespace assay::cmake {
namespace {

constexpr std::string_view k_module_flag = "--test-case=";

/// It takes each option with any number of dashes, and with or without `dt-`.
bool is_option(std::string_view word, std::initializer_list<std::string_view> names) {
  if (!word.starts_with('-')) {
    return false;
  }
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  consume(word, "dt-");
  return is_one_of(word.substr(0, word.find('=')), names);
}

/// With one of these, a report would be lost, a case left out or a failure forgiven.
bool is_own_reporting(std::string_view word) {
  return is_option(word, {"reporters",
                          "r",
                          "out",
                          "o",
                          "quiet",
                          "q",
                          "no-run",
                          "nr",
                          "no-exitcode",
                          "ne",
                          "first",
                          "f",
                          "last",
                          "l",
                          "version",
                          "v",
                          "help",
                          "h",
                          "count",
                          "c",
                          "list-test-cases",
                          "ltc",
                          "list-test-suites",
                          "lts",
                          "list-reporters",
                          "lr"});
}

bool is_name_filter(std::string_view word) {
  return is_option(word, {"test-case", "tc"});
}

/// A `*` has no escape, and `?` is the narrower wildcard.
std::string doctest_pattern(std::string_view name) {
  // An empty pattern is dropped, and so a position must pick that case.
  if (name.empty()) {
    return "*";
  }
  return replace_all(replace_all(replace_all(name, "\\", "\\\\"), ",", "\\,"), "*", "?");
}

/// Whether the pattern of `name` lets in `other`.
bool lets_in(std::string_view name, std::string_view other) {
  return name.empty() || std::ranges::equal(name, other, [](char own, char c) {
           return own == c || own == '*' || own == '?';
         });
}

/// The patterns of the subcases beside the way to `test`. Naming those to run instead needs
/// `--subcase-filter-levels`, with which 2.4.9 can loop for ever. A pattern holds at every depth,
/// so one that would also keep out a wanted subcase is dropped.
Strings other_subcases(const Node& test) {
  Strings wanted;
  for_each_node(test, [&](const Node& node) { wanted.push_back(node.key); });
  Strings others;
  for (const Node* node = &test; node->parent->kind != Kind::group; node = node->parent) {
    wanted.push_back(node->key);
    for (const auto& sibling : node->parent->children) {
      others.push_back(sibling->key);
    }
  }
  Strings patterns;
  for (const std::string& name : others) {
    if (std::ranges::none_of(wanted, std::bind_front(lets_in, name))) {
      patterns.push_back(doctest_pattern(name));
      // `GIVEN` and its like align their colons.
      constexpr std::size_t k_colon = std::string_view("And when").size();
      if (const std::size_t colon = name.find(": "); colon < k_colon) {
        patterns.push_back(std::string(k_colon - colon, ' ') + doctest_pattern(name));
      }
    }
  }
  return patterns;
}

class DoctestDriver final : public CaseDriver {
 public:
  DoctestDriver(const NativeProgram& program, ProjectContext& context)
      : CaseDriver(program, context, "<") {}

  ListingStep list() override {
    if (std::ranges::any_of(program().command.arguments, is_own_reporting)) {
      return Declined{};
    }
    return CommandQuery{listing_command(false), k_listing_limit,
                        std::bind_front(&DoctestDriver::read_runnable, this)};
  }

  [[nodiscard]] Traits traits() const override {
    return {.renews_children = true, .can_shuffle = true};
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    ProcessLaunch launch{batch.command,
                         std::make_shared<DoctestDecoder>(paths(), events, extent_of(batch))};
    launch.may_fork = !program().has_launcher();
    Strings& words = launch.command.arguments;
    // By default the report goes through std::cout, which a test may capture or silence.
    append(words, {"--dt-reporters=xml", "--dt-out=/dev/stdout", "--dt-duration=true",
                   "--dt-no-skipped-summary=true"});
    const ListedCase& first = case_of(*batch.tests.front());
    const bool is_by_position = !is_whole(batch) && must_run_alone(first);
    if (!is_whole(batch)) {
      add_filter(batch, words);
    }
    if (is_by_position) {
      const auto position = std::count_if(cases().data(), &first + 1, [&](const ListedCase& each) {
        return each.exclusion.empty() && lets_in(first.name, each.name);
      });
      append(words,
             {fmt::format("--dt-first={}", position), fmt::format("--dt-last={}", position)});
    } else if (batch.seed) {
      append(words, {"--dt-order-by=rand", fmt::format("--dt-rand-seed={}", *batch.seed)});
    }
    return launch;
  }

 private:
  /// Equal names are allowed, and only a position tells them apart.
  [[nodiscard]] bool must_run_alone(const ListedCase& each) const override {
    return std::ranges::count_if(cases(), [&](const ListedCase& other) {
             return other.exclusion.empty() && lets_in(each.name, other.name);
           }) > 1;
  }

  void add_filter(const Batch& batch, Strings& words) const {
    Strings patterns;
    for (const Node* test : batch.tests) {
      for (const std::string& name : spellings_of(case_of(*test).name)) {
        patterns.push_back(doctest_pattern(name));
      }
    }
    // The project's own would add to it.
    std::erase_if(words, is_name_filter);
    words.push_back("--dt-test-case=" + join(patterns, ","));
    // It applies to the project's other filters too.
    if (std::ranges::none_of(words, [](const std::string& word) {
          return is_option(word, {"test-suite", "ts", "source-file", "sf", "subcase", "sc",
                                  "subcase-exclude", "sce", "subcase-filter-levels", "scfl"});
        })) {
      words.emplace_back("--dt-case-sensitive=true");
      if (const Strings others = other_subcases(*batch.tests.front()); !others.empty()) {
        words.push_back("--dt-subcase-exclude=" + join(others, ","));
      }
    }
  }

  [[nodiscard]] Command listing_command(bool with_skipped) const {
    Command command = program().command;
    append(command.arguments, {"--dt-list-test-cases", "--dt-reporters=xml"});
    if (with_skipped) {
      command.arguments.emplace_back("--dt-no-skip=true");
    }
    return command;
  }

  ListingStep read_runnable(const Captured& listed) {
    std::optional<std::vector<ListedCase>> runnable = read_doctest_listing(listed.output);
    if (!runnable) {
      return unlisted(listed);
    }
    // The discovery module does not register skipped cases.
    if (program().is_discovered) {
      return take_cases(std::move(*runnable));
    }
    return CommandQuery{listing_command(true), k_listing_limit,
                        std::bind_front(&DoctestDriver::read_all, this, std::move(*runnable))};
  }

  /// Older versions do not mark the skipped cases, which are those that only this listing has.
  ListingStep read_all(const std::vector<ListedCase>& runnable, const Captured& listed) {
    std::vector<ListedCase> all = read_doctest_listing(listed.output).value_or(runnable);
    // An application can link doctest and have no case.
    if (all.empty() && std::ranges::none_of(program().command.arguments, [](const auto& word) {
          return is_name_filter(word) || is_option(word, {"test-suite", "ts", "source-file", "sf"});
        })) {
      return Declined{};
    }
    std::set<std::string> identities;
    for (const ListedCase& each : runnable) {
      identities.insert(case_identity(each.name, each.file, each.line));
    }
    for (ListedCase& each : all) {
      if (!identities.contains(case_identity(each.name, each.file, each.line))) {
        each.exclusion = "it is marked with doctest::skip";
      }
    }
    return take_cases(std::move(all));
  }
};

class Doctest final : public NativeFramework {
 public:
  /// A text of its console reporter, and a symbol of a shared library that holds that.
  [[nodiscard]] Strings marks() const override {
    return {"doctest version is", "_ZN7doctest6detail7regTest"};
  }

  [[nodiscard]] std::optional<Registration> registration_of(
      const CTestEntry& entry, std::optional<std::size_t> program) const override {
    const Strings& words = entry.command;
    if (!program || *program + 1 >= words.size() ||
        !words[*program + 1].starts_with(k_module_flag)) {
      return std::nullopt;
    }
    Registration registration{
        .command = words,
        .program = *program,
        .filter = replace_all(words[*program + 1].substr(k_module_flag.size()), "\\,", ","),
        .is_judged_by_ctest =
            entry.properties.need_own_process() || std::ranges::any_of(words, is_own_reporting)};
    std::erase_if(registration.command, [](const std::string& word) {
      return word.empty() || is_name_filter(word) || is_own_reporting(word);
    });
    return registration;
  }

  [[nodiscard]] bool covers(std::string_view filter, std::string_view handle) const override {
    return is_mangled_form(filter, handle);
  }

  [[nodiscard]] Strings command_alone(const CTestEntry& entry, const Registration& registration,
                                      const Node& test) const override {
    Strings words = entry.command;
    words.at(registration.program + 1) = std::string(k_module_flag) + doctest_pattern(test.handle);
    return words;
  }

 private:
  void scan_source(FileScan& found, std::string_view text) const override {
    using enum CaseMacro::Role;
    static constexpr auto k_macros = std::to_array<CaseMacro>({
        {"TEST_SUITE", suite},
        {"TEST_CASE"},
        {"TEST_CASE_CLASS"},
        {"TEST_CASE_FIXTURE", test, "", 1},
        {"SCENARIO", test, "Scenario: "},
        {"SCENARIO_CLASS", test, "Scenario: "},
        {"TEST_CASE_TEMPLATE", test_template},
        {"TEST_CASE_TEMPLATE_DEFINE", test_template},
        {"SCENARIO_TEMPLATE", test_template, "Scenario: "},
        {"SCENARIO_TEMPLATE_DEFINE", test_template, "Scenario: "},
        {"SUBCASE", section},
        {"GIVEN", section, "Given: "},
        {"WHEN", section, "When: "},
        {"AND_WHEN", section, "And when: "},
        {"THEN", section, "Then: "},
        {"AND_THEN", section, "And: "},
    });
    scan_cases(found, text, k_macros, "DOCTEST_");
  }

  [[nodiscard]] std::shared_ptr<SimpleDriver> drive(const NativeProgram& program,
                                                    ProjectContext& context) const override {
    return std::make_shared<DoctestDriver>(program, context);
  }
};

}  // namespace

std::shared_ptr<const NativeFramework> make_doctest_framework() {
  return std::make_shared<Doctest>();
}

}  // namespace assay::cmake
