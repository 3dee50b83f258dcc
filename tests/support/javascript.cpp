#include "support/javascript.hpp"

#include <filesystem>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::test {

namespace fs = std::filesystem;

NodeTest::NodeTest() : temporary(make_unique_folder("/tmp/at-").value()) {
  fs::create_directory(box.path("node_modules"));
  for (const auto& entry : fs::directory_iterator(source_path("node_modules"))) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(".vite") && name != ".bin") {
      fs::create_symlink(entry.path(), box.path("node_modules/" + name));
    }
  }
  fs::copy(source_path("node_modules/.bin"), box.path("node_modules/.bin"),
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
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
  const std::string set = source_path(join_path("tests/versions", installed));
  fs::create_symlink(is_folder(set) ? join_path(set + "/node_modules", name)
                                    : join_path(source_path("node_modules"), installed),
                     link);
  const Json programs = read_file(link + "/package.json").and_then(Json::parse).value()["bin"];
  const std::string program = join_path(box.path("node_modules/.bin"), name);
  fs::remove(program);
  fs::create_symlink(join_path(link, (programs.is_text() ? programs : programs[name]).text()),
                     program);
}

bool NodeTest::use_node_22() {
  const auto server = find_program("code-server", environment);
  if (server) {
    environment["PATH"] = fmt::format("{}:{}", parent_of(*server), environment["PATH"]);
  }
  return server.has_value();
}

bool NodeTest::use_node_24() {
  const std::string folder = value_of(own_environment(), "ASSAY_TEST_NODE_24");
  if (!folder.empty()) {
    environment["PATH"] = fmt::format("{}:{}", folder, environment["PATH"]);
  }
  return !folder.empty();
}

std::string NodeTest::stop_at(Child& run, std::string_view file, int line) {
  static const Regex url(R"(ws://127\.0\.0\.1:\d+/[\w-]+)");
  const std::string notice = run.await_output("JetBrains");
  const auto match = url.find(notice);
  return other({"node", "--experimental-websocket", source_path("tests/fixtures/stop_at.cjs"),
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
