#include "support/javascript.hpp"

#include <filesystem>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::test {

namespace fs = std::filesystem;

NodeTest::NodeTest() : temporary(make_unique_folder("/tmp/at-").value()) {
  fs::create_directory(box.path("node_modules"));
  for (const auto& entry : fs::directory_iterator(source_path("node_modules"))) {
    if (!entry.path().filename().string().starts_with(".vite")) {
      fs::create_symlink(entry.path(), box.path("node_modules") / entry.path().filename());
    }
  }
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "ASSAY_VSCODE", "ASSAY_BROWSER",
                           "http_proxy", "HTTP_PROXY", "all_proxy", "npm_config_proxy"}) {
    environment.erase(name);
  }
  environment["ASSAY_VSCODE_HOST"] = "server";
  environment["ASSAY_BINARY"] = binary_path("assay");
  environment["TMPDIR"] = temporary;
}

NodeTest::~NodeTest() {
  remove_all(temporary);
}

void NodeTest::use_package(std::string_view name, std::string_view installed) const {
  const std::string link = join_path(box.path("node_modules"), name);
  fs::remove(link);
  fs::create_symlink(join_path(source_path("node_modules"), installed), link);
}

bool NodeTest::use_node_22() {
  const auto server = find_program("code-server", environment);
  if (server) {
    environment["PATH"] = fmt::format("{}:{}", parent_of(*server), environment["PATH"]);
  }
  return server.has_value();
}

std::string NodeTest::stop_at(Child& run, std::string_view file, int line) {
  static const Regex url(R"(ws://127\.0\.0\.1:\d+/[\w-]+)");
  const std::string notice = run.await_output("JetBrains");
  EXPECT_TRUE(use_node_22());
  const auto match = url.find(notice);
  return other({"node", source_path("tests/fixtures/stop_at.cjs"),
                std::string(match ? match->at(0) : ""), std::string(file), std::to_string(line)})
      .output;
}

Strings NodeTest::leftovers() const {
  return expand_pattern(temporary, "assay-*");
}

void HostTest::SetUp() {
  if (!find_program("code-server", environment) || !find_program("chromium", environment)) {
    GTEST_SKIP() << "needs code-server and Chromium on PATH: see ./dev env";
  }
}

}  // namespace assay::test
