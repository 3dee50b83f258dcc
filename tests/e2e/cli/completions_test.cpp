// The completions in the real shells, and the manual page in the real `man`.
#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Completion {
  std::string typed;
  /// Its last word, after one Tab.
  std::string completed;
};

const std::vector<Completion>& completions() {
  static const std::vector<Completion> all{
      {"ru", "run"},
      {"--vers", "--version"},
      {"hos", "hos"},
      {"-C ca", "cart"},
      {"-C run wat", "watch"},
      {"run --retr", "--retries"},
      {"list --retr", "--retr"},
      {"run --failed cart/cart_t", "cart/cart_test.go"},
      {"run --junit cat", "catalogue.txt"},
      {"run --grep cat", "cat"},
      {"run --host ser", "server"},
      {"spec --format ma", "markdown"},
      {"spec --format lc", "lc"},
      {"coverage --format=lc", "--format=lcov"},
      {"smoke --profile bib", "bible"},
      {"smoke --profile ca", "cart"},
      {"bench --save cat", "catalogue.txt"},
      {"fuzz tri", "triage"},
      {"fuzz cat", "catalogue.txt"},
      {"fuzz cart --fo", "--for"},
      {"fuzz triage --fa", "--failed"},
      {"fuzz triage --fo", "--fo"},
      {"completions fi", "fish"},
  };
  return all;
}

class Completions : public AssayTest {
 protected:
  Completions() {
    box.write("cart/cart_test.go", "");
    box.write("catalogue.txt", "");
    box.write_script(".bin/assay", R"(for last; do :; done; printf '<%s>\n' "${last%/}")");
    environment["PATH"] = box.path(".bin") + ":" + environment["PATH"];
    environment["HOME"] = box.path(".home");
    environment["TERM"] = "xterm";
  }

  void save_script(const std::string& shell, std::string_view file) const {
    const Answer answer = assay({"completions", shell});
    ASSERT_EQ(answer.code, 0);
    box.write(file, answer.output);
  }

  /// Types each line into an interactive shell, with a Tab before its Enter.
  void expect_completions_in(Strings shell, const std::string& setup) const {
    // The new terminal becomes its own, so that it leaves the developer's alone.
    shell.insert(shell.begin(), {"setsid", "--ctty"});
    Child child({std::move(shell), box.path(), environment}, Child::Output::terminal);
    child.write(setup + "\n");
    std::string screen;
    for (const auto& [typed, completed] : completions()) {
      child.write("assay " + typed + "\t\n");
      for (screen.clear(); !contains(screen, ">\r\n");) {
        const std::string more = child.take_output();
        ASSERT_NE(more, "") << screen;
        screen += more;
      }
      EXPECT_THAT(screen, HasSubstr("<" + completed + ">")) << typed;
    }
  }
};

TEST_F(Completions, BashCompletesCommandsOptionsValuesAndPaths) {
  save_script("bash", ".home/assay");
  expect_completions_in({"bash", "--norc", "-i"}, ". ~/assay");
}

TEST_F(Completions, ZshDoesFromItsPathOrWhenSourced) {
  save_script("zsh", ".home/_assay");
  expect_completions_in({"zsh", "-f", "-i"}, "fpath+=(~); autoload compinit; compinit -u -D");
  expect_completions_in({"zsh", "-f", "-i"}, "autoload compinit; compinit -u -D; . ~/_assay");
}

TEST_F(Completions, FishDoes) {
  save_script("fish", ".home/assay.fish");
  for (const auto& [typed, completed] : completions()) {
    const Finished fish = other({"fish", "--no-config", "-c",
                                 "source ~/assay.fish; complete -C $argv[1]", "assay " + typed});
    EXPECT_EQ(fish.errors, "");
    // fish adds looser matches after those that begin with the word.
    const std::string_view word = split(typed, ' ').back();
    const std::string best = fish.output.substr(0, fish.output.find_first_of("\t\n"));
    EXPECT_THAT(best.starts_with(word) ? best : std::string(word),
                testing::AnyOf(completed, completed + "/"))
        << typed;
  }
}

TEST_F(Completions, AnotherShellIsRefused) {
  const Answer answer = assay({"completions", "tcsh"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("bash, zsh or fish, not 'tcsh'"));
}

using ManualPage = AssayTest;

TEST_F(ManualPage, ManShowsEveryCommandWithoutAWarning) {
  box.write("assay.1", assay({"manual"}).output);
  environment["MANWIDTH"] = "80";
  environment["LC_ALL"] = "C.UTF-8";
  const Finished man = other({"man", "--warnings=w", "--local-file", "assay.1"});
  EXPECT_EQ(man.code, 0);
  EXPECT_EQ(man.errors, "");
  EXPECT_THAT(man.output, AllOf(HasSubstr("assay fuzz triage [PATH...]"), HasSubstr("-j, --jobs N"),
                                HasSubstr("assay run --grep 'Total.*empty'"), HasSubstr(".assay/"),
                                HasSubstr("EXIT STATUS"), Not(HasSubstr("assay host"))));
}

}  // namespace
}  // namespace assay::test
