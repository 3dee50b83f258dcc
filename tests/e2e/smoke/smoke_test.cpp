// The realm, the command and its reports. tests/smoke has what is particular to each profile.
#include <gmock/gmock.h>

#include <csignal>

#include "base/fs/paths.hpp"
#include "support/language_client.hpp"
#include "support/smoking.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Smoke : public SmokeTest {
 protected:
  /// "pass threw pass", for the calls of the hover.
  static std::string outcomes(const Answer& answer) {
    Strings words;
    for (const Json& record : answer.json()["records"].items()) {
      if (record["hookId"].text() == "hover:tip") {
        words.push_back(
            record[record["failureReason"].exists() ? "failureReason" : "status"].text());
      }
    }
    return join(words, " ");
  }

  static Json cause(const Answer& answer) { return answer.json()["causes"].items().at(0); }

  void expect_one_failure(std::string_view body, const std::string& reason, const char* message,
                          const Strings& arguments = {}) const {
    write_hover(body);
    const Answer answer = smoke(arguments);
    EXPECT_EQ(answer.code, 1) << body << answer.errors;
    ASSERT_EQ(outcomes(answer), "pass " + reason + " pass") << body;
    EXPECT_THAT(cause(answer)["message"].text(), HasSubstr(message));
  }

  void expect_refusal(const Strings& arguments, const char* message) const {
    const Answer answer = smoke(arguments);
    EXPECT_EQ(answer.code, 2) << message;
    EXPECT_EQ(answer.output, "");
    EXPECT_THAT(answer.errors, HasSubstr(message));
  }
};

TEST_F(Smoke, TheEnvelopeIsVersionOneAndNeedsNoNode) {
  environment["PATH"] = "";
  write_hover("throw new Error('no')");
  const Answer answer = smoke();
  const Json envelope = answer.json();
  EXPECT_EQ(envelope["schemaVersion"].integer(), 1);
  EXPECT_EQ(envelope["extensionId"].text(), "ext.me.hello");
  EXPECT_EQ(envelope["extensionVersion"].text(), "1.2.3");
  EXPECT_THAT(answer.output,
              HasSubstr(R"("passed":3,"failed":1,"skipped":0,"hooks":2,"invocations":4)"));
  const Json hook = envelope["perHook"].items().at(1);
  EXPECT_EQ(hook["kind"].text(), "hover");
  EXPECT_EQ(hook["firstFailure"]["input"].text(), "verseIds[1]");
  EXPECT_EQ(place(hook["firstFailure"]), "dist/main.js:2");
  EXPECT_TRUE(hook["avgDurationMs"].is_number());
  EXPECT_FALSE(box.exists(".assay"));
}

TEST_F(Smoke, AnEndlessLoopCostsOneCall) {
  const Strings briefly{"--timeout=300"};
  expect_one_failure("for (;;) try { for (;;); } catch {}", "timeout", "within 300 ms", briefly);
  EXPECT_EQ(cause(smoke(briefly))["stack"].items().at(0)["function"].text(), "hover");
  EXPECT_THAT(assay({"smoke", "--timeout=300", "--include-values"}).output,
              HasSubstr("input: 43003016"));
  expect_one_failure("for (;;) await null", "timeout", "within 300 ms", briefly);
  expect_one_failure(
      "const long = 'a'.repeat(1 << 24); for (;;) long.indexOf('a'.repeat(999) + 'b')", "timeout",
      "within 300 ms", briefly);
  expect_one_failure("/(a+)+$/.test('a'.repeat(99) + 'b')", "timeout", "within 300 ms", briefly);
  expect_one_failure("return {get toJSON() { for (;;); }}", "timeout", "within 300 ms", briefly);
}

TEST_F(Smoke, WaitingTakesNoRealTimeButCounts) {
  const Strings hour{"--timeout", "3600000"};
  expect_one_failure("await new Promise(() => {})", "timeout", "within 3600000 ms", hour);
  expect_one_failure("await new Promise((go) => setTimeout(go, 2001))", "timeout",
                     "within 2000 ms");
  write_hover(
      "const start = new Date(); await new Promise((go) => setTimeout(go, 60000));"
      "if (Date.now() - start < 60000) throw 1");
  const Json hook = smoke(hour).json()["perHook"].items().at(1);
  EXPECT_EQ(hook["passed"].integer(), 3);
  EXPECT_GE(hook["p95Ms"].number(), 60000);
  EXPECT_LT(hook["p50Ms"].number(), 60000);
}

