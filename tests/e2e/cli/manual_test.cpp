// Runs the commands that the manual and `--help` show, on a copy of examples/.
#include "support/manual.hpp"

#include <gmock/gmock.h>
#include <csignal>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

std::string text_of_page(const std::string& page) {
  return read_file(source_path(page)).value();
}

/// A command that goes on until it is told to end.
struct Lasting {
  Regex command;
  /// What it prints once it has done its work.
  std::string ready;
  /// Empty for Ctrl-C.
  std::string farewell;
};

const Lasting* lasting_form_of(const std::string& line) {
  static const std::vector<Lasting> all{
      {Regex("^assay watch"), "Watching for changes", ""},
      {Regex("^assay dev"), " 0 failed", "quit\n"},
      {Regex(R"(^assay debug .*(--wait|\.go:))"), "127.0.0.1:", ""}};
  const auto found =
      std::ranges::find_if(all, [&](const Lasting& each) { return each.command.found_in(line); });
  return found == all.end() ? nullptr : &*found;
}

/// `--help` has no room for the comments that a page has. The first rule that fits counts.
Passage passage_for_help(const std::string& line) {
  static const std::vector<std::pair<Regex, Passage>> rules{
      {Regex(R"(a\.vsix)"),
       {"vscode-extension",
        {"npm run compile",
         "npx vsce package --no-dependencies --allow-missing-repository --skip-license -o "
         "a.vsix"}}},
      {Regex(R"(\.ts:|--port|^assay focus)"), {"vscode-extension"}},
      {Regex("^assay (smoke|dev)"),
       {"bible-extension",
        {"git archive -o a.zip HEAD", "assay smoke --json --output smoke.json"}}},
      {Regex("^assay coverage"), {.given = {"assay run --coverage"}}},
      {Regex("^assay import"),
       {.given = {"mkdir ci && assay run --junit ci/results.xml",
                  "assay run --coverage && assay coverage --format lcov > lcov.info",
                  "assay run --shard 1/1 --json > shard-1.jsonl"}}},
      {Regex("--against bench"),
       {.given = {"assay bench --save bench.json"}, .exit_codes = {0, 1}}},
      {Regex("^assay completions"),
       {.given = {"mkdir -p ~/.local/share/bash-completion/completions ~/.zfunc "
                  "~/.config/fish/completions"},
        .variables = {{"HOME", "."}}}}};
  const auto rule =
      std::ranges::find_if(rules, [&](const auto& each) { return each.first.found_in(line); });
  Passage passage = rule == rules.end() ? Passage() : rule->second;
  passage.commands = {line};
  return passage;
}

class Manual : public NodeTest {
 protected:
  void SetUp() override {
    for (const char* tool : {"go", "dlv", "dotnet", "code-server"}) {
      if (!find_program(tool, environment)) {
        GTEST_SKIP() << "needs " << tool << " on PATH: see ./dev env";
      }
    }
    environment["GOFLAGS"] = "-benchtime=1000x";
    environment["PATH"] = box.path(".bin") + ":" + environment["PATH"];
    box.write_script(".bin/assay", R"(exec "$ASSAY_BINARY" "$@")");
    box.copy("examples", "examples");
    box.write(".gitignore", "/node_modules\n");
    git({"init", "--quiet", "--initial-branch", "main"});
    git({"add", "."});
    git({"commit", "--quiet", "--message", "Examples"});
    git({"update-ref", "refs/remotes/origin/main", "HEAD"});
  }

  /// Those of an example, in `--help` and on each page.
  void expect_commands_work_in(std::string_view example) {
    m_commands_run = 0;
    for (const std::string& page : manual_pages()) {
      run_all(passages_in(text_of_page(page)), example, page);
    }
    for (const std::string& line : help_examples()) {
      run_all({passage_for_help(line)}, example, "--help");
    }
    EXPECT_GT(m_commands_run, 0) << example;
  }

  /// By the words after `assay`.
  [[nodiscard]] std::map<std::string, std::string> help_texts(
      const std::string& command = "") const {
    Strings words{"help"};
    append(words, matches_in_prose(command, R"((\S+))"));
    const std::string help = assay(words).output;
    std::map<std::string, std::string> texts{{command, help}};
    const std::string listed = help.substr(std::min(help.find("Subcommands:"), help.size()));
    for (const std::string& child :
         matches_in_prose(listed.substr(0, listed.find("\n\n")), R"(^  (\w+))")) {
      texts.merge(help_texts(std::string(trim(join({command, child}, " ")))));
    }
    return texts;
  }

 private:
  [[nodiscard]] std::set<std::string> help_examples() const {
    std::set<std::string> lines;
    for (const auto& [command, help] : help_texts()) {
      const Strings found = matches_in_prose(help, R"(^  (assay(?: \S+)+))");
      lines.insert(found.begin(), found.end());
    }
    return lines;
  }

  /// Later passages may build on earlier ones. After them, only the ignored files are left.
  void run_all(const std::vector<Passage>& passages, std::string_view example,
               std::string_view page) {
    const int before = m_commands_run;
    for (const Passage& passage : passages) {
      if (passage.example != example) {
        continue;
      }
      for (const std::string& line : passage.given) {
        const Finished ended = run_line(line, passage);
        EXPECT_EQ(ended.code, 0) << page << " is given: " << line << "\n"
                                 << ended.output << ended.errors;
      }
      for (const std::string& line : passage.commands) {
        if (contains(line, "--failed")) {
          leave_a_failure(passage);
        }
        const Finished ended = run_line(line, passage);
        EXPECT_THAT(passage.exit_codes, Contains(ended.code)) << page << ": " << line << "\n"
                                                              << ended.output << ended.errors;
        ++m_commands_run;
      }
    }
    if (m_commands_run > before) {
      git({"reset", "--quiet", "--hard"});
      git({"clean", "--quiet", "--force", "-d"});
    }
  }

