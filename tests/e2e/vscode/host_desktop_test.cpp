// The desktop build cannot be installed from a package, so these tests use tests/fixtures/desktop
// and tests/fixtures/update_server.cjs. They also cover what does not depend on the kind of host.

#include <gmock/gmock.h>
#include <csignal>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

class Desktop : public NodeTest {
 protected:
  Desktop() {
    box.copy("tests/fixtures/extension");
    box.write("test/a.test.js", "test('a', () => {});");
    outside.copy("tests/fixtures");
    environment["ASSAY_VSCODE_HOST"] = "desktop";
    environment["ASSAY_VSCODE"] = outside.path("desktop/code");
    environment["DISPLAY"] = ":unused";
    environment["LAUNCH_LOG"] = outside.path("launches");
  }

  [[nodiscard]] std::vector<Json> launches() const {
    std::vector<Json> found;
    const std::string log = outside.exists("launches") ? outside.read("launches") : "";
    for (const auto line : split_lines(log)) {
      found.push_back(Json::parse(line).value());
    }
    return found;
  }

  void set_scripts(std::string_view scripts) const {
    box.edit("package.json", R"("main")", fmt::format(R"("scripts": {}, "main")", scripts));
  }

  /// The cause and the remedy, given before anything is launched.
  void expect_refusal(const Strings& arguments, std::string_view cause, std::string_view remedy) {
    const Answer answer = run(arguments);
    EXPECT_EQ(answer.code, 2);
    EXPECT_THAT(answer.errors, AllOf(HasSubstr(cause), HasSubstr(remedy)));
    EXPECT_THAT(launches(), IsEmpty());
  }

  Sandbox outside;
};

TEST_F(Desktop, EachKeyOfTestCliTakesEffect) {
  box.remove(".vscode-test.json");
  box.write("data/two.code-workspace", "{}");
  box.write("setup.js",
            "exports.mochaGlobalSetup = () => { globalThis.prepared = 'prepared'; };"
            "exports.mochaGlobalTeardown = () => require('fs').writeFileSync('.torn', '');");
  box.write(".vscode-test.mjs", R"(import { defineConfig } from "@vscode/test-cli";
    export default defineConfig({ tests: [{
      files: ["test/*.test.js"], workspaceFolder: "data/two.code-workspace",
      launchArgs: ["--disable-extensions", "--user-data-dir", "mine"],
      env: { GIVEN: "given", REMOVED: undefined }, installExtensions: ["some.one"],
      mocha: { ui: "bdd", preload: "./setup.js", reporter: "not-installed", timeout: 1234 },
    }], coverage: {} });)");
  box.write("test/a.test.js", R"(it("a", function () {
    console.log(prepared, process.env.GIVEN, process.env.REMOVED, this.timeout());
    throw new Error("a failure does not skip the teardown");
  });)");
  box.edit("package.json", R"("main")", R"("extensionDependencies": ["some.other"], "main")");
  environment["REMOVED"] = "still here";
  const Answer answer = run();
  EXPECT_EQ(answer["test/a.test.js > a"]["output"].text(), "prepared given undefined 1234\n");
  EXPECT_TRUE(box.exists(".torn"));
  const auto all = launches();
  ASSERT_EQ(all.size(), 2);
  EXPECT_THAT(all[0]["words"].texts(), IsSupersetOf({"some.one", "some.other"}));
  EXPECT_THAT(all[1]["words"].texts(),
              AllOf(Contains(box.path("data/two.code-workspace")), Contains("--disable-extensions"),
                    Contains(StartsWith("--user-data-dir=" + temporary)), Not(Contains("mine"))));
}

