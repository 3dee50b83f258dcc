// Seeded edits to real code. Whatever then fails in a full run must be among the affected tests.
#include <gmock/gmock.h>
#include <random>
#include <set>

#include "base/text/regex.hpp"
#include "support/coverage.hpp"
#include "support/go_packages.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

struct Operator {
  const char* kind;
  const char* files;
  /// Its first group is replaced. `$2` stands for the second.
  const char* pattern;
  const char* replacement;
};

struct Edit {
  std::string file;
  std::size_t offset = 0;
  std::size_t size = 0;
  std::string text;
};

constexpr const char* k_go_code = R"(([^t]|[^s]t|[^e]st|[^t]est|[^_]test)\.go$)";
const std::vector<Operator> go_operators{
    {"a function's entry", k_go_code, R"(\nfunc .*(\{)\n)", R"({ panic("mutant");)"},
    {"a constant", k_go_code, R"(\nconst (?:\(\n(?:\t.*\n)*?\t)?\w+ .*= .*?(\d|iota))", "7"},
    {"a branch", k_go_code, R"(\n\t+if .*(\{)\n)", R"({ panic("mutant");)"},
    {"a type", k_go_code, R"(\ntype \w+ struct \{\n(?:\t.*\n)*?\t\w+ +(int|bool|byte)\b)", "int8"},
    {"a condition", k_go_code, R"(\n\t+if [^;\n]* (==) )", "!="},
    {"an initialiser", k_go_code, R"(\nvar \w+ = .*?("))", R"("mutant)"},
    {"init", k_go_code, R"(\n()var (\w+) = (?:New|errors))", "func init() { $2 = nil }\n"},
    {"a new method", k_go_code, R"(\n()type (\w+) (?:struct|int|byte))",
     "func (*$2) WriteString(string) (int, error) { panic(\"mutant\") }\n"},
    {"a test helper", R"(_test\.go$)", R"(\nfunc [a-z].*(\{)\n)", R"({ panic("mutant");)"},
    {"an embedded or data file", R"(\.txt$)", "([a-z])", "?"},
    {"go.mod", R"(^go\.mod$)", R"(go 1\.(24))", "21"},
    {"a build constraint", k_go_code, R"((?m)^()package )", "//go:build never\n\n"},
};

const std::vector<Operator> javascript_operators{
    {"a function or a branch", "^src/", R"(\n *(?:if|const|[a-z]\w+ \().*(?:\)|=>) (\{)\n)",
     "{ throw new Error('mutant');"},
    {"a small function", "^src/functions/", R"(\nconst \w+ = \(.*\) => ()[^{\n])", "null && "},
    {"a function's entry", "^src/(functions|ranges)/", R"(\nconst \w+ = .*=> (\{)\n)",
     "{ throw new Error('mutant');"},
    {"a function's condition", "^src/(functions|ranges)/", R"(\n +if \(())", "!"},
    {"a constant", R"(^src/internal/constants)", R"(\nconst \w+ = (\d+))", "2"},
    {"a condition", "^src/(classes|internal)/", R"( (===) )", "!=="},
    {"an initialiser", R"(^src/internal/re\.js)", R"(\ncreateToken\('\w+', ['`]())", "mutant"},
    {"a cached function", R"(^src/classes/range\.js)", R"(\nconst \w+ = .*=> (\{)\n)",
     "{ throw new Error('mutant');"},
    {"a module's load", "^src/", R"(\n()module\.exports)",
     "Array.prototype.reverse = function () { return this }\n"},
    {"a new method", "^src/classes/", R"(\nclass \w+ (\{))", "{ toJSON () { return 'mutant' }"},
    {"a test helper", "^test/support/", R"((row\.at\(-1\)|0, -1))", "0"},
    {"a data file", R"(^test/.*\.json$)", R"("(1)\.)", "9"},
    {"a build file", R"(^package\.json$)", R"(": "(mocha))",
     "mocha --require ./test/support/mutant.cjs"},
};

