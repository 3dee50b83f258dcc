// The scanners, and the tree that is built from what they find.

#include "ecosystems/go/suites/scaffold.hpp"
#include "ecosystems/javascript/coverage/script_facts.hpp"
#include "ecosystems/javascript/coverage/shared_state.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"
#include "fuzz/target.hpp"
#include "interfaces/ecosystem.hpp"
#include "model/tree/tree.hpp"

namespace assay::fuzz {
namespace {

const Ecosystem& ecosystem_named(std::string_view name) {
  return *std::ranges::find(all_ecosystems(), name, &Ecosystem::name);
}

/// Line breaks within a name are the file's own.
std::string account_of_declarations(const std::vector<Declaration>& declarations, int last_line) {
  std::string account;
  for (const Declaration& each : declarations) {
    require(each.line >= 0 && each.line <= last_line && each.end_line <= last_line,
            "a declaration lies within its file");
    account += fmt::format("{}:{}-{}({})", replace_all(each.key, "\r", ""), each.line,
                           each.end_line, account_of_declarations(each.children, last_line));
  }
  return account;
}

std::string account_of_source(const Ecosystem& ecosystem, const std::string& file,
                              std::string_view text) {
  const FileScan scan = ecosystem.scan(file, text, nullptr);
  require(decode_scan(encode(scan)) == scan, "a scan comes back from the cache as it went in");
  const Tree tree("project", "project", {scan}, {}, ecosystem.linker);
  for_each_node(tree.root(), [&](const Node& node) {
    require(tree.find(node.id) == &node, "each node has an id of its own");
  });
  if (const auto outline = ecosystem.source_rules->outline(file, text)) {
    require(decode_outline(encode(*outline)).has_value(), "an outline can be read back");
  }
  return account_of_declarations(scan.declarations,
                                 1 + static_cast<int>(std::ranges::count(text, '\n')));
}

void check_source(std::string_view ecosystem, const std::string& file, std::string_view text) {
  require_same_with_crlf(text, [&](std::string_view saved) {
    return account_of_source(ecosystem_named(ecosystem), file, saved);
  });
}

/// How tree-sitter recovers from an error depends on the number of bytes that it must pass over.
void check_parsed_source(std::string_view ecosystem, const std::string& file,
                         syntax::Language language, std::string_view text) {
  if (syntax::Document(language, text).root().has_error()) {
    account_of_source(ecosystem_named(ecosystem), file, text);
  } else {
    check_source(ecosystem, file, text);
  }
}

void check_go_source(std::string_view text) {
  check_parsed_source("go", "a_test.go", syntax::Language::go, text);
  go::scaffold_targets_in("a.go", text, static_cast<int>(text.size() % 16));
}

void check_script(std::string_view text) {
  const std::string file = std::array{"a.js", "a.ts", "a.tsx"}.at(text.size() % 3);
  check_parsed_source("js", file, javascript::language_of(file), text);
  javascript::find_shared_state(file, text);
  scratch_file(file, text);
  javascript::read_script_facts(scratch_folder(), file);
}

}  // namespace

Targets source_targets() {
  return {
      {"go_source",
       check_go_source,
       {"examples/go/*/*.go", "tests/fixtures/go/[cknt]*/*.go"},
       {R"(package p
import ("github.com/mvrahden/go-test/pkg/gotest"; "github.com/stretchr/testify/suite")
type CartTestSuite struct{ *DbFixture }
type Old struct{ suite.Suite }
func TestOld(t *testing.T) { suite.Run(t, new(Old)) }
func (s *Old) TestOne() { s.Run("a"+`b`, func() {}) }
func (s *CartTestSuite) BeforeAll(t *gotest.T) {}
func (s *CartTestSuite) FuzzAdd(f *gotest.F) { f.Fuzz(func(t *gotest.T, n int) {}) }
func (s *CartTestSuite) F_TestAdd(t *gotest.T) {
	for t, row := range gotest.Each(t, []struct{ Desc string }{{"\u00e9"}}) { t.It(row.Desc, nil) }
}
)"}},
      {"javascript_source",
       check_script,
       {"tests/fixtures/mocha/test/*.js", "tests/fixtures/vitest/test/*.ts",
        "tests/fixtures/reach_js/*/*.js"}},
      {"csharp_source",
       [](std::string_view text) { check_source("dotnet", "A.cs", text); },
       {"tests/fixtures/dotnet/*Cs/*.cs", "examples/dotnet/*/*.cs"},
       {"#if false\n#else\nnamespace A { class B<T> { [Fact] void C<U>() => $@\"{'\"'}\"; } }\n",
        "'\\  =a u)]\n'namespace A{class T{[Fact]d("}},
      {"fsharp_source",
       [](std::string_view text) { check_source("dotnet", "A.fs", text); },
       {"tests/fixtures/dotnet/*/*.fs", "examples/dotnet/*/*.fs"},
       {"test \"a\" { () }\n\"\"``\n"}},
      {"cpp_source",
       [](std::string_view text) { check_source("cmake", "a.cpp", text); },
       {"tests/fixtures/gtest/*.cpp", "tests/fixtures/catch2/*.cpp", "tests/fixtures/doctest/*.cpp",
        "examples/cmake/*.cpp"},
       {"#if 0\n#else\nvoid f(benchmark::State& s) { R\"x()x\"; }\nBENCHMARK(f);\n"
        "BENCHMARK_F(A, b)(benchmark::State& s) { 1'000; }\n"}},
      {"cmake_script",
       [](std::string_view text) { check_source("cmake", "CMakeLists.txt", text); },
       {"tests/fixtures/*/CMakeLists.txt"},
       {"#[=[ a ]=]\nadd_test(NAME [[a b]] COMMAND \"c\\n\" (d))\n"}},
  };
}

}  // namespace assay::fuzz
