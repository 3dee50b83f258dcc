// Suites that go through gotest, which is a fake here. tests/unit has the steps that choose one.
#include <gmock/gmock.h>

#include "support/language_client.hpp"
#include "support/suites.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Gotest : public SuiteTest {
 protected:
  void write_suites() const {
    write_file("p_test.go", R"("testing")", R"(type DbSharedFixture struct{}
type ATestSuite struct{ db *DbSharedFixture }
func (s *ATestSuite) TestGood(t *testing.T) {}
func (s *ATestSuite) TestBad(t *testing.T) { t.Error("wrong") }
type BTestSuite struct{}
func (s *BTestSuite) TestOwn(t *testing.T) {})");
    box.write("events", R"({"Action":"run","Test":"TestATestSuite"}
{"Action":"run","Test":"TestATestSuite/TestGood"}
{"Action":"output","Test":"TestATestSuite/TestGood","Output":"--- PASS: TestATestSuite/TestGood (1.50s)\n"}
{"Action":"pass","Test":"TestATestSuite/TestGood","Elapsed":1.5}
{"Action":"run","Test":"TestATestSuite/TestBad"}
{"Action":"output","Test":"TestATestSuite/TestBad","Output":"    p_test.go:6: wrong\n"}
{"Action":"fail","Test":"TestATestSuite/TestBad"}
{"Action":"fail","Test":"TestATestSuite"}
{"Action":"fail"}
)");
  }

  /// No module can be fetched here, so `go` passes what names a version on to the fake.
  void pin_without_source(std::string_view version) {
    use_gotest();
    ASSERT_EQ(other({"go", "build", "-C", "_gotest", "-o", "fake", "./cmd/gotest"}).code, 0);
    box.write("go.mod",
              fmt::format("module example.com/p\ngo 1.24\nrequire github.com/mvrahden/go-test {}\n",
                          version));
    environment["REAL_GO"] = find_program("go", environment).value_or("");
    box.write_script("_bin/go", R"(case "$*" in
      get*) echo "$@" >got ;;
      run*@*) echo "$2" >ran; shift 2; exec _gotest/fake "$@" ;;
      *) exec "$REAL_GO" "$@" ;;
    esac)");
    environment["PATH"] = box.path("_bin") + ":" + environment["PATH"];
    environment.erase("GOROOT");
    write_suites();
  }
};

TEST_F(Gotest, OnlyASuiteThatNeedsItIsDelegated) {
  use_gotest();
  write_suites();
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"ATestSuite > TestGood", "passed"},
                                         {"ATestSuite > TestBad", "failed"},
                                         {"BTestSuite > TestOwn", "passed"}}));
  EXPECT_EQ(answer["ATestSuite > TestGood"]["durationMs"].number(), 1500);
  EXPECT_EQ(place(answer["ATestSuite > TestBad"]), "p_test.go:6");
  EXPECT_THAT(box.read("arguments"), AllOf(HasSubstr("-json"), HasSubstr("-run=^TestATestSuite$/"),
                                           Not(HasSubstr("BTest"))));
  EXPECT_THAT(
      assay({"doctor"}).output,
      AllOf(HasSubstr(
                "ATestSuite runs through gotest, as it needs DbSharedFixture, a shared fixture"),
            HasSubstr("a replace directive"), HasSubstr("BTestSuite runs in assay's harness")));

  box.remove("events");
  const Answer broken = run({"--grep", "TestGood"});
  EXPECT_EQ(broken.code, 1);
  EXPECT_THAT(broken["(project)"]["message"].text(), HasSubstr("the shared fixture did not start"));
}

TEST_F(Gotest, ADelegatedSuiteAddsItsCoverage) {
  use_gotest();
  write_suites();
  box.write("p.go", "package p\nfunc F() { _ = 1 }\n");
  box.write("profile", "mode: set\nexample.com/p/p.go:2.10,2.19 1 1\n");
  const Answer answer = run({"--coverage"});
  EXPECT_EQ(answer.errors, "");
  EXPECT_EQ(answer.lines("coverage").at(0)["statements"]["covered"].integer(), 1);
  EXPECT_THAT(box.read("arguments"), HasSubstr("-coverpkg=./..."));
}

