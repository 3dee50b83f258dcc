#include "base/git/ignore_rules.hpp"

#include <gmock/gmock.h>
#include <random>

#include "base/fs/paths.hpp"
#include "base/process/environment.hpp"
#include "support/child.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

TEST(IgnoreRules, SeededRulesIgnoreWhatGitIgnores) {
  const Sandbox box;
  const auto git = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"git", "-c", "core.excludesFile="});
    return Child({std::move(arguments), box.path(), own_environment()}).wait().output;
  };
  git({"init", "-q"});
  Strings files;
  for (const std::string folder : {"", "a/", "a/b/", "a/b/a/", "out/", "b/out/"}) {
    for (const char* name : {"x.log", "y.go", "#c", "!d", "e f"}) {
      box.write(files.emplace_back(folder + name), "");
    }
  }
  const Strings rules{"*.log",     "!x.log", "out/",    "/out", "a/b", "!a/",   "**/b",   "a/**",
                      "a/**/y.go", "?.go",   "[w-x].*", "\\#c", "#c",  "\\!d",  "e f  ",  "y.go/",
                      "*",         "!*/",    "/*.go",   "b/*",  "",    "!y.go", "[!x].*", "a/*/a"};
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp,cert-msc32-c): the same rules each time.
  for (int round = 0; round < 150; ++round) {
    for (const char* file : {".gitignore", "a/.gitignore", ".git/info/exclude"}) {
      std::string text = round % 3 == 0 ? "\xEF\xBB\xBF" : "";
      for (auto count = random() % 4; count > 0; --count) {
        text += rules[random() % rules.size()] + (round % 2 == 0 ? "\n" : "\r\n");
      }
      box.write(file, text);
    }
    IgnoreRules ours(box.path());
    std::string ignored;
    Strings question{"check-ignore"};
    for (const std::string& file : files) {
      ignored += ours.ignores(file) ? file + "\n" : "";
      question.push_back(file);
    }
    ASSERT_EQ(ignored, git(question)) << "round " << round;
  }
}

}  // namespace
}  // namespace assay::test
