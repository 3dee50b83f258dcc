#include "support/assay.hpp"

#include <stdexcept>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::test {
namespace {

std::string name_in(const Json& line) {
  Strings path = line["path"].texts();
  path.erase(path.begin());
  const std::string id = line["id"].text();
  const auto at = id.rfind('@');
  const bool is_repeat = at != std::string::npos && id.find("::", at) == std::string::npos;
  return (path.empty() ? "(project)" : join(path, " > ")) + (is_repeat ? id.substr(at) : "");
}

std::string verdict_in(const Json& line) {
  std::string verdict = line["flaky"].is_true() ? "flaky" : line["verdict"].text();
  if (line["reason"].exists()) {
    verdict += ":" + line["reason"].text();
  }
  return (verdict.empty() ? "-" : verdict) + (line["stale"].is_true() ? " (stale)" : "");
}

std::vector<Json> results_or_nodes(const Answer& answer) {
  const auto results = answer.lines("result");
  return results.empty() ? answer.lines("node") : results;
}

}  // namespace

std::vector<Json> Answer::lines(std::string_view type) const {
  std::vector<Json> found;
  for (const auto text : split_lines(output)) {
    const auto line = Json::parse(text);
    if (!line) {
      throw std::runtime_error(fmt::format("not JSON: {}", text));
    }
    if ((*line)["type"].text() == type) {
      found.push_back(*line);
    }
  }
  return found;
}

Verdicts Answer::verdicts() const {
  Verdicts verdicts;
  std::set<std::string> ids;
  for (const Json& line : results_or_nodes(*this)) {
    if (!ids.insert(line["id"].text()).second) {
      throw std::runtime_error("two lines for " + line["id"].text());
    }
    verdicts[name_in(line)] = verdict_in(line);
  }
  return verdicts;
}

Json Answer::operator[](std::string_view name) const {
  for (const Json& line : results_or_nodes(*this)) {
    if (name_in(line) == name) {
      return line;
    }
  }
  throw std::runtime_error(fmt::format("no '{}' in:\n{}{}", name, output.substr(0, 5000), errors));
}

std::string Answer::totals() const {
  const Json summary = lines("summary").at(0);
  return fmt::format("{} passed, {} failed, {} errored, {} skipped", summary["passed"].integer(),
                     summary["failed"].integer(), summary["errored"].integer(),
                     summary["skipped"].integer());
}

bool Answer::has_only_passes() const {
  static const Regex only_passes(R"(^[1-9]\d* passed, 0 failed, 0 errored, 0 skipped$)");
  return code == 0 && only_passes.found_in(totals());
}

std::string place(const Json& line) {
  return fmt::format("{}:{}", line["file"].text(), line["line"].integer());
}

AssayTest::AssayTest() : environment(own_environment()) {
  for (const char* name :
       {"ASSAY_STATE_DIR", "CI", "GITHUB_ACTIONS", "NO_COLOR", "GOFLAGS", "GOWORK"}) {
    environment.erase(name);
  }
  // Compilers' caches are shared with other tests, and assay's is not.
  const std::string shared = user_cache_folder(environment);
  environment.try_emplace("GOCACHE", join_path(shared, "go-build"));
  environment.try_emplace("CCACHE_DIR", join_path(shared, "ccache"));
  environment["XDG_CACHE_HOME"] = cache.path();
  environment["TERM"] = "xterm";
  environment["GOPROXY"] = "off";
  environment["GOTOOLCHAIN"] = "local";
  if (find_program("ccache", environment)) {
    // Each test builds its own copy of a fixture, and these let the copies share objects.
    environment["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache";
    environment["CCACHE_BASEDIR"] = top.path();
    environment["CCACHE_NOHASHDIR"] = "1";
  }
}

Command AssayTest::command(Strings arguments) const {
  arguments.insert(arguments.begin(), binary_path("assay"));
  return {std::move(arguments), box.path(), environment};
}

Answer AssayTest::assay(Strings arguments) const {
  return {Child(command(std::move(arguments))).wait()};
}

Answer AssayTest::run(Strings arguments) const {
  arguments.insert(arguments.begin(), {"run", "--json"});
  return assay(std::move(arguments));
}

Answer AssayTest::list(Strings arguments) const {
  arguments.insert(arguments.begin(), {"list", "--json"});
  return assay(std::move(arguments));
}

Answer AssayTest::coverage(Strings arguments) const {
  arguments.insert(arguments.begin(), {"coverage", "--json"});
  return assay(std::move(arguments));
}

void AssayTest::git(Strings arguments) const {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "user.name=test", "-c", "user.email=test@example.com"});
  const Finished ended = other(std::move(arguments));
  EXPECT_EQ(ended.code, 0) << ended.errors;
}

void AssayTest::expect_node_tests_pass(const std::string& file) const {
  const Finished node = other({"node", "--test", "--test-reporter=tap", source_path(file)});
  EXPECT_EQ(node.code, 0) << node.output;
  // Node counts a file that has no tests as one that passed, under the file's own name.
  EXPECT_THAT(node.output,
              testing::AllOf(testing::HasSubstr("# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n"),
                             testing::Not(testing::HasSubstr("ok 1 - " + source_path(file)))));
}

Finished AssayTest::other(Strings arguments) const {
  return Child({std::move(arguments), box.path(), environment}).wait();
}

void GoTest::SetUp() {
  static const Regex new_enough(R"(go1\.(2[4-9]|[3-9]\d))");
  if (!find_program("go", environment) || !new_enough.found_in(other({"go", "version"}).output)) {
    GTEST_SKIP() << "needs Go 1.24 or later on PATH: see ./dev env";
  }
}

void GoTest::write_package(std::string_view imports, std::string_view body) const {
  box.write("go.mod", "module example.com/p\n\ngo 1.22\n");
  box.write("p_test.go",
            fmt::format("package p\n\nimport (\"testing\"; {})\n\n{}\n", imports, body));
}

}  // namespace assay::test
