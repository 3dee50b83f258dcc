// Drives the assay binary as a user would.
#pragma once

#include <gmock/gmock.h>
#include <map>
#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "support/child.hpp"
#include "support/sandbox.hpp"

namespace assay::test {

/// Verdicts by name. A name is the path below the project, joined by " > "; the project itself is
/// "(project)". A verdict reads "passed", "flaky", "errored:crash", "failed (stale)" or "-".
using Verdicts = std::map<std::string, std::string>;

struct Answer : Finished {
  /// The JSON Lines of a type, in order.
  [[nodiscard]] std::vector<Json> lines(std::string_view type) const;
  /// Of the results, or else of the nodes. Throws if a node has two results.
  [[nodiscard]] Verdicts verdicts() const;
  /// The result or the node with a name. Throws if there is none.
  [[nodiscard]] Json operator[](std::string_view name) const;
  /// "3 passed, 1 failed, 0 errored, 0 skipped".
  [[nodiscard]] std::string totals() const;
  /// Whether some test passed, and none failed, errored or was skipped.
  [[nodiscard]] bool has_only_passes() const;
  /// Of an output that is one document. Null if it is not.
  [[nodiscard]] Json json() const { return Json::parse(output).value_or(Json()); }
};

/// `file:line` of a result or a node.
std::string place(const Json& line);

/// A test with a sandbox as its workspace.
class AssayTest : public testing::Test {
 protected:
  AssayTest();

  [[nodiscard]] Command command(Strings arguments) const;
  [[nodiscard]] Answer assay(Strings arguments) const;
  /// With `--json`.
  Answer run(Strings arguments = {}) const;  // NOLINT(modernize-use-nodiscard): run for effect too.
  [[nodiscard]] Answer list(Strings arguments = {}) const;
  [[nodiscard]] Answer coverage(Strings arguments = {}) const;
  /// Another program, in the sandbox.
  [[nodiscard]] Finished other(Strings arguments) const;
  /// It must succeed.
  void git(Strings arguments) const;
  /// Has `node --test` run a file of the checkout. It must have tests, and skip none.
  void expect_node_tests_pass(const std::string& file) const;

  /// With both in it, the way from a build folder to its sources is the same in every test.
  Sandbox top;
  Sandbox box{top, "work späce"};
  /// The user's cache folder.
  Sandbox cache{top, "cache"};
  Environment environment;
};

/// Skipped where there is no usable Go.
class GoTest : public AssayTest {
 protected:
  void SetUp() override;
  /// Makes the sandbox a module with one package, `p`.
  void write_package(std::string_view imports, std::string_view body) const;
};

/// Its workspace is a copy of tests/fixtures/go.
class GoFixtureTest : public GoTest {
 protected:
  GoFixtureTest() { box.copy("tests/fixtures/go"); }
};

}  // namespace assay::test