template <class Base>
class Mutation : public Base {
 protected:
  void check(const std::vector<Operator>& operators, int count, const Strings& files) {
    ASSERT_EQ(this->run({"--per-test"}).code, 0);
    std::mt19937 random(7);  // NOLINT(cert-msc51-cpp,cert-msc32-c): the same edits each time.
    std::size_t ran = 0;
    std::size_t total = 0;
    int felt = 0;
    for (int index = 0; index < count; ++index) {
      const Operator& chosen = operators[index % operators.size()];
      const std::vector<Edit> edits = edits_of(chosen, files);
      ASSERT_FALSE(edits.empty()) << chosen.kind;
      const Edit& edit = edits[random() % edits.size()];
      const std::string original = this->box.read(edit.file);
      this->box.write(edit.file, std::string(original).replace(edit.offset, edit.size, edit.text));
      const Answer affected = this->run({"--affected", "--timeout", "5s"});
      const Answer full = run_all();
      std::set<std::string> missed = ids_in(full, true);
      felt += missed.empty() ? 0 : 1;
      for (const std::string& id : ids_in(affected, false)) {
        missed.erase(id);
      }
      EXPECT_THAT(missed, testing::IsEmpty())
          << "edit " << index << ", to " << chosen.kind << " in " << edit.file << " at "
          << original.substr(edit.offset, 80);
      ran += ids_in(affected, false).size();
      total += ids_in(full, false).size();
      fmt::print("{} in {}: {} of {} results\n", chosen.kind, edit.file,
                 ids_in(affected, false).size(), ids_in(full, false).size());
      this->box.write(edit.file, original);
      // A failure is always chosen, which would hide a miss.
      ASSERT_EQ(this->run({"--affected"}).code, 0) << "after edit " << index;
    }
    EXPECT_GT(felt, count / 3);
    EXPECT_LT(ran, total * 9 / 10);
    fmt::print("{} edits, of which {} failed a test. {} of {} results were affected\n", count, felt,
               ran, total);
  }

  [[nodiscard]] Strings files_in(Strings folders) const {
    folders.insert(folders.begin(), "find");
    append(folders, {"-type", "f"});
    const std::string found = replace_all(this->other(folders).output, "./", "");
    const auto lines = split_lines(found);
    Strings files(lines.begin(), lines.end());
    std::ranges::sort(files);
    return files;
  }

 private:
  [[nodiscard]] Answer run_all() const {
    Command command = this->command({"run", "--json", "--timeout", "5s"});
    command.environment["ASSAY_STATE_DIR"] = m_other_state.path();
    return {Child(command).wait()};
  }

  static std::set<std::string> ids_in(const Answer& answer, bool only_bad) {
    std::set<std::string> ids;
    for (const Json& result : answer.lines("result")) {
      if (!only_bad || is_one_of(result["verdict"].text(), {"failed", "errored"})) {
        ids.insert(result["id"].text());
      }
    }
    return ids;
  }

  [[nodiscard]] std::vector<Edit> edits_of(const Operator& chosen, const Strings& files) const {
    const Regex wanted(chosen.files);
    const Regex pattern(chosen.pattern);
    std::vector<Edit> edits;
    for (const std::string& file : files) {
      const std::string text = wanted.found_in(file) ? this->box.read(file) : "";
      for (std::string_view rest = text; const auto match = pattern.find(rest);) {
        const std::string_view old = match->at(1);
        edits.push_back({file, static_cast<std::size_t>(old.data() - text.data()), old.size(),
                         replace_all(chosen.replacement, "$2", match->back())});
        rest = {match->front().end() - 1, rest.end()};
        rest.remove_prefix(rest.starts_with('\n') ? 0 : 1);
      }
    }
    return edits;
  }

  Sandbox m_other_state;
};

using GoMutation = Mutation<GoPackagesTest>;
using JavaScriptMutation = Mutation<NodeTest>;

TEST_F(GoMutation, SLOW_NoFailureIsOutsideTheAffectedTests) {
  box.copy("tests/fixtures/reach");
  box.edit("shop/shop.go", "/reach/", "/std/");
  copy_packages(
      "container/list encoding/base64 encoding/csv encoding/hex encoding/pem html "
      "internal/byteorder text/tabwriter");
  environment["GOFLAGS"] = "-short";
  check(go_operators, is_full_run() ? 216 : 12, files_in({"."}));
}

TEST_F(JavaScriptMutation, NoFailureIsOutsideTheAffectedTests) {
  box.copy("tests/fixtures/versions");
  box.copy("node_modules/semver", "src");
  box.remove("src/package.json");
  box.remove("src/bin");
  box.write("test/support/mutant.cjs", "Array.prototype.reverse = function () { return this; };");
  check(javascript_operators, is_full_run() ? 65 : 13, files_in({"src", "test", "package.json"}));
}

}  // namespace
}  // namespace assay::test