TEST_F(Smoke, EachExcessCostsOneCall) {
  expect_one_failure("const all = []; for (;;) try { all.push({all}); } catch {}", "threw",
                     "more than 64 MiB", {"--timeout=60000"});
  expect_one_failure("new ArrayBuffer(1 << 30)", "threw", "more than 64 MiB");
  expect_one_failure("const down = () => 1 + down(); down()", "threw", "stack overflow");
  expect_one_failure("const down = async () => 1 + await down(); await down()", "threw",
                     "stack overflow");
  expect_one_failure("for (;;) setTimeout(() => {}, 1)", "threw", "more than 256 timers");
  expect_one_failure("const list = []; list.push(list); return list", "invalid-return", "cyclic");
  expect_one_failure("return [{kind: 'text', text: 'x'.repeat(9 << 20)}]", "invalid-return",
                     "8 MiB");
  expect_one_failure("let a = []; for (let i = 0; i < 60; i++) a = [a, a]; return a",
                     "invalid-return", "200,000 values", {"--include-values", "--timeout=60000"});
  write_hover("new ArrayBuffer(32 << 20); const down = (n) => n && down(n - 1); down(1000)");
  EXPECT_EQ(outcomes(smoke()), "pass pass pass");
}

TEST_F(Smoke, WhatACallLeavesBehindIsItsOwnFailure) {
  expect_one_failure("Promise.reject(new Error('lost'))", "threw", "uncaught Error: lost");
  expect_one_failure("setTimeout(() => { throw new Error('late'); }, 9e6)", "threw", "late");
  expect_one_failure("setTimeout(() => api.notes.list().catch(() => {}), 300)",
                     "permission-violation", "notes:read");
}

TEST_F(Smoke, ACrashOfTheRealmCostsOneCallAndAStopEndsIt) {
  write_hover("console.log('looping'); for (;;);");
  for (const bool crashes : {true, false}) {
    Command merged = command({"smoke", "--json", "--output=report", "--timeout=60000"});
    merged.arguments.insert(merged.arguments.begin(), {"sh", "-c", R"(exec "$@" 2>&1)", "sh"});
    Child child(merged);
    child.await_output("[ext.me.hello] looping");
    const auto child_of = [](pid_t pid) {
      return std::stoi(read_file(fmt::format("/proc/{0}/task/{0}/children", pid)).value());
    };
    const pid_t realm = child_of(child_of(child.pid()));
    crashes ? kill(realm, SIGKILL) : kill(child.pid(), SIGINT);
    EXPECT_EQ(child.wait().code, crashes ? 1 : 130);
    EXPECT_TRUE(await_end(realm));
  }
  const Answer report{{.output = box.read("report")}};
  EXPECT_EQ(outcomes(report), "pass threw pass");
  EXPECT_THAT(cause(report)["message"].text(), HasSubstr("the realm was killed by SIGKILL"));
}

TEST_F(Smoke, AFailedActivationIsAFailure) {
  for (const char* rest : {"throw new Error('no')", "for (;;) Date();", "} syntax {"}) {
    write_hover("", rest);
    const Answer answer = smoke();
    EXPECT_EQ(answer.code, 1) << rest;
    EXPECT_EQ(cause(answer)["hookIds"].texts(), Strings{"lifecycle:activate"});
    EXPECT_EQ(place(cause(answer)), "dist/main.js:9") << rest;
  }
}

