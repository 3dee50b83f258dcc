// The real @vscode/test-cli and @vscode/test-electron launch tests/fixtures/desktop, and so does
// assay. The stand-in lies in their cache, so neither asks the update server.

#include <gmock/gmock.h>

#include "base/fs/paths.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

constexpr std::string_view k_cached = ".vscode-test/vscode-linux-x64-1.96.0";

/// What each tool chooses for itself.
bool is_tools_own(std::string_view word) {
  const std::string_view name = split(word, '=').front();
  return name.starts_with("ASSAY_") || name.starts_with("npm_") ||
         name.starts_with("--extensionTestsPath") ||
         is_one_of(name, {"--user-data-dir", "--extensions-dir", "--disable-telemetry",
                          "--no-cached-data", "TMPDIR", "VSCODE_TEST_OPTIONS", "PATH", "PWD",
                          "NODE", "INIT_CWD", "COLOR", "EDITOR", "SHLVL", "_"});
}

class LaunchOracle : public NodeTest {
 protected:
  LaunchOracle() {
    box.copy("tests/fixtures/extension");
    box.remove(".vscode-test.json");
    EXPECT_TRUE(make_folders(box.path(".vscode-test")));
    EXPECT_EQ(
        other({"cp", "-R", source_path("tests/fixtures/desktop"), std::string(k_cached)}).code, 0);
    box.write(join_path(k_cached, "is-complete"), "");
    box.write_script(join_path(k_cached, "bin/code"), R"sh(exec "$(dirname "$0")/../code" "$@")sh");
    box.write("test/a.test.js",
              R"(const ran = (word) => require("fs").appendFileSync(process.env.RAN, word + " ");
      (globalThis.suite ?? describe)("Cart", () => {
        const add = globalThis.test ?? it;
        add("adds", function () { ran(`adds:${this.timeout()}:${this.retries()}:${globalThis.loaded}`); });
        add("fails", () => { ran("fails"); if (process.env.FAIL) throw new Error(); });
        add("last", () => ran("last"));
      });)");
    box.write(
        "test/b.test.js",
        R"((globalThis.test ?? it)("b", () => require("fs").appendFileSync(process.env.RAN, "b "));)");
    box.write("load.js", "globalThis.loaded = 'loaded';");
    for (const char* file : {"one/a", "two/a", "profile/User/settings.json", "others/a.b/mark"}) {
      box.write(file, file);
    }
    environment["ASSAY_VSCODE_HOST"] = "desktop";
    environment["ASSAY_VSCODE_UPDATE_URL"] = "file:///offline";
    environment["DISPLAY"] = ":unused";
    environment["VSCODE_DEMO"] = environment["REMOVED"] = "inherited";
    environment["LAUNCH_LOG"] = outside.path("launches");
    environment["RAN"] = outside.path("ran");
  }

  /// The exit, the tests that ran, and each launch with its arguments, variables, folder and
  /// profile.
  Strings account_of(const Finished& finished) {
    Strings facts{finished.code == 0 ? "succeeds" : "fails"};
    const std::string ran =
        outside.exists("ran") ? outside.read("ran") : finished.output + finished.errors;
    // The two find files in different orders.
    for (const std::string_view word : split(ran, ' ')) {
      facts.emplace_back(word);
    }
    std::ranges::sort(facts);
    const std::string log = outside.exists("launches") ? outside.read("launches") : "";
    for (const auto line : split_lines(log)) {
      add_launch(Json::parse(line).value(), facts);
    }
    outside.remove("ran");
    outside.remove("launches");
    return facts;
  }

  void expect_same(std::string_view script) {
    box.write("package.json",
              replace_all(
                  manifest, R"("main")",
                  fmt::format(
                      R"("scripts": {{"test": "{}"}}, "devDependencies": {{"mocha": "*"}}, "main")",
                      script)));
    const Strings theirs = account_of(other({"npm", "test"}));
    EXPECT_EQ(account_of(assay({"run"})), theirs);
    EXPECT_GT(theirs.size(), 10);
  }