  /// Makes a test fail, and mends it, unless one has failed already.
  void leave_a_failure(const Passage& passage) const {
    static const std::map<std::string, Strings> mistakes{
        {"go", {"examples/go/cart/cart_test.go", "1499", "1500"}},
        {"cmake", {"examples/cmake/roman_test.cpp", "CDXLIX", "CDXLX"}}};
    if (run_line("assay list --failed", passage).code != 0) {
      const Strings& mistake = mistakes.at(passage.example);
      box.edit(mistake[0], mistake[1], mistake[2]);
      EXPECT_EQ(run_line("assay run", passage).code, 1);
      box.edit(mistake[0], mistake[2], mistake[1]);
    }
  }

  [[nodiscard]] Finished run_line(std::string line, const Passage& passage) const {
    static const Regex budget(R"(--for \w+)");
    if (const auto match = budget.find(line); match && !is_full_run()) {
      line = replace_all(line, match->at(0), "--for 1s");
    }
    Environment variables = passage.variables;
    variables.insert(environment.begin(), environment.end());
    const Lasting* lasting = lasting_form_of(line);
    Child child({{"bash", "-c", lasting == nullptr ? line : "exec " + line},
                 box.path("examples/" + passage.example),
                 variables});
    if (lasting == nullptr) {
      return child.wait();
    }
    child.await_output(lasting->ready);
    if (!lasting->farewell.empty()) {
      child.write(lasting->farewell);
      return child.wait();
    }
    child.signal(SIGINT);
    Finished ended = child.wait();
    ended.code = ended.code == 128 + SIGINT ? 0 : ended.code;
    return ended;
  }

  int m_commands_run = 0;
};

TEST_F(Manual, SLOW_ItsCommandsWorkOnTheGoExample) {
  expect_commands_work_in("go");
}

TEST_F(Manual, ItsCommandsWorkOnTheOtherExamples) {
  Strings examples{"..", "cmake", "bible-extension"};
  const Strings slow{"dotnet", "vscode-extension"};
  for (const std::string& example : examples) {
    expect_commands_work_in(example);
  }
  for (const std::string& example : is_full_run() ? slow : Strings()) {
    expect_commands_work_in(example);
  }
  append(examples, slow);
  examples.emplace_back("go");
  for (const std::string& page : manual_pages()) {
    for (const Passage& passage : passages_in(text_of_page(page))) {
      EXPECT_THAT(examples, Contains(passage.example)) << page;
    }
  }
}

TEST_F(Manual, EveryOptionThatItMentionsExistsAndEveryOneThatExistsIsMentioned) {
  const auto texts = help_texts();
  constexpr const char* k_option = R"((?:^|[ ,`])(--[a-z][a-z-]*))";
  std::set<std::string> mentioned;
  for (const std::string& page : manual_pages()) {
    const std::string text = text_of_page(page);
    std::ranges::copy(matches_in_prose(text, k_option), std::inserter(mentioned, mentioned.end()));
    for (const std::string& quoted : matches_in_prose(text, "`assay ([a-z][^`]*)`")) {
      const auto command = std::ranges::find_if(
          texts.rbegin(), texts.rend(),
          [&](const auto& each) { return (quoted + " ").starts_with(each.first + " "); });
      if (command == texts.rend()) {
        EXPECT_THAT(leading_word(quoted), testing::AnyOf("help", "host", "manual", "test")) << page;
        continue;
      }
      EXPECT_THAT(matches_in_prose(command->second, k_option),
                  testing::IsSupersetOf(matches_in_prose(quoted, k_option)))
          << page << ": assay " << quoted;
    }
  }
  for (const auto& [command, help] : texts) {
    for (const std::string& option : matches_in_prose(help, k_option)) {
      EXPECT_TRUE(mentioned.contains(option)) << "assay " << command << " " << option;
    }
  }
}

TEST(ManualPages, EveryLinkLeadsToAFileAndItsHeading) {
  int links = 0;
  for (const std::string& page : manual_pages()) {
    for (const std::string& link : matches_in_prose(text_of_page(page), R"(\]\(([^):]+)\))")) {
      ++links;
      const auto parts = split(link, '#');
      const std::string file = parts[0].empty() ? page : join_path(parent_of(page), parts[0]);
      if (!status_of(source_path(file))) {
        ADD_FAILURE() << page << " links to " << link;
      } else if (parts.size() > 1) {
        EXPECT_THAT(anchors_in(text_of_page(file)), Contains(parts[1])) << page << ": " << link;
      }
    }
  }
  EXPECT_GT(links, 100);
}

TEST(ManualPages, CommandsAreTakenFromShellBlocksAndFromTablesWithAComment) {
  const auto passages = passages_in(R"(
```sh
./dev build
```

<!-- exit: 3 -->
```sh
touch a
A=1 assay run \
 a
```

| `assay list` |

<!-- example: cmake -->
| `ctest` | `assay run`, `assay spec \| less` |)");
  ASSERT_EQ(passages.size(), 2U);
  EXPECT_THAT(passages[0].commands, ElementsAre("touch a", "A=1 assay run  a"));
  EXPECT_THAT(passages[0].exit_codes, ElementsAre(0, 3));
  EXPECT_EQ(passages[1].example, "cmake");
  EXPECT_THAT(passages[1].commands, ElementsAre("assay run", "assay spec | less"));
}

}  // namespace
}  // namespace assay::test