TEST_F(Desktop, EveryFormOfTheFileIsRead) {
  const std::string one = R"({"files": "test/*.test.js"})";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {".vscode-test.json", "\xEF\xBB\xBF[\r\n" + one + "]\r\n"},
           {".vscode-test.js", "module.exports = " + one},
           {".vscode-test.cjs", "module.exports = Promise.resolve({tests: [" + one + "]})"}}) {
    box.write(name, text);
    EXPECT_EQ(run().verdicts(), (Verdicts{{"test/a.test.js > a", "passed"}})) << name;
    box.remove(name);
  }
}

TEST_F(Desktop, LabelsChooseConfigurationsAndAFailingOneStopsNoOther) {
  box.write("test/b.test.js", "test('b', () => { throw new Error(); });");
  box.write(".vscode-test.json", R"([{"label": "slow", "files": "test/b*"},
    {"label": "quick", "files": "test/a*"}])");
  expect_refusal({"--label", "fast"}, "no configuration has the label 'fast'", "'slow', 'quick'");
  EXPECT_EQ(run({"--label", "quick"}).verdicts(),
            (Verdicts{{"quick > test/a.test.js > a", "passed"}}));
  EXPECT_EQ(run({"test/b.test.js"}).verdicts(),
            (Verdicts{{"slow > test/b.test.js > b", "failed"}}));
  EXPECT_EQ(launches().size(), 2);
  EXPECT_EQ(run().totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  set_scripts(R"({"test": "xvfb-run -a vscode-test -l quick --timeout 77"})");
  box.write("test/a.test.js", "test('a', function () { console.log(this.timeout()); });");
  const auto results = run().lines("result");
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0]["output"].text(), "77\n");
}

TEST_F(Desktop, ARunTestScriptGivesItsLaunchOptionsAndItsIndexTheMochaSettings) {
  box.remove(".vscode-test.json");
  set_scripts(R"({"test": "FROM_SCRIPT=1 node ./launch.mjs"}, "devDependencies": {"mocha": "*"})");
  box.write("launch.mjs", R"(import { runTests } from "@vscode/test-electron";
    import fs from "fs"; import os from "os";
    const workspace = fs.mkdtempSync(os.tmpdir() + "/workspace-");
    fs.writeFileSync(workspace + "/made.txt", "made");
    await runTests({ extensionDevelopmentPath: process.cwd(), extensionTestsPath: "test/index",
                     launchArgs: [workspace], extensionTestsEnv: { GIVEN: "2" } });
    fs.rmSync(workspace, { recursive: true });)");
  box.write("test/index.js", R"(const Mocha = require("mocha");
    exports.run = () => new Promise((resolve, reject) => {
      const mocha = new Mocha({ ui: "tdd", timeout: 3, grep: process.env.TEST_GREP });
      mocha.timeout(30000).addFile(__dirname + "/a.test.js");
      mocha.run((failures) => (failures ? reject(new Error("failed")) : resolve()));
    });)");
  box.write("test/a.test.js", R"(test("a", () => { throw new Error(); });
    test("b", function () {
      const made = require("fs").readFileSync(require("vscode").words[0] + "/made.txt", "utf8");
      console.log(process.env.FROM_SCRIPT, process.env.GIVEN, this.timeout(), made);
    });)");
  environment["TEST_GREP"] = "nothing";
  environment["TOKEN"] = "s3cr3t-of-the-user";
  EXPECT_EQ(run().totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(other({"grep", "-rlF", environment["TOKEN"], ".assay", cache.path()}).output, "");
  const auto results = run({"test/a.test.js:3"}).lines("result");
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0]["output"].text(), "1 2 30000 made\n");

  box.write("test/index.js", "exports.run = async () => {};");
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(Desktop, BadInputIsRefusedBeforeAnyLaunch) {
  EXPECT_EQ(run({"test/missing.test.js"}).code, 3);
  EXPECT_EQ(run({"extension.js:1"}).code, 3);
  expect_refusal({"--code-version", "newest"}, "'newest' is not a version", "such as 1.96.0");
  expect_refusal({"--code-version", "1.50.0"}, "would not load", "widen the range");
  expect_refusal({"--vsix", "none.vsix"}, "none.vsix does not exist", "vsce package");
  box.edit("package.json", "^1.96.0", "^one");
  expect_refusal({}, "engines.vscode", R"(such as "^1.96.0")");
  box.edit("package.json", "^one", "^1.96.0");
  box.write(".vscode-test.json", R"({"files": "none/*.js"})");
  expect_refusal({}, "no test file matches none/*.js", R"(Correct "files")");
  box.write(".vscode-test.json", R"({"files": })");
  expect_refusal({}, ".vscode-test.json cannot be read", "correct it");
}

TEST_F(Desktop, AHostThatNeverConnectsGivesItsLastLines) {
  outside.write_script("desktop/code", "echo 'no GPU today'; exec tail -f /dev/null");
  box.write("assay.toml", "[js]\nstartup_timeout = '500ms'");
  EXPECT_THAT(run().errors, AllOf(HasSubstr("did not connect within 500ms"),
                                  HasSubstr("no GPU today"), HasSubstr("For a bug report")));
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_F(Desktop, WithNoDisplayItRunsUnderXvfb) {
  environment.erase("DISPLAY");
  EXPECT_EQ(run().code, 0);
  EXPECT_THAT(launches().at(0)["display"].text(), testing::MatchesRegex(":[0-9]+"));
}

TEST_F(Desktop, DoctorFlagsTypesAboveTheFloor) {
  box.edit("package.json", R"("main")", R"("devDependencies": {"@types/vscode": "*"}, "main")");
  EXPECT_EQ(assay({"doctor"}).code, 0);
  box.edit("package.json", "^1.96.0", ">=1.90.2 <2");
  EXPECT_THAT(assay({"doctor"}).output, HasSubstr("@types/vscode is 1.96.0, above 1.90.2"));
  box.write("package-lock.json", R"({"packages": {"": {"engines": {"vscode": "^1.96.0"}},
    "node_modules/@types/vscode": {"version": "1.99.0"}}})");
  EXPECT_THAT(assay({"doctor"}).output, AllOf(HasSubstr("@types/vscode is 1.99.0"),
                                              HasSubstr("^1.96.0 in package-lock.json")));
}

TEST_F(Desktop, AHostThatHasRunTestsServesNoLaterRunUnlessThatIsAskedFor) {
  box.write("test/a.test.js",
            "test('a', () => console.log(globalThis.runs = (globalThis.runs ?? 0) + 1));");
  for (const auto& [setting, second] : {std::pair{"", "1\n"}, {"reuse_host = true", "2\n"}}) {
    box.write("assay.toml", fmt::format("[js]\n{}", setting));
    box.write(".requests", "a\na\n");
    const Answer answer{other({binary_path("tests/warm_owner"), ".requests"})};
    EXPECT_EQ(answer.lines("result").at(1)["output"].text(), second);
  }
}

TEST_F(Desktop, AMochaPatternCanStartAtTheSuite) {
  box.write(
      "test/a.test.js",
      "for (const name of ['Cart', 'My Cart']) suite(name, () => { test('adds', () => {}); });");
  EXPECT_EQ(run({"--grep", "^Cart adds$"}).verdicts(),
            (Verdicts{{"test/a.test.js > Cart > adds", "passed"}}));
}

TEST_F(Desktop, TheMachinesProfileIsOnlyCopied) {
  environment["HOME"] = outside.path("home");
  environment.erase("XDG_CONFIG_HOME");
  outside.write("dotfiles/settings.json", "mine");
  outside.write("home/.vscode/extensions/a.b/mark", "installed");
  outside.write("home/.config/Code/User/keybindings.json", "[]");
  ASSERT_TRUE(make_symbolic_link(outside.path("dotfiles/settings.json"),
                                 outside.path("home/.config/Code/User/settings.json")));
  box.write(".vscode-test.json",
            R"({"files": "test/*.js", "useInstallation": {"fromMachine": true}})");
  box.write("test/a.test.js", R"(test("a", () => {
    const profile = require("vscode").words.find((word) => word.startsWith("--user-data-dir="));
    require("fs").writeFileSync(profile.split("=")[1] + "/User/settings.json", "changed");
  });)");
  EXPECT_EQ(run().code, 0);
  EXPECT_THAT(launches().at(0)["profile"].texts(), ElementsAre("mine", "installed"));
  EXPECT_EQ(outside.read("dotfiles/settings.json"), "mine");
}

TEST_F(Desktop, TheBridgeRunsOnTheNodeOfTheOldestHost) {
  const std::string folder = value_of(own_environment(), "ASSAY_TEST_NODE_16");
  if (folder.empty()) {
    GTEST_SKIP() << "ASSAY_TEST_NODE_16 is not set";
  }
  outside.write_script("desktop/old",
                       fmt::format(R"sh(exec '{}/node' "$(dirname "$0")/code" "$@")sh", folder));
  environment["ASSAY_VSCODE"] = outside.path("desktop/old");
  box.write("test/a.test.js", R"(test("a", () => console.log(require("../extension.js")));
    test("b", () => require("assert").deepStrictEqual([1], [2]));
    test("c", function (done) { this.timeout(1); });)");
  for (const Strings& flags : {Strings(), Strings{"--per-test"}}) {
    const Answer answer = run(flags);
    EXPECT_EQ(answer.totals(), "1 passed, 1 failed, 1 errored, 0 skipped") << answer.errors;
    EXPECT_EQ(place(answer["test/a.test.js > b"]), "test/a.test.js:2");
  }
  EXPECT_THAT(launches().at(0)["node"].text(), StartsWith("v16.13."));
}

class Download : public Desktop {
 protected:
  void serve(Strings faults = {}) {
    faults.insert(faults.begin(), {"node", "update_server.cjs", outside.path("desktop")});
    server.emplace(Command{faults, outside.path(), environment});
    await_file(outside.path("address"));
    environment.erase("ASSAY_VSCODE");
    environment["ASSAY_VSCODE_UPDATE_URL"] = outside.read("address");
  }

  [[nodiscard]] Strings cached() const {
    Strings names;
    for (const FolderEntry& entry : list_folder(cache.path("assay/vscode"))) {
      names.push_back(entry.name);
    }
    return names;
  }

  std::optional<Child> server;
};

TEST_F(Download, TheDefaultIsTheNewestThatTheExtensionSupports) {
  serve();
  outside.write("mirror", "");
  const auto version = [&] { return run().lines("host").at(0)["version"].text(); };
  EXPECT_EQ(version(), "1.120.0");
  box.edit("package.json", "^1.96.0", ">=1.90.0 <1.100.0");
  EXPECT_EQ(version(), "1.96.0");
  box.edit("package.json", ">=1.90.0 <1.100.0", "^1.121.0");
  EXPECT_EQ(version(), "1.121.0-insider");
}

TEST_F(Download, InsidersIsFetchedAgainForANewCommitAndACommitOnlyOnce) {
  serve();
  const auto is_fetched = [&](const std::string& version) {
    const Answer answer = run({"--code-version", version});
    EXPECT_EQ(answer.code, 0) << answer.errors;
    return contains(answer.errors, "downloading");
  };
  EXPECT_TRUE(is_fetched("insiders"));
  EXPECT_FALSE(is_fetched("insiders"));
  outside.write("commit", "second");
  EXPECT_TRUE(is_fetched("insiders"));
  EXPECT_FALSE(is_fetched("1.121.0-insider"));
  EXPECT_TRUE(is_fetched(std::string(40, '1')));
  EXPECT_FALSE(is_fetched(std::string(40, '1')));
  EXPECT_TRUE(is_fetched("1.120.0-unreleased"));
  EXPECT_THAT(outside.read("requests.log"), HasSubstr("/1.120.0/linux-x64/stable?released=false"));
}

TEST_F(Download, TheFloorIsFetchedOnceAndABadTransferIsTriedAgain) {
  serve({"cut", "corrupt"});
  box.write("assay.toml", "[js]\nversions = ['floor']");
  const Answer first = run();
  EXPECT_EQ(first.code, 0) << first.errors;
  EXPECT_THAT(first.errors, AllOf(HasSubstr("downloading VS Code 1.96.0"), HasSubstr("checksum")));
  EXPECT_THAT(cached(), ElementsAre("vscode-linux-x64-1.96.0"));
  outside.remove("requests.log");
  EXPECT_EQ(run().lines("host").at(0)["version"].text(), "1.96.0");
  EXPECT_FALSE(outside.exists("requests.log"));
}

TEST_F(Download, AListOfVersionsRunsInEachAndOfflineTheNearestIsNamed) {
  serve();
  Strings versions;
  for (const Json& host :
       run({"--code-version", "stable", "--code-version", "insiders"}).lines("host")) {
    versions.push_back(host["version"].text());
  }
  EXPECT_THAT(versions, testing::UnorderedElementsAre("1.120.0", "1.121.0-insider"));
  server.reset();
  EXPECT_THAT(assay({"run", "--code-version", "floor"}).output,
              HasSubstr("VS Code 1.120.0 (desktop), not the 1.96.0 that was asked for"));
}

TEST_F(Download, AnInterruptedOneIsNeverTakenForAWholeOne) {
  serve({"stall", "corrupt", "corrupt", "corrupt"});
  Child child(command({"run"}));
  server->await_output("stalled");
  child.signal(SIGKILL);
  child.wait();
  const Answer spoiled = run();
  EXPECT_EQ(spoiled.code, 2);
  EXPECT_THAT(spoiled.errors, HasSubstr("could not download VS Code 1.120.0"));
  EXPECT_THAT(cached(), IsEmpty());
  EXPECT_EQ(run().code, 0);
}

TEST_F(Download, ItRemovesNothingFromACacheThatItShares) {
  serve();
  box.write("assay.toml", "[js]\ncache = 'shared'\n");
  box.write("shared/vscode-linux-x64-1.120.0/notes.txt", "mine");
  EXPECT_THAT(run().errors, HasSubstr("no complete download"));
  EXPECT_EQ(box.read("shared/vscode-linux-x64-1.120.0/notes.txt"), "mine");
}

TEST_F(Download, ItGoesThroughNpmsProxy) {
  serve();
  environment["npm_config_proxy"] = environment["ASSAY_VSCODE_UPDATE_URL"];
  environment.erase("no_proxy");
  environment.erase("NO_PROXY");
  EXPECT_EQ(run().code, 0);
  // Only a proxy is asked for a whole URL.
  EXPECT_THAT(outside.read("requests.log"), StartsWith("http://127.0.0.1:"));
}

using Server = HostTest;

TEST_F(Server, AMissingBrowserNamesTheRemedy) {
  box.copy("tests/fixtures/extension");
  box.write("test/a.test.js", "test('a', () => {});");
  environment["ASSAY_BROWSER"] = "no-such-browser";
  EXPECT_THAT(run().errors, HasSubstr("there is no browser at no-such-browser: correct"));
}

using Debug = HostTest;

TEST_F(Debug, InNodeABreakpointIsHitAndAPortInUseIsNamed) {
  box.write("package.json", R"({"scripts": {"test": "mocha"}})");
  box.write("test/a.test.js",
            "it('case (e)', () => {\n  Date.now();\n});\nit('case e', () => {});");
  Child child(command({"debug", "--json", "--wait", "--port", "0", "test/a.test.js:1"}));
  const std::string notice = child.await_output("JetBrains");
  const std::string port = std::to_string(std::stoi(notice.substr(notice.find("0.0.1:") + 6)));
  EXPECT_THAT(assay({"debug", "--port", port}).errors, HasSubstr(port + " of 127.0.0.1 is in use"));
  EXPECT_EQ(stop_at(child, "/a.test.js", 2), "stopped at 2\n");
  EXPECT_EQ(Answer{child.wait()}.verdicts(), (Verdicts{{"test/a.test.js > case (e)", "passed"}}));
}

}  // namespace
}  // namespace assay::test
