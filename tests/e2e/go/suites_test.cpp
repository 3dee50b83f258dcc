// Struct suites in assay's own harness, and testify's.
#include <gmock/gmock.h>

#include "support/language_client.hpp"
#include "support/suites.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class GoSuites : public SuiteTest {
 protected:
  /// A suite with no dependency, whose SuiteConfig has these fields.
  void write_configured(std::string_view fields, std::string_view methods,
                        std::string_view imports = "") const {
    write_package(fmt::format(R"("time"; {})", imports), fmt::format(R"(
      type Config struct {{ Timeout, SetupTimeout time.Duration; FailFast, Parallel, Exclusive bool }}
      type ATestSuite struct{{}}
      func (s *ATestSuite) SuiteConfig() Config {{ return Config{{{}}} }}
      {})",
                                                                     fields, methods));
  }
};

TEST_F(GoSuites, HooksAndFixturesRunInOrderWithNoDependency) {
  write_package(R"("context"; "example.com/p/kit")", R"(
type DbFixture struct{ *kit.NetFixture }
func (f *DbFixture) BeforeAll(context.Context) error { return note("db<" + f.Address) }
func (f *DbFixture) AfterAll(context.Context) error { return note("db>") }
func (f *DbFixture) BeforeEach(context.Context) error { return note("tx<") }
func (f *DbFixture) AfterEach(context.Context) error { return note("tx>") }
type ATestSuite struct{ db *DbFixture; runs int }
func (s *ATestSuite) SuiteGuard() string { note("guard"); return "" }
func (s *ATestSuite) BeforeAll(t *testing.T) { note("all<") }
func (s *ATestSuite) AfterAll(t *testing.T) { note("all>") }
func (s *ATestSuite) BeforeEach(t *testing.T) { note("each<") }
func (s *ATestSuite) AfterEach(t *testing.T) { note("each>") }
func (s *ATestSuite) TestZ(t *testing.T) { s.runs++; note("Z"); t.Fatal(s.db.Address) }
func TestPlain(t *testing.T) { note("plain") })");
  write_file("q_test.go", R"("testing")", R"(func (s *ATestSuite) TestA(t *testing.T) {
    if note("A"); s.runs != 1 { t.Error("another value") } })");
  write_file("kit/kit.go", R"("context")", R"(type NetFixture struct{ Address string }
    func (f *NetFixture) BeforeAll(context.Context) error { f.Address = "here"; return nil })",
             "kit");
  write_notes();
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestPlain", "passed"},
                                         {"ATestSuite > TestZ", "failed"},
                                         {"ATestSuite > TestA", "passed"}}));
  EXPECT_EQ(box.read("notes"),
            "plain guard db<here all< tx< each< Z each> tx> tx< each< A each> tx> all> db> ");
  EXPECT_EQ(place(answer["ATestSuite > TestZ"]), box.place_of("p_test.go", "TestZ"));
  EXPECT_EQ(answer["ATestSuite > TestA"]["id"].text(), "go:.::TestATestSuite::TestA");
  EXPECT_EQ(place(list()["ATestSuite > TestA"]), "q_test.go:3");
  EXPECT_FALSE(box.exists("gotest_psuite_test.go"));
}

TEST_F(GoSuites, AliasesContextsNamesakesAndBehavioursAreFoundAndRunAlone) {
  use_gotest();
  write_file("p_test.go", k_gotest, R"(type own struct{ n int }
type BaseTestSuite[V any] struct{}
func (s *BaseTestSuite[V]) BeforeEach(t *gotest.T) *own { return &own{1} }
func (s *BaseTestSuite[V]) AfterEach(t *gotest.T, c *own) { note(t.T().Name()) }
func (s *BaseTestSuite[V]) TestIt(t *gotest.T, c *own) {
  t.When("a b", func(w *gotest.T) {
    w.It("holds", func(it *gotest.T) {})
    for row, each := range gotest.Each(w, []struct{ Desc string }{
      {"first"},
      {Desc: "second"},
    }) { row.It("is " + each.Desc, func(*gotest.T) {}) }
  })
  for range gotest.Each(t, []int{7}) {}
}
func (s *BaseTestSuite[V]) TestLaterAsync(t *gotest.T, c *own, done func()) { go done() })");
  write_file("alias_test.go", "",
             "type ATestSuite = BaseTestSuite[int]\ntype BTestSuite = BaseTestSuite[string]");
  write_file("x_test.go", k_gotest, R"(type ATestSuite struct{}
    func (s *ATestSuite) TestIt(t *gotest.T) { t.It("is outside", func(it *gotest.T) { it.T().Error(it.T().Name()) }) })",
             "p_test");
  write_notes();
  Verdicts listed = list().verdicts();
  EXPECT_TRUE(listed.contains("BTestSuite > TestIt > a b > second > is second"));
  EXPECT_TRUE(listed.contains("BTestSuite > TestIt > #0"));
  EXPECT_EQ(run().totals(), "10 passed, 1 failed, 0 errored, 0 skipped");
  for (const Json& node : list().lines("node")) {
    EXPECT_FALSE(node["provisional"].is_true()) << node.dump();
    EXPECT_EQ(node["line"].integer() > 0, node["path"].items().size() > 1) << node.dump();
  }
  EXPECT_EQ(run({box.place_of("p_test.go", "Desc: ")}).totals(),
            "2 passed, 0 failed, 0 errored, 0 skipped");
  box.remove("notes");
  const Answer outside = run({"x_test.go"});
  EXPECT_EQ(outside.totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_THAT(outside.output, HasSubstr("TestATestSuite/TestIt#01/is_outside"));
  EXPECT_FALSE(box.exists("notes"));
}