TEST_F(Smoke, StacksAreMappedToTheSources) {
  const std::string esbuild = source_path("node_modules/.bin/esbuild");
  box.write("src/fail.ts",
            "export function fail(why: string): never {\n  why += "
            "'📖📖📖📖📖📖📖📖📖📖📖📖📖📖📖📖';\n  throw new Error(why);\n}\n");
  box.write("src/main.ts",
            "import {fail} from './fail';\nexport function activate() {\n  fail('no');\n}\n");
  for (const char* map : {"--sourcemap", "--sourcemap=inline", "--sourcemap=external"}) {
    box.remove("dist");
    ASSERT_EQ(other({esbuild, "src/main.ts", "--bundle", "--minify", "--charset=utf8",
                     "--format=cjs", map, "--outdir=dist"})
                  .code,
              0);
    const auto stack = cause(smoke())["stack"].items();
    EXPECT_EQ(place(stack.at(0)), "src/fail.ts:3");
    EXPECT_EQ(place(stack.at(1)), "src/main.ts:3");
  }
  box.write("dist/main.js.map", R"({"sources": ["a"], "mappings": "////////////,!;"})");
  EXPECT_EQ(place(cause(smoke())), "dist/main.js:1");
}

TEST_F(Smoke, NoValueIsInTheReportUnlessAskedFor) {
  box.write("smoke.corpus.json", R"({"mode": "replace", "verseIds": [43003016],
    "commandArgs": [{"who": "Zoë \"Quill\" Brightwater", "pin": 76543}], "referenceStrings": []})");
  write_hover("return [{kind: 'sesame'}]",
              R"(await api.commands.register({id: "say", title: "Say", handlerEndpoint: "say"});
    await api.runtime.expose("say", (a) => { throw new Error(`${JSON.stringify(a)} ${a.who.toUpperCase()} ${a.who.split(" ")[2]} pin${a.pin}`); });)");
  const std::string hidden = smoke().output + assay({"smoke"}).output;
  for (const char* value :
       {"43003016", "sesame", "Zo", "ZO", "Quill", "QUILL", "Brightwater", "76543"}) {
    EXPECT_THAT(hidden, Not(HasSubstr(value)));
  }
  EXPECT_THAT(hidden, HasSubstr("Error: <value>"));
  EXPECT_THAT(smoke({"--include-values"}).output,
              AllOf(HasSubstr(R"("input":"43003016")"), HasSubstr(R"("inputValue":43003016)"),
                    HasSubstr(R"("returnValue":[{"kind":"sesame"}])"), HasSubstr("BRIGHTWATER")));
  const std::string ascii = assay({"smoke", "--ascii", "--include-values"}).output;
  EXPECT_THAT(ascii, HasSubstr("Zo\\u00eb"));
  EXPECT_TRUE(std::ranges::all_of(ascii, [](char c) { return c > 0; }));
}

TEST_F(Smoke, FailuresAreGroupedByCauseWithACommandThatReplaysOne) {
  box.remove("smoke.corpus.json");
  write_manifest(R"("ui:verse-hover", "storage")");
  write_hover("} if ((await api.storage.keys()).length > 0) { throw new Error(`at ${id}`);");
  const Answer answer = smoke();
  ASSERT_EQ(answer.json()["causes"].items().size(), 1);
  EXPECT_GT(cause(answer)["count"].integer(), 3);
  environment["PATH"] = binary_path(".") + ":" + environment["PATH"];
  const Finished replay = other({"sh", "-c", cause(answer)["replay"].text()});
  EXPECT_EQ(replay.code, 1);
  EXPECT_THAT(replay.output,
              AllOf(HasSubstr("Error: at 43003016"), HasSubstr("1 passed, 1 failed")));
  EXPECT_EQ(smoke({"--hook", "other"}).code, 3);
  EXPECT_EQ(smoke({"--hook", "tip", "--input", "verseIds[999]"}).code, 3);
  EXPECT_EQ(outcomes(smoke({"--exclude", "hover:*"})), "skip");
}

TEST_F(Smoke, AConditionOfTheUsersOwnGetsEveryInput) {
  box.write("smoke.corpus.json", R"({"storage": [{"id": "mine", "entries": [["k", "1"]]}]})");
  write_manifest(R"("ui:verse-hover", "storage")");
  write_hover("} if (await api.storage.get('k') && id === 66022021) { throw 1;");
  EXPECT_THAT(assay({"smoke"}).output,
              AllOf(HasSubstr("under: storage: mine"), HasSubstr(", 1 failed")));
}

TEST_F(Smoke, WhatTheHostWouldSwallowIsAWarning) {
  write_hover("try { Buffer.from(''); } catch (error) { console.error(error); }",
              "exports.deactivate = () => api.notes.list();");
  const Answer answer = smoke();
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(answer.errors,
              AllOf(HasSubstr("warning: the extension has caught and logged"),
                    HasSubstr("warning: deactivate has failed (permission-violation)")));
  box.write("dist/main.js", "export function activate() {}");
  EXPECT_THAT(cause(smoke())["message"].text(), HasSubstr("must be CommonJS"));
}

