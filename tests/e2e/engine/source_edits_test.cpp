// Markers and scaffolds.
#include <gmock/gmock.h>
#include <filesystem>

#include "support/language_client.hpp"
#include "support/suites.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SourceEdits : public SuiteTest {
 protected:
  void write_suites() const {
    write_package("", R"(type ATestSuite struct{}
func (s *ATestSuite) TestOne(t *testing.T) {}
func (s *ATestSuite) TestTwo(t *testing.T) { s.TestOne(t) }
type BTestSuite struct{}
func (s *BTestSuite) TestOne(t *testing.T) { t.Log("ATestSuite") })");
  }

  /// By title.
  static std::map<std::string, Json> actions_at(LanguageClient& client, std::string_view file,
                                                int line) {
    std::map<std::string, Json> actions;
    const std::string range = fmt::format(R"({{"start":{{"line":{},"character":0}}}})", line - 1);
    for (const Json& action :
         client.request("textDocument/codeAction", client.document(file).raw("range", range))
             .items()) {
      actions[action["title"].text()] = action;
    }
    return actions;
  }
};

TEST_F(SourceEdits, AMarkerKeepsIdsAndHistoryAndSkipsTheRest) {
  write_suites();
  const std::string original = box.read("p_test.go");
  run();
  EXPECT_EQ(assay({"focus", "p_test.go:6"}).code, 0);
  EXPECT_THAT(box.read("p_test.go"),
              AllOf(HasSubstr("s.F_TestOne(t)"), HasSubstr("BTestSuite) TestOne")));
  const Json focused = list({"--history"})["ATestSuite > F_TestOne"];
  EXPECT_EQ(focused["id"].text(), "go:.::TestATestSuite::TestOne");
  EXPECT_EQ(focused["history"].items().size(), 1U);
  EXPECT_EQ(run().verdicts(), (Verdicts{{"ATestSuite > F_TestOne", "passed"},
                                        {"ATestSuite > TestTwo", "skipped"},
                                        {"BTestSuite > TestOne", "skipped"}}));
  EXPECT_EQ(run({"p_test.go:7"}).verdicts(), (Verdicts{{"ATestSuite > TestTwo", "passed"}}));
  EXPECT_EQ(run({"--ci"}).totals(), "2 passed, 1 failed, 0 errored, 0 skipped");

  assay_ok({"focus", "p_test.go:8"});
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 1 skipped");
  assay_ok({"focus", "--exclude", "p_test.go:8"});
  EXPECT_EQ(run({"p_test.go:9"}).verdicts(), (Verdicts{{"X_BTestSuite > TestOne", "skipped"}}));
  EXPECT_EQ(assay({"focus"}).output,
            "focused   example.com/p > ATestSuite > F_TestOne  p_test.go:6\n"
            "excluded  example.com/p > X_BTestSuite  p_test.go:8\n");
  assay_ok({"focus", "--remove"});
  EXPECT_EQ(box.read("p_test.go"), original);
  EXPECT_EQ(assay({"focus", "."}).code, 2);

  write_file("helper_test.go", "", "func both(s *ATestSuite) { s.TestOne(nil); s.TestTwo(nil) }");
  EXPECT_THAT(assay({"focus", "p_test.go:6"}).errors, HasSubstr("cannot tell which"));
  assay_ok({"focus", "p_test.go:7"});
  EXPECT_THAT(box.read("helper_test.go"), HasSubstr("s.F_TestTwo(nil)"));
}

TEST_F(SourceEdits, EveryReferenceToATypeFollowsAndFilesStayAsTheyWereSaved) {
  write_suites();
  // Without gotest, a type that other code embeds is no suite.
  use_gotest();
  write_file("hook_test.go", k_gotest, "func (s *ATestSuite) BeforeAll(t *gotest.T) {}");
  const std::string helper =
      "\xEF\xBB\xBFpackage p\r\n\r\ntype é struct{ *%ATestSuite }\r\nvar _ = é{}.%ATestSuite // "
      "ATestSuite\r\n";
  const std::string outside =
      "package p_test\nimport \"example.com/p\"\ntype ATestSuite struct{ *p.%ATestSuite }\n";
  box.write("helper_test.go", replace_all(helper, "%", ""));
  box.write("x_test.go", replace_all(outside, "%", ""));
  std::filesystem::permissions(box.path("helper_test.go"), std::filesystem::perms::owner_all);
  assay_ok({"focus", "p_test.go:5"});
  EXPECT_EQ(box.read("helper_test.go"), replace_all(helper, "%", "F_"));
  EXPECT_EQ(box.read("x_test.go"), replace_all(outside, "%", "F_"));
  EXPECT_EQ(std::filesystem::status(box.path("helper_test.go")).permissions(),
            std::filesystem::perms::owner_all);
  EXPECT_THAT(box.read("p_test.go"), HasSubstr("Log(\"ATestSuite\")"));
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 1 skipped");

  write_file("rival_test.go", "", "type X_ATestSuite int");
  EXPECT_THAT(assay({"focus", "--exclude", "p_test.go:5"}).errors,
              HasSubstr("X_ATestSuite exists already"));
  EXPECT_EQ(box.read("x_test.go"), replace_all(outside, "%", "F_"));
}