TEST_F(GoSuites, AFaultOfAHookIsTheSuitesAndShowsNoHarness) {
  write_package("", R"(
type SetUpTestSuite struct{}
func (s *SetUpTestSuite) BeforeAll(t *testing.T) { t.Fatal("no database") }
func (s *SetUpTestSuite) AfterAll(t *testing.T) { note("swept") }
func (s *SetUpTestSuite) TestA(t *testing.T) {}
type TearDownTestSuite struct{}
func (s *TearDownTestSuite) AfterAll(t *testing.T) { t.Error("left over") }
func (s *TearDownTestSuite) TestA(t *testing.T) {}
func (s *TearDownTestSuite) TestB(t *testing.T) { t.Fail() }
type GuardedTestSuite struct{}
func (s *GuardedTestSuite) SuiteGuard() string { return "not here" }
func (s *GuardedTestSuite) TestA(t *testing.T) {}
type PanicTestSuite struct{}
func (s *PanicTestSuite) TestA(t *testing.T) { panic("boom") }
func (s *PanicTestSuite) TestB(t *testing.T) {})");
  write_notes();
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"SetUpTestSuite", "errored:crash"},
                                         {"SetUpTestSuite > TestA", "errored:not-run"},
                                         {"TearDownTestSuite", "errored:crash"},
                                         {"TearDownTestSuite > TestA", "passed"},
                                         {"TearDownTestSuite > TestB", "failed"},
                                         {"GuardedTestSuite > TestA", "skipped"},
                                         {"PanicTestSuite > TestA", "errored:crash"},
                                         {"PanicTestSuite > TestB", "passed"}}));
  EXPECT_EQ(place(answer["SetUpTestSuite"]), box.place_of("p_test.go", "no database"));
  EXPECT_EQ(place(answer["PanicTestSuite > TestA"]), box.place_of("p_test.go", "boom"));
  EXPECT_EQ(answer["GuardedTestSuite > TestA"]["message"].text(), "not here");
  EXPECT_EQ(box.read("notes"), "swept ");
  EXPECT_THAT(answer.output, AllOf(Not(HasSubstr("psuite")), Not(HasSubstr("_assay"))));
}

TEST_F(GoSuites, TimeoutsEndTheContextAndFail) {
  use_gotest();
  write_file("p_test.go", k_gotest, R"(type ATestSuite struct{}
func (s *ATestSuite) SuiteConfig() gotest.SuiteConfig { return gotest.SuiteConfig{Timeout: 1e6} }
func (s *ATestSuite) TestWaits(t *gotest.T) { <-t.Context().Done() }
type BTestSuite struct{}
func (s *BTestSuite) SuiteConfig() gotest.SuiteConfig { return gotest.SuiteConfig{SetupTimeout: 1e6} }
func (s *BTestSuite) AfterAll(t *gotest.T) { <-t.Context().Done() }
func (s *BTestSuite) TestHasADeadline(t *gotest.T) { if _, has := t.Context().Deadline(); !has { t.T().Fail() } })");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"ATestSuite > TestWaits", "failed"},
                                         {"BTestSuite", "errored:crash"},
                                         {"BTestSuite > TestHasADeadline", "passed"}}));
  EXPECT_EQ(answer["ATestSuite > TestWaits"]["message"].text(),
            "TestWaits took longer than its Timeout of 1ms");
  EXPECT_EQ(answer["BTestSuite"]["message"].text(),
            "AfterAll took longer than its SetupTimeout of 1ms");
  box.edit("go.mod", "v1.42.0", "v1.27.0");
  EXPECT_EQ(run().verdicts().at("BTestSuite > TestHasADeadline"), "failed");
  box.edit("go.mod", "v1.27.0", "v1.25.0");
  EXPECT_EQ(run({"--grep", "TestWaits"}).code, 0);
}

