#pragma once

#include "support/assay.hpp"

namespace assay::test {

/// Its workspace has the checkout's npm packages. It can reach no VS Code and no update server.
class NodeTest : public AssayTest {
 protected:
  NodeTest();
  ~NodeTest() override;

  /// Puts a package of the checkout in the place of another: `vitest5` as `vitest`. A folder of
  /// tests/versions, such as `oldest`, stands for its own version of the package.
  void use_package(std::string_view name, std::string_view installed) const;
  /// Puts the Node that comes with code-server first on PATH. False if there is none.
  [[nodiscard]] bool use_node_22();
  [[nodiscard]] bool use_node_24();
  /// Waits for a debug run's notice, stops at a line of a file, and lets it go on.
  [[nodiscard]] std::string stop_at(Child& run, std::string_view file, int line);
  /// The folders of sessions that are still there.
  [[nodiscard]] Strings leftovers() const;

  /// The folder in which assay makes those. Its name is short, as sockets need.
  std::string temporary;
};

/// Runs in the real Extension Host of code-server, and is skipped where there is none.
class HostTest : public NodeTest {
 protected:
  void SetUp() override;
};

}  // namespace assay::test