TEST_F(Smoke, AnEarlierReportShowsWhatBrokeAndWhatSlowedDown) {
  box.remove("smoke.corpus.json");
  ASSERT_EQ(smoke({"--output", "out/before.json"}).output, "");
  EXPECT_THAT(assay({"smoke", "--against=out/before.json"}).output,
              HasSubstr("Nothing has changed"));
  write_hover("throw 1; } { await new Promise((go) => setTimeout(go, 50))");
  EXPECT_THAT(
      assay({"smoke", "--against", "out/before.json"}).output,
      AllOf(HasSubstr("broke   hover:tip in 1 call"), HasSubstr("slower  hover:tip: p50 from")));
  expect_refusal({"--against", "extension.json"}, "is no report");
}

TEST_F(Smoke, WhatCannotBeSetUpExitsWithTwo) {
  expect_refusal({"--timeout", "0"}, "--timeout must be a positive number");
  expect_refusal({"--timeout=soon"}, "not 'soon'");
  expect_refusal({"--corpus=none.json"}, "none.json cannot be read");
  expect_refusal({"--output", "dist"}, "is a folder");
  expect_refusal({"--profile", "emacs"}, "'emacs' is no profile");
  expect_refusal({".", "dist"}, "dist");
  expect_refusal({"dist"}, "no extension that assay knows");
  expect_refusal({"extension.json"}, "not a zip archive");
  const Sandbox elsewhere;
  elsewhere.write("main.js", "exports.activate = () => {};");
  box.remove("dist");
  ASSERT_TRUE(make_symbolic_link(elsewhere.path(), box.path("dist")));
  expect_refusal({}, "dist/main.js is a link to outside the package");
  box.edit("extension.json", "dist/main.js", "dist/../../elsewhere.js");
  box.edit("extension.json", "1.2.3", "one");
  box.write("smoke.corpus.json", R"({"verseIds": {"append": ["John"]}})");
  EXPECT_THAT(smoke().errors,
              AllOf(HasSubstr("extension.json: main must stay within the package"),
                    HasSubstr("extension.json: version must"),
                    HasSubstr("smoke.corpus.json: verseIds.append[0] must be an integer")));
  box.write("extension.json", "{\n\n\"id\" 1}");
  expect_refusal({}, "extension.json is not JSON: line 3");
}

TEST_F(Smoke, FilesAreTakenAsUsersSaveThem) {
  write_hover("throw 1");
  for (const char* file : {"extension.json", "smoke.corpus.json", "dist/main.js"}) {
    box.write(file, "\xEF\xBB\xBF" + replace_all(box.read(file), "\n", "\r\n"));
  }
  EXPECT_EQ(outcomes(smoke()), "pass threw pass");
}

TEST_F(Smoke, AZipIsSmokedAsItsFolderIs) {
  const Sandbox temporary;
  environment["TMPDIR"] = temporary.path();
  write_hover("throw new Error()");
  ASSERT_EQ(
      other({"cmake", "-E", "tar", "cf", "flat.zip", "--format=zip", "extension.json", "dist"})
          .code,
      0);
  ASSERT_EQ(other({"cmake", "-E", "chdir", "..", "cmake", "-E", "tar", "cf",
                   temporary.path("nested.ZIP"), "--format=zip", std::string(name_of(box.path()))})
                .code,
            0);
  EXPECT_EQ(place(cause(smoke({"flat.zip"}))), "dist/main.js:2");
  EXPECT_EQ(outcomes(smoke({temporary.path("nested.ZIP")})), "pass threw pass");

  const std::string whole = box.read("flat.zip");
  box.write("flat.zip", replace_all(whole, "dist/main.js", "../../out.js"));
  expect_refusal({"flat.zip"}, "../../out.js would lie outside the package");
  box.write("flat.zip", whole.substr(0, 90) + "damage" + whole.substr(96));
  expect_refusal({"flat.zip"}, "extension.json is damaged");
  EXPECT_EQ(list_folder(temporary.path()).size(), 1);
}