TEST_F(GoSuites, FailFastSkipsTheRest) {
  write_configured("FailFast: true", R"(func (s *ATestSuite) TestA(t *testing.T) { t.Fail() }
    func (s *ATestSuite) TestB(t *testing.T) {})");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"ATestSuite > TestA", "failed"}, {"ATestSuite > TestB", "skipped"}}));
}

TEST_F(GoSuites, ParallelMethodsMeet) {
  write_configured("Parallel: true", R"(var meeting = make(chan bool)
    func (s *ATestSuite) TestA(t *testing.T) { meeting <- true }
    func (s *ATestSuite) TestB(t *testing.T) { <-meeting })");
  environment["GOMAXPROCS"] = "2";
  EXPECT_EQ(run({"--timeout", "20s"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(GoSuites, AnExclusiveSuiteRunsAfterTheOthers) {
  write_configured("Exclusive: true", R"(func (s *ATestSuite) TestA(t *testing.T) { note("alone") }
    type BTestSuite struct{}
    func (s *BTestSuite) TestB(t *testing.T) { note("other") })");
  write_notes();
  EXPECT_EQ(run({"-j", "4"}).code, 0);
  EXPECT_EQ(box.read("notes"), "other alone ");
}

TEST_F(GoSuites, AResultComesAsItsMethodEnds) {
  write_configured("", R"(func (s *ATestSuite) TestQuick(t *testing.T) {}
    func (s *ATestSuite) TestWaits(t *testing.T) { for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") {} })",
                   R"("os")");
  Child child(command({"run", "--json"}));
  child.await_output("TestQuick");
  box.write("go", "");
  EXPECT_EQ(child.wait().code, 0);
}

TEST_F(GoSuites, AFixtureIsTriedAgain) {
  write_package(R"("context"; "errors")", R"(type DbFixture struct{ tries int }
func (f *DbFixture) FixtureConfig() struct{ Retries int } { return struct{ Retries int }{1} }
func (f *DbFixture) BeforeAll(context.Context) error { if f.tries++; f.tries < 2 { return errors.New("down") }; return nil }
type ATestSuite struct{ *DbFixture }
func (s *ATestSuite) TestA(t *testing.T) {})");
  EXPECT_EQ(run().code, 0);
  box.edit("p_test.go", "< 2", "< 3");
  EXPECT_EQ(run()["ATestSuite"]["message"].text(), "DbFixture.BeforeAll: down");
}

TEST_F(GoSuites, BuildConstraintsDecideWhatTheHarnessHolds) {
  write_package("", "type ATestSuite struct{}\nfunc (s *ATestSuite) TestA(t *testing.T) {}");
  box.write("slow_test.go",
            "//go:build slow\n\npackage p\nimport \"testing\"\nfunc (s *ATestSuite) TestSlow(t "
            "*testing.T) {}\n");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"ATestSuite > TestA", "passed"}}));
  EXPECT_THAT(run({"slow_test.go"}).output, HasSubstr("go:build slow"));
  box.write(".gotest.yml", "tags: \"slow\"\r\n");
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(GoSuites, EachMistakeIsADiagnosticAtItsLineAndCostsOneSuite) {
  write_package("", R"(type ATestSuite struct{}
func (s *ATestSuite) BeforeEach() {}
func (s *ATestSuite) TestA(t *testing.T) {}
type BTestSuite struct{}
func (s BTestSuite) TestB(t *testing.T) {}
type cTestSuite struct{}
func (s *cTestSuite) TestC(t *testing.T) {}
type DTestSuite struct{}
func (s *DTestSuite) TestD(t *testing.T) {}
var _ any = &DTestSuite{}
type ETestSuite struct{}
func (s *ETestSuite) TestE() {})");
  write_file("gotest_psuite_test.go", R"("testing")",
             "func TestDTestSuite(t *testing.T) { old() }");
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), "1 passed, 0 failed, 4 errored, 0 skipped");
  EXPECT_EQ(place(answer["ATestSuite > TestA"]), "p_test.go:6");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
              ElementsAre("6: ATestSuite.BeforeEach has the wrong signature: write BeforeEach(t "
                          "*testing.T), with no result or a pointer to the test's own context",
                          AllOf(HasSubstr("9: "), HasSubstr("write (s *BTestSuite)")),
                          AllOf(HasSubstr("10: "), HasSubstr("name it CTestSuite")),
                          HasSubstr("write TestE(t *testing.T)")));
  EXPECT_THAT(client.diagnostics[client.uri("gotest_psuite_test.go")],
              ElementsAre(HasSubstr("delete it")));
  EXPECT_THAT(list().errors, HasSubstr("p_test.go:9: BTestSuite.TestB has a value receiver"));
}

