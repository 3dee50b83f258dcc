#include "ecosystems/javascript/project/other_runners.hpp"

#include <map>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

struct OtherRunner {
  std::string_view name;
  /// The package that brings it, or the module that its tests import.
  std::string_view module;
  /// A pattern for the command that starts it.
  const char* command;
  /// Its tests need import nothing. A pattern for what they call instead.
  const char* globals = nullptr;
  /// assay runs it, unless the test script names only another.
  bool is_known = false;
};

constexpr std::array<OtherRunner, 14> k_other_runners{{
    {"Jest", "jest", R"((^|[\s/])jest(\s|$)|(react-scripts|craco) test\b)",
     R"(\b(expect|test)\(|\bjest\.)", true},
    {"node:test", "node:test", R"(\b(node|tsx)\b[^&|;]* --test\b|\bborp\b)", nullptr, true},
    {"Vitest", "vitest", R"(\bvitest\b)", nullptr, true},
    {"AVA", "ava", R"(\bava\b)"},
    {"tap", "tap", R"(\btap( |$))"},
    {"tape", "tape", R"(\btape\b)"},
    {"uvu", "uvu", R"(\buvu\b)"},
    {"QUnit", "qunit", R"(\bqunit\b)", R"(\bQUnit\.)"},
    {"Jasmine", "jasmine", R"(\bjasmine\b)", R"(\bexpect\()"},
    {"Karma", "karma", R"(\bkarma\b|\bng test\b)", R"(\bexpect\()"},
    {"Playwright", "@playwright/test", R"(\bplaywright test\b)"},
    {"Cypress", "cypress", R"(\bcypress (run|open)\b)", R"(\bcy\.)"},
    {"Bun", "bun:test", R"(\bbun test\b)"},
    {"Deno", "@std/testing", R"(\bdeno test\b)", R"(\bDeno\.test\b)"},
}};

/// An entry of that table, ready to match.
struct RunnerSigns {
  explicit RunnerSigns(const OtherRunner& runner)
      : runner(&runner),
        command(runner.command),
        imports(fmt::format(R"((from|import|require\()\s*['"]({}|@{}/globals)['"/])", runner.module,
                            runner.module)
                    .c_str()) {
    if (runner.globals != nullptr) {
      globals.emplace(runner.globals);
    }
  }

  const OtherRunner* runner;
  Regex command;
  Regex imports;
  std::optional<Regex> globals;
};

using Runners = std::set<const RunnerSigns*>;

const std::vector<RunnerSigns>& runner_signs() {
  static const std::vector<RunnerSigns> signs(k_other_runners.begin(), k_other_runners.end());
  return signs;
}

bool may_be_test(const std::string& path) {
  static const Regex usual(
      R"((^|/)(tests?|__tests__|spec|e2e)/|(^|/)test(-[^/]*)?\.\w+$|\.cy\.\w+$)");
  return node::is_script(path) && (node::is_named_as_test(path) || usual.found_in(path));
}