// The example of docs/smoke-profiles.md.
TEST_F(Smoke, AnAppsMakersAddAProfileOfTheirOwn) {
  const std::string page = read_file(source_path("docs/smoke-profiles.md")).value();
  for (const char* file : {"notes-app/profile.json", "notes-app/prelude.cjs"}) {
    const std::size_t start =
        page.find('\n', page.find("```", page.find(fmt::format("`{}`:", file))));
    box.write(file, page.substr(start, page.find("```", start) - start));
  }
  box.remove("extension.json");
  box.write("count/plugin.json", R"({"name": "count", "notesApp": 1, "script": "main.js"})");
  box.write("count/main.js", "notes.onSave('words', (text) => text.match(/\\w+/g).length);");
  const Answer answer = smoke({"count", "--profile", "notes-app"});
  EXPECT_EQ(answer.json()["totals"]["passed"].integer(), 3) << answer.errors;
  EXPECT_EQ(place(cause(answer)), "count/main.js:1");
  box.write("assay.toml", "[smoke]\nprofiles = [\"notes-app\"]\n");
  EXPECT_EQ(run({"count"}).verdicts().at("save:words"), "failed");

  box.edit("notes-app/prelude.cjs", "exports.start", "exports.begin");
  expect_refusal({"count"}, "the profile notes-app does not work");
  box.edit("notes-app/profile.json", "callMs", "call");
  expect_refusal({"count"}, "limits.callMs must be a number");
}

TEST_F(Smoke, HooksAreNodesOfTheTree) {
  box.edit("extension.json", R"("permissions")",
           "\"contributes\": {\"commands\": [\n{\"id\": \"go\", \"title\": \"Go\", "
           "\"handlerEndpoint\": \"go\"}]},\n\"permissions\"");
  write_hover("console.log('seen'); throw new Error('no')");
  EXPECT_EQ(list().verdicts(),
            (Verdicts{{"(project)", "-"}, {"lifecycle:activate", "-"}, {"command:go", "-"}}));
  EXPECT_EQ(place(list()["command:go"]), "extension.json:4");
  const Answer answer = run({"--junit", "report.xml"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"lifecycle:activate", "passed"},
                                         {"command:go", "failed"},
                                         {"hover:tip", "failed"}}));
  EXPECT_THAT(answer["hover:tip"]["message"].text(), HasSubstr("threw in 1 of 3 calls: Error: no"));
  EXPECT_EQ(answer["hover:tip"]["output"].text(), "[ext.me.hello] seen\n");
  EXPECT_THAT(box.read("report.xml"), HasSubstr("unbound-endpoint"));
  EXPECT_EQ(run({"--grep", "hover"}).totals(), "0 passed, 1 failed, 0 errored, 0 skipped");

  EXPECT_EQ(list({"--refresh"}).verdicts().at("hover:tip"), "failed");
  EXPECT_THAT(assay({"debug", "--grep", "activate"}).output, HasSubstr("no debugger can attach"));

  write_hover("", "throw 1");
  EXPECT_EQ(list().verdicts().at("hover:tip"), "failed (stale)");
  EXPECT_EQ(run({"--grep", "hover"}).verdicts(), (Verdicts{{"hover:tip", "errored:not-run"}}));
  box.remove("dist");
  EXPECT_THAT(run().errors, HasSubstr("names dist/main.js, which the package lacks"));
}

TEST_F(Smoke, AWatchFollowsABundleThatGitIgnores) {
  box.write(".gitignore", "dist\n");
  Child child(command({"watch"}));
  child.await_output("2 passed");
  write_hover("throw new Error('rebuilt')");
  child.await_output("Error: rebuilt");
  child.signal(SIGINT);
  EXPECT_EQ(child.wait().code, 130);
}

TEST_F(Smoke, AnEditorRunsHooksFromTheManifest) {
  write_hover("throw new Error('no')");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.open("extension.json", box.read("extension.json"));
  client.execute(client.lenses("extension.json").at("Run Extension 1"));
  const Strings& problems = client.diagnostics[client.uri("dist/main.js")];
  client.await([&] { return !problems.empty(); });
  EXPECT_THAT(problems.front(), AllOf(testing::StartsWith("2: "), HasSubstr("Error: no")));
}

}  // namespace
}  // namespace assay::test