TEST_F(GoSuites, ASuiteThatThePackageRunsItselfIsLeftToIt) {
  write_package("", R"(type ownTestSuite struct{ n int }
func (s ownTestSuite) TestA(t *testing.T) { _ = 1 / s.n }
func TestOwn(t *testing.T) { ownTestSuite{1}.TestA(t) })");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"TestOwn", "passed"}}));
  EXPECT_EQ(list().errors, "");
}

// golang/vscode-go#1819
TEST_F(GoSuites, AHalfTypedMethodLeavesNothingBehindAndATypeErrorHidesNothing) {
  const std::string start = "package p\nimport \"testing\"\ntype ATestSuite struct{}\n";
  const std::string end = "\nfunc (s *ATestSuite) TestOld(t *testing.T) { undefined() }\n";
  write_package("", "");
  box.write("p_test.go", start + end);
  environment["PATH"] = box.path("nothing");
  LanguageClient client(command({"serve"}));
  client.initialize();
  const std::string typed = "func (s *ATestSuite) TestNewer(t *testing.T) {}";
  for (std::size_t size = 0; size <= typed.size(); ++size) {
    client.open("p_test.go", fmt::format("{}{}{}", start, typed.substr(0, size), end));
    client.follow_all();
    Verdicts shown = client.verdicts();
    shown.erase("ATestSuite > TestNewer");
    EXPECT_EQ(shown, (Verdicts{{"ATestSuite", "-"}, {"ATestSuite > TestOld", "-"}}))
        << typed.substr(0, size);
  }
  EXPECT_TRUE(client.verdicts().contains("ATestSuite > TestNewer"));
}

TEST_F(GoSuites, SnapshotsAreUpdatedOnlyOnRequestAndNeverInCi) {
  use_gotest();
  write_file("p_test.go", k_gotest, R"(type ATestSuite struct{}
func (s *ATestSuite) TestA(t *gotest.T) { gotest.MatchSnapshot(t, "one") }
func (s *ATestSuite) TestB(t *gotest.T) {})");
  const std::string snapshot = "TestATestSuite TestA.snap";
  EXPECT_EQ(run({"--ci"}).code, 1);
  EXPECT_EQ(run().code, 0);
  box.edit("p_test.go", "one", "two");
  EXPECT_EQ(run().code, 1);
  EXPECT_EQ(run({"--ci", "--update-snapshots"}).code, 2);
  EXPECT_EQ(run({"--update-snapshots"}).code, 0);
  EXPECT_EQ(box.read(snapshot), "two");

  box.edit("p_test.go", "two", "three");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.open("p_test.go", box.read("p_test.go"));
  const auto lenses = client.lenses("p_test.go");
  EXPECT_TRUE(lenses.contains("Update Snapshots 3"));
  EXPECT_FALSE(lenses.contains("Update Snapshots 5"));
  client.execute(lenses.at("Update Snapshots 4"));
  EXPECT_EQ(box.read(snapshot), "three");
}

// golang/vscode-go#3725
TEST_F(GoSuites, ATestifyMethodOrSubtestRunsAlone) {
  if (!use_testify()) {
    GTEST_SKIP() << "needs Debian's testify: see ./dev env";
  }
  write_file("p_test.go", R"("testing"; "github.com/stretchr/testify/suite")",
             R"(type base struct{ suite.Suite }
func (s *base) TestShared() {}
type CartTestSuite struct{ base }
func (s *CartTestSuite) TestAdd() {
  s.Run("ok", func() { note("ok") })
  s.Run("not ok", func() { s.Equal(1, 2) })
}
func TestCartTestSuite(t *testing.T) { suite.Run(t, new(CartTestSuite)) })");
  write_notes();
  EXPECT_EQ(list().verdicts(), (Verdicts{{"(project)", "-"},
                                         {"TestCartTestSuite", "-"},
                                         {"TestCartTestSuite > TestShared", "-"},
                                         {"TestCartTestSuite > TestAdd", "-"},
                                         {"TestCartTestSuite > TestAdd > ok", "-"},
                                         {"TestCartTestSuite > TestAdd > not ok", "-"}}));
  EXPECT_EQ(run({box.place_of("p_test.go", "\"ok\"")}).totals(),
            "1 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(box.read("notes"), "ok ");
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(place(answer["TestCartTestSuite > TestAdd > not ok"]),
            box.place_of("p_test.go", "not ok"));
}

}  // namespace
}  // namespace assay::test