TEST_F(SourceEdits, JavaScriptAndExpectoHaveMarkersToo) {
  box.write("package.json", R"({"scripts":{"test":"mocha"}})");
  box.write("test/a.js",
            "describe('é', () => { it.each([1])('a', f)\n  xit('b', f)\n  it.concurrent.skip('c', "
            "f)\n})\n");
  box.write(
      "A.fsproj",
      R"(<Project><Compile Include="A.fs" /><PackageReference Include="Expecto" /></Project>)");
  box.write("A.fs", "module A\nlet all = testList \"l\" [\n  ptestCase \"a\" ignore\n]\n");
  assay_ok({"focus", "--grep", "é [abc]|l a"});
  EXPECT_EQ(box.read("test/a.js"),
            "describe('é', () => { it.only.each([1])('a', f)\n  it.only('b', f)\n  "
            "it.concurrent.only('c', f)\n})\n");
  assay_ok({"focus", "--exclude", "A.fs:2"});
  EXPECT_EQ(box.read("A.fs"),
            "module A\nlet all = ptestList \"l\" [\n  ftestCase \"a\" ignore\n]\n");
  assay_ok({"focus", "--remove"});
  EXPECT_EQ(
      box.read("test/a.js"),
      "describe('é', () => { it.each([1])('a', f)\n  it('b', f)\n  it.concurrent('c', f)\n})\n");
  EXPECT_EQ(box.read("A.fs"), "module A\nlet all = testList \"l\" [\n  testCase \"a\" ignore\n]\n");
}

TEST_F(SourceEdits, AQuickFixGoesByUnsavedTextAndFocusIsADiagnostic) {
  write_suites();
  LanguageClient client(command({"serve"}));
  client.initialize();

  client.open("p_test.go", replace_all(box.read("p_test.go"), "(s *ATestSuite) TestTwo",
                                       "(é *ATestSuite) F_TestTwo"));
  client.follow_all();
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
              ElementsAre(HasSubstr("7: this is focused")));
  const auto actions = actions_at(client, "p_test.go", 7);
  EXPECT_TRUE(actions.contains("Exclude this test"));
  EXPECT_FALSE(actions.contains("Focus this test"));
  const Json edit =
      actions.at("Unfocus this test")["edit"]["changes"][client.uri("p_test.go")].items().at(0);
  EXPECT_EQ(edit["newText"].text(), "TestTwo");
  EXPECT_EQ(edit["range"]["start"]["character"].integer(), 21);
  EXPECT_TRUE(actions_at(client, "p_test.go", 5).contains("Focus this suite"));
}

TEST_F(SourceEdits, AScaffoldCompilesIsFormattedAndIsSkipped) {
  box.write("go.mod", "module example.com/p\n\ngo 1.22\n");
  write_file("net/client.go", "", R"(type HTTPClient[V any] struct{}
func (c *HTTPClient[V]) Get() {}
func (c HTTPClient[V]) hidden() {}
func Dial() {}
type Store interface { Put() }
type Empty int)",
             "net");
  write_file("net/more.go", "", "func (HTTPClient[V]) Post() {}", "net");
  EXPECT_EQ(assay({"scaffold", "./net.HTTPClient"}).output, "net/http_client_suite_test.go\n");
  EXPECT_EQ(assay({"scaffold", "net/client.go"}).output, "net/client_suite_test.go\n");
  EXPECT_EQ(assay({"scaffold", "net/client.go:7"}).output, "net/store_suite_test.go\n");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"HTTPClientTestSuite > TestGet", "skipped"},
                                        {"HTTPClientTestSuite > TestPost", "skipped"},
                                        {"ClientTestSuite > TestHTTPClientGet", "skipped"},
                                        {"ClientTestSuite > TestDial", "skipped"},
                                        {"StoreTestSuite > TestPut", "skipped"}}));
  EXPECT_THAT(other({"gofmt", "-l", "net/client_suite_test.go", "net/store_suite_test.go"}).output,
              IsEmpty());

  box.write("net/client_suite_test.go", "package net // mine");
  for (const auto& [target, why] :
       std::map<std::string, std::string>{{"net/client.go", "exists already"},
                                          {"net.Empty", "no exported method"},
                                          {"net.Absent", "not part of a package"},
                                          {"net/client.go:4", "no type"},
                                          {"words", "FOLDER.Type"}}) {
    EXPECT_THAT(assay({"scaffold", target}).errors, HasSubstr(why));
  }
  EXPECT_EQ(box.read("net/client_suite_test.go"), "package net // mine");
}

TEST_F(SourceEdits, ACodeActionScaffoldsWithTheModulesGotest) {
  use_gotest();
  write_file("cart.go", "", "type Cart struct{}\nfunc (Cart) Add() {}");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.open("cart.go", box.read("cart.go"));
  EXPECT_EQ(actions_at(client, "cart.go", 4).size(), 1U);
  client.execute(actions_at(client, "cart.go", 3).at("Generate a test suite for Cart")["command"]);
  client.follow_all();
  EXPECT_EQ(client.verdicts(),
            (Verdicts{{"CartTestSuite", "-"}, {"CartTestSuite > TestAdd", "-"}}));
  EXPECT_THAT(box.read("cart_suite_test.go"), HasSubstr("t *gotest.T"));
  EXPECT_EQ(run().verdicts(), (Verdicts{{"CartTestSuite > TestAdd", "skipped"}}));
}

}  // namespace
}  // namespace assay::test