/// Whether a file's text shows it to be for Mocha or Vitest.
bool is_ours(std::string_view text) {
  static const Regex signs(
      R"(['"](vitest|mocha|chai|expect|expect\.js|vscode)['"/]|\)\s*\.to\.|\bvi\.|\bsuite\()");
  return signs.found_in(text);
}

/// What a package.json says of those runners.
struct Mentions {
  Runners started;
  /// With those that it only depends on.
  Runners all;
  bool has_test_script = false;
  /// Those that its test script starts, which then run as steps.
  Runners run;
};

Mentions mentions_in(const Json& manifest) {
  Mentions mentions{.has_test_script = has_test_script(manifest)};
  const std::string reached = join(Scripts(manifest).reached_by("npm run test"), " ; ");
  std::string commands;
  for (const auto& [name, script] : manifest["scripts"].members()) {
    commands += script.text() + " ; ";
  }
  for (const RunnerSigns& signs : runner_signs()) {
    if (signs.command.found_in(commands)) {
      mentions.started.insert(&signs);
    }
    if (signs.command.found_in(reached) ||
        (signs.runner->is_known &&
         (!starts_framework(reached) || !mentions.started.contains(&signs) ||
          manifest["engines"]["vscode"].exists()))) {
      mentions.run.insert(&signs);
    }
    if (mentions.started.contains(&signs) || node::depends_on(manifest, signs.runner->module)) {
      mentions.all.insert(&signs);
    }
  }
  return mentions;
}

class RunnerSurvey {
 public:
  RunnerSurvey(FileIndex& files, const std::vector<const Project*>& projects) : m_files(files) {
    for (const Project* project : projects) {
      m_project_folders.insert(project->name.folder);
    }
  }

  void take(const std::string& path) {
    std::string package;
    Mentions mentions;
    for (std::string folder = path; folder != ".";) {
      folder = std::string(parent_of(folder));
      if (!m_files.list(folder).has_file(node::k_manifest)) {
        continue;
      }
      const Mentions& own = mentions_of(folder);
      mentions.started.insert(own.started.begin(), own.started.end());
      mentions.all.insert(own.all.begin(), own.all.end());
      mentions.run.insert(own.run.begin(), own.run.end());
      if (m_project_folders.contains(folder)) {
        take_beside_ours(path, mentions);
        return;
      }
      if (package.empty() && (own.has_test_script || !own.all.empty())) {
        package = folder;
      }
    }
    take_unclaimed(path, package);
  }

  [[nodiscard]] std::vector<LeftOut> found() const {
    std::vector<LeftOut> found;
    for (const auto& [owner, tests] : m_tests) {
      add_left_out(owner, tests, found);
    }
    return found;
  }

 private:
  const Mentions& mentions_of(const std::string& folder) {
    const auto [known, is_new] = m_mentions.try_emplace(folder);
    if (is_new) {
      known->second = mentions_in(node::read_manifest(m_files.absolute(folder)).value_or(Json()));
    }
    return known->second;
  }

  /// Where assay runs some files, only a file's own text shows that it is another runner's.
  void take_beside_ours(const std::string& path, const Mentions& mentions) {
    if (mentions.all.empty()) {
      return;
    }
    const std::string text = read_file(m_files.absolute(path)).value_or("");
    if (std::ranges::any_of(mentions.run, [&](const RunnerSigns* signs) {
          return signs->imports.found_in(text) ||
                 (mentions.started.contains(signs) && signs->globals &&
                  signs->globals->found_in(text));
        })) {
      return;
    }
    for (const RunnerSigns* signs : mentions.all) {
      if (signs->imports.found_in(text) || (mentions.started.contains(signs) && signs->globals &&
                                            signs->globals->found_in(text) && !is_ours(text))) {
        // A helper stands for the tests beside it, which get the runner through it.
        m_tests[{".", std::string(signs->runner->name)}].push_back(
            node::is_named_as_test(path) || parent_of(path) == "." ? path
                                                                   : std::string(parent_of(path)));
        return;
      }
    }
  }

  /// `package` is empty if none has a way to run tests.
  void take_unclaimed(const std::string& path, const std::string& package) {
    if (package.empty()) {
      if (node::is_surely_test(path)) {
        m_tests[{".", "JavaScript with no test script"}].push_back(path);
      }
      return;
    }
    const Mentions& mentions = mentions_of(package);
    Strings names;
    for (const RunnerSigns* signs : mentions.started.empty() ? mentions.all : mentions.started) {
      names.emplace_back(signs->runner->name);
    }
    m_tests[{package, names.empty() ? "npm test" : join(names, " and ")}].push_back(path);
  }

  FileIndex& m_files;
  std::set<std::string> m_project_folders;
  std::map<std::string, Mentions> m_mentions;
  /// By the folder of their package, or "." to name them by their own place.
  std::map<LeftOut, Strings> m_tests;
};

}  // namespace

std::vector<LeftOut> tests_of_other_runners(FileIndex& files, const Strings& paths,
                                            const std::vector<const Project*>& projects) {
  RunnerSurvey survey(files, projects);
  for (const std::string& path : paths) {
    if (may_be_test(path)) {
      survey.take(path);
    }
  }
  return survey.found();
}

}  // namespace assay::javascript