  Sandbox outside;
  std::string manifest = read_file(source_path("tests/fixtures/extension/package.json")).value();

 private:
  static void add_launch(const Json& launch, Strings& facts) {
    const Strings words = launch["words"].texts();
    const bool installs = std::ranges::count(words, "--install-extension") > 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const bool is_profile =
          at > 0 && is_one_of(words[at - 1], {"--user-data-dir", "--extensions-dir"});
      if (!is_tools_own(words[at]) && !is_profile) {
        facts.push_back(words[at]);
      }
    }
    if (installs) {
      return;
    }
    for (const auto& [name, value] : launch["env"].members()) {
      if (!is_tools_own(name)) {
        facts.push_back(name + "=" + value.text());
      }
    }
    append(facts, {launch["folder"].text(), launch["profile"].dump(), launch["version"].text()});
  }
};

TEST_F(LaunchOracle, EachKeyOfTheConfigurationLaunchesAlike) {
  for (
      const char* keys : {
          R"(launchArgs: ["one", "--disable-extensions", "--locale", "de", "two"], workspaceFolder: "test")",
          R"(launchArgs: ["--user-data-dir", "profile", "--extensions-dir=others", "--folder-uri", `file://${process.cwd()}/one`])",
          R"(env: { GIVEN: "given", REMOVED: undefined, FAIL: "1" }, mocha: { bail: true, retries: 1 })",
          R"(extensionDevelopmentPath: ["."], mocha: { ui: "bdd", timeout: 77, preload: "./load.js", grep: "adds|b" })",
          R"(installExtensions: ["some.one", "some.other@1.2.3"], mocha: { require: ["./load.js"] })",
          R"(useInstallation: { fromPath: ".vscode-test/vscode-linux-x64-1.96.0/code" }, label: "own")",
      }) {
    SCOPED_TRACE(keys);
    box.write(
        ".vscode-test.mjs",
        fmt::format(R"(export default {{ files: "test/*.js", version: "1.96.0", {} }};)", keys));
    expect_same("vscode-test");
  }
}

TEST_F(LaunchOracle, EachFlagLaunchesAlike) {
  box.write(".vscode-test/user-data/User/settings.json", "prepared by a script");
  box.write(
      "conf/other.json",
      R"([{"label": "a", "files": "../test/a*", "extensionDevelopmentPath": "..", "mocha": {"timeout": 55}},
    {"label": "b", "files": "../test/b*", "extensionDevelopmentPath": ".."}])");
  box.write(".vscode-test.json", R"({"files": "test/*.js"})");
  for (const char* flags :
       {"--config conf/other.json --label a --timeout 99", "--grep adds --invert",
        "--fgrep last --file ./load.js", "--run test/a.test.js --retries 2 --timeout 99",
        "--install-extensions some.one"}) {
    SCOPED_TRACE(flags);
    expect_same(fmt::format("vscode-test --code-version 1.96.0 {}", flags));
  }
}

TEST_F(LaunchOracle, EachOptionOfRunTestsLaunchesAlike) {
  box.write("index.js", R"(const Mocha = require("mocha");
    exports.run = () => new Promise((resolve, reject) => {
      new Mocha().addFile(__dirname + "/test/a.test.js").run((failures) => (failures ? reject() : resolve()));
    });)");
  for (
      const char* options : {
          R"(version: "1.96.0", launchArgs: ["one", "two", "--user-data-dir=profile"], extensionTestsEnv: { FAIL: "1" })",
          R"(vscodeExecutablePath: await downloadAndUnzipVSCode("1.96.0"))",
          R"(version: "1.96.0", cachePath: ".vscode-test", platform: "linux-x64", timeout: 1000)",
      }) {
    SCOPED_TRACE(options);
    box.write(
        "launch.mjs",
        fmt::format(R"(import {{ downloadAndUnzipVSCode, runTests }} from "@vscode/test-electron";
      await runTests({{ extensionDevelopmentPath: process.cwd(), extensionTestsPath: `${{process.cwd()}}/index`, {} }});)",
                    options));
    expect_same("node launch.mjs");
  }
}

}  // namespace
}  // namespace assay::test