TEST_F(Gotest, ASuiteWithASharedFixtureIsDebuggedThroughPrepare) {
  if (!find_program("dlv", environment)) {
    GTEST_SKIP() << "needs Delve on PATH: see ./dev env";
  }
  use_gotest();
  write_suites();
  box.write("_harness.go", R"(package p
import ("os"; "testing")
func TestATestSuite(t *testing.T) {
  s := &ATestSuite{}
  if os.Getenv("GOTEST_SHARED_STATE_FILE") == "state" { t.Run("TestGood", s.TestGood) }
})");
  box.write("overlay.json",
            JsonObject()
                .object("Replace", JsonObject().text(box.path("gotest_psuite_test.go"),
                                                     box.path("_harness.go")))
                .json());
  box.write(
      "prepared",
      JsonObject().text("overlayFile", box.path("overlay.json")).text("stateFile", "state").json());
  environment["TERM"] = "dumb";
  environment["XDG_CONFIG_HOME"] = box.path(".config");
  box.write(".config/go/telemetry/mode", "off");
  Child child(command({"debug", "p_test.go:5"}), Child::Output::terminal);
  child.await_output("(dlv)");
  EXPECT_FALSE(box.exists("released"));
  child.write("break p_test.go:5\ncontinue\ncontinue\nquit\n");
  EXPECT_THAT(child.wait().output, AllOf(HasSubstr("(*ATestSuite).TestGood() ./p_test.go:5 (hits"),
                                         HasSubstr("1 passed, 0 failed")));
  EXPECT_TRUE(box.exists("released"));
}

TEST_F(Gotest, WhatAnOlderReleaseDidDifferentlyIsLeftToIt) {
  use_gotest("v1.36.0");
  write_file("p_test.go", R"("testing")", R"(type base struct{}
func (b *base) BeforeEach(t *testing.T) {}
type ATestSuite struct{ base }
func (s *ATestSuite) TestOne(t *testing.T) {}
type BTestSuite struct{}
func (s *BTestSuite) BeforeAll(t *testing.T) { t.TempDir() }
func (s *BTestSuite) AfterAll(t *testing.T) {}
func (s *BTestSuite) TestOne(t *testing.T) {})");
  EXPECT_THAT(assay({"doctor"}).output, AllOf(HasSubstr("ATestSuite runs through gotest"),
                                              HasSubstr("BTestSuite runs through gotest")));
}

TEST_F(Gotest, ASettingForcesEitherRoute) {
  use_gotest();
  write_suites();
  box.write("assay.toml", "[go]\nsuites = \"native\"\n");
  EXPECT_THAT(run()["ATestSuite > TestGood"]["message"].text(), HasSubstr("DbSharedFixture"));
  EXPECT_FALSE(box.exists("arguments"));
  box.edit("assay.toml", "native", "gotest");
  EXPECT_EQ(run().verdicts().at("BTestSuite > TestOwn"), "errored:not-run");
  EXPECT_THAT(box.read("arguments"), HasSubstr("TestBTestSuite"));
  box.edit("assay.toml", "gotest", "both");
  EXPECT_EQ(run().code, 2);
}

TEST_F(Gotest, AToolOrABinaryMustBeNewEnough) {
  use_gotest();
  write_suites();
  box.edit("go.mod", "require", "tool github.com/mvrahden/go-test/cmd/gotest\nrequire");
  environment["FAKE_VERSION"] = "v1.31.0";
  EXPECT_EQ(run().totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  environment["FAKE_VERSION"] = "v1.30.2";
  EXPECT_THAT(run()["ATestSuite > TestGood"]["message"].text(),
              HasSubstr("go.mod declares, is v1.30.2"));
  box.write_script("bin/gotest", "echo gotest v1.9.0");
  box.write("assay.toml", "[go]\ngotest = \"bin/gotest\"\n");
  EXPECT_THAT(run()["ATestSuite > TestGood"]["message"].text(), HasSubstr("names, is v1.9.0"));
}

TEST_F(Gotest, APinRunsAtItsVersionAndTheToolIsOfferedOnce) {
  pin_without_source("v1.35.0");
  const Answer first = run();
  EXPECT_EQ(first.totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(box.read("ran"), "github.com/mvrahden/go-test/cmd/gotest@v1.35.0\n");
  EXPECT_THAT(first.errors,
              HasSubstr("go get -tool github.com/mvrahden/go-test/cmd/gotest@v1.35.0"));
  EXPECT_EQ(run().errors, "");
}

TEST_F(Gotest, AnOldPinIsRefusedWithAnUpgrade) {
  pin_without_source("v1.27.0");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.pressed_action = "Upgrade";
  const Json summary = client.request("assay/run", JsonObject().number("run", 1));
  EXPECT_EQ(summary["errored"].integer(), 2);
  EXPECT_EQ(summary["passed"].integer(), 1);
  client.await([&] {
    return std::ranges::any_of(client.messages, [](const Json& each) {
      return each["params"]["message"].text() == "Upgrade: done";
    });
  });
  EXPECT_EQ(box.read("got"), "get -tool github.com/mvrahden/go-test/cmd/gotest@latest\n");
}

}  // namespace
}  // namespace assay::test
