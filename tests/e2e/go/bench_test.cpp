// Benchmarks report times of their own choosing here, so that no test depends on the clock.
#include <gmock/gmock.h>

#include <csignal>

#include "support/measuring.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class GoBench : public MeasuringTest {
 protected:
  static Json delta_in(const Answer& answer) {
    return answer["BenchmarkCost"]["benchmark"]["delta"];
  }
};

// gotestyourself/gotestsum#438
TEST_F(GoBench, AGoodBenchmarkPassesThoughGoNeverSaysSo) {
  write_package(R"("fmt"; "os")", R"(var kept []byte
    func BenchmarkGood(b *testing.B) {
      b.SetBytes(64); kept = make([]byte, 4096); b.ReportMetric(2.5, "rows/op"); fmt.Print("x")
    }
    func BenchmarkFails(b *testing.B) { b.Fatal("no table") }
    func BenchmarkSkips(b *testing.B) { b.Skip("not here") }
    func BenchmarkExits(b *testing.B) { os.Exit(3) }
    func TestNever(t *testing.T) { os.WriteFile("tested", nil, 0o644) })");
  const Answer answer = bench({"--count", "2"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"BenchmarkGood", "passed"},
                                         {"BenchmarkFails", "failed"},
                                         {"BenchmarkSkips", "skipped"},
                                         {"BenchmarkExits", "errored:crash"}}));
  EXPECT_EQ(answer.code, 1);
  const Json good = answer["BenchmarkGood"]["benchmark"];
  EXPECT_EQ(good["samples"].items().size(), 2);
  EXPECT_GE(good["bytesPerOp"].number(), 4096);
  EXPECT_GE(good["allocsPerOp"].number(), 1);
  EXPECT_EQ(good["metrics"]["rows/op"].number(), 2.5);
  EXPECT_TRUE(good["metrics"]["MB/s"].is_number() && good["spreadPercent"].is_number());
  EXPECT_EQ(answer["BenchmarkFails"]["message"].text(), "no table");
  EXPECT_EQ(place(answer["BenchmarkFails"]), box.place_of("p_test.go", "no table"));
  EXPECT_FALSE(box.exists("tested"));
  EXPECT_THAT(assay({"bench", "--failed"}).output,
              HasSubstr("assay bench --id go:.::BenchmarkFails"));
}

TEST_F(GoBench, SubBenchmarksKeepTheirNamesOnOneProcessor) {
  write_package("", R"(func BenchmarkSort(b *testing.B) {
      for _, name := range []string{"size", "size-1", "size-10", "a+b [c]"} {
        b.Run(name, func(b *testing.B) { b.ReportMetric(float64(len(name)), "ns/op") })
      }
    })");
  for (const char* processors : {"1", "10"}) {
    environment["GOMAXPROCS"] = processors;
    const Answer answer = bench();
    EXPECT_EQ(answer.totals(), "4 passed, 0 failed, 0 errored, 0 skipped");
    EXPECT_EQ(answer["BenchmarkSort > size"]["benchmark"]["nsPerOp"].number(), 4);
    EXPECT_EQ(answer["BenchmarkSort > size-10"]["benchmark"]["nsPerOp"].number(), 7);
  }
  EXPECT_EQ(bench({"--grep", "a\\+b"}).totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(GoBench, TheyRunOneAtATimeAndTestsWait) {
  write_package(R"("os")", R"(func BenchmarkWaits(b *testing.B) {
      os.WriteFile("began", nil, 0o644); os.ReadFile("gate")
    }
    func TestA(t *testing.T) {})");
  write_file("q/q_test.go", R"("os"; "testing")",
             R"(func BenchmarkNext(b *testing.B) { os.WriteFile("began", nil, 0o644) })", "q");
  ASSERT_EQ(other({"mkfifo", "gate"}).code, 0);
  Child benchmarks(command({"bench"}));
  await_file(box.path("began"));
  Child tests(command({"run"}));
  tests.await_output("Waiting for this workspace's benchmarks");
  EXPECT_FALSE(box.exists("q/began"));
  ASSERT_EQ(other({"tee", "gate"}).code, 0);
  EXPECT_THAT(benchmarks.wait().output, HasSubstr("2 passed"));
  EXPECT_THAT(tests.wait().output, HasSubstr("1 passed"));
}

TEST_F(GoBench, TheGateTakesASignificantSlowdownPastItsLimit) {
  write_cost(100);
  ASSERT_EQ(bench({"--save", "base.json"}).code, 0);
  const Answer same = assay({"bench", "--against", "base.json", "--gate", "0"});
  EXPECT_EQ(same.code, 0);
  EXPECT_THAT(same.output, HasSubstr("100ns/op ± 1.6%"));
  EXPECT_THAT(same.output, HasSubstr("no significant change vs baseline"));

  write_cost(120);
  const Answer slower = bench({"--against", "base.json", "--gate", "5"});
  EXPECT_EQ(slower.code, 1);
  EXPECT_EQ(slower.verdicts().at("BenchmarkCost"), "passed");
  EXPECT_NEAR(delta_in(slower)["percentChange"].number(), 20, 1e-9);
  EXPECT_THAT(slower.errors, HasSubstr("BenchmarkCost is 20.0% slower than baseline"));
  EXPECT_EQ(bench({"--against", "base.json", "--gate", "25%"}).code, 0);
  EXPECT_EQ(bench({"--against", "base.json"}).code, 0);

  const Answer few = bench({"--against", "base.json", "--count", "3"});
  EXPECT_EQ(few.code, 0);
  EXPECT_THAT(few.errors, HasSubstr("too few samples"));
}

TEST_F(GoBench, ARevisionNeverRunsTodaysCode) {
  write_cost(100);
  box.write("cost.go", "package p\nimport \"example.com/lib\"\nconst cost = lib.Cost\n");
  box.write("lib/go.mod", "module example.com/lib\n");
  box.write("lib/lib.go", "package lib\nconst Cost = 100\n");
  box.write("go.work", "go 1.24\nuse .\nuse ./lib\n");
  environment["GOWORK"] = box.path("go.work");
  commit_all();
  box.edit("lib/lib.go", "100", "200");
  EXPECT_EQ(delta_in(bench({"--against-ref", "HEAD"}))["oldNsPerOp"].number(), 100);

  box.edit("go.work", "./lib", "\"" + box.path("lib") + "\"");
  commit_all();
  EXPECT_THAT(bench({"--against-ref", "HEAD"}).errors, HasSubstr("HEAD is built with today's"));
}

TEST_F(GoBench, ARevisionIsBuiltAsideAndItsSamplesAlternate) {
  write_cost(100);
  commit_all();
  write_cost(200);
  const auto state = [&] { return other({"git", "status", "--porcelain=2", "--branch"}).output; };
  const std::string before = state();
  const Answer answer = bench({"--against-ref", "HEAD", "--gate", "50"});
  EXPECT_EQ(answer.code, 1);
  EXPECT_EQ(delta_in(answer)["oldNsPerOp"].number(), 100);
  EXPECT_EQ(aside.read("samples"), "100 200 100 200 100 200 100 200 100 200 ");
  EXPECT_EQ(state(), before);
  EXPECT_FALSE(box.exists(".git/worktrees"));

  EXPECT_THAT(bench({"--against-ref", "nowhere"}).errors, HasSubstr("no commit 'nowhere'"));
  box.write("cost.go", "package p\n");
  commit_all();
  write_cost(200);
  const Answer broken = bench({"--against-ref", "HEAD"});
  EXPECT_EQ(broken.code, 2);
  EXPECT_THAT(broken.errors, AllOf(HasSubstr("HEAD does not build"), HasSubstr("undefined: cost")));
}

TEST_F(GoBench, GotestsSettingsGiveTheBaselineAndTheGate) {
  write_cost(100);
  EXPECT_THAT(bench({"--save"}).errors, HasSubstr("set bench.baseline in .gotest.yml"));
  box.write(".gotest.yml",
            "\xEF\xBB\xBF"
            "bench:\r\n\r\n  baseline: perf/b.json\r\n  gate: 10\r\n");
  EXPECT_THAT(assay({"bench"}).output, HasSubstr("no baseline perf/b.json yet"));
  ASSERT_EQ(bench({"--save"}).code, 0);
  write_cost(120);
  EXPECT_EQ(bench().code, 1);
  EXPECT_EQ(bench({"--gate", "30"}).code, 0);
  box.edit(".gotest.yml", "10", "ten");
  EXPECT_THAT(bench().errors, HasSubstr("bench.gate must be a number"));
}

TEST_F(GoBench, ADamagedOrForeignBaselineIsRefusedBeforeAnythingRuns) {
  write_cost(100);
  bench({"--save", "base.json"});
  aside.remove("samples");
  const std::string saved = box.read("base.json");
  const auto expect_refusal = [&](const std::string& text, const char* cause) {
    box.write("base.json", text);
    const Answer answer = bench({"--against", "base.json"});
    EXPECT_EQ(answer.code, 2);
    EXPECT_THAT(answer.errors, AllOf(HasSubstr("base.json"), HasSubstr(cause)));
  };
  expect_refusal(saved.substr(0, saved.size() / 2), "is not a baseline");
  expect_refusal("[1]", "lacks one of schemaVersion");
  expect_refusal(replace_all(saved, "linux", "plan9"), "is of plan9/");
  EXPECT_THAT(bench({"--save", "base.json"}).errors, HasSubstr("is the baseline of plan9/"));
  EXPECT_FALSE(aside.exists("samples"));

  box.write(".gotest.yml", "bench: {baseline: base.json}");
  const Answer usual = bench();
  EXPECT_THAT(usual.errors, HasSubstr("is of plan9/"));
  EXPECT_TRUE(delta_in(usual).is_null());
}

TEST_F(GoBench, ASaveLosesNothing) {
  write_cost(100);
  write_file("z_test.go", R"("testing")", "func BenchmarkMore(b *testing.B) { /**/ }");
  bench({"--save", "base.json"});
  bench({"--save", "base.json", "z_test.go"});
  const std::string saved = box.read("base.json");
  EXPECT_THAT(saved, AllOf(HasSubstr("BenchmarkCost"), HasSubstr("BenchmarkMore")));

  const std::string source = box.read("z_test.go");
  EXPECT_THAT(bench({"--save", "z_test.go"}).errors, HasSubstr("is not a baseline"));
  EXPECT_EQ(box.read("z_test.go"), source);
  EXPECT_EQ(bench({"--save", "cost.go/base.json", "--count", "1"}).code, 2);

  box.edit("z_test.go", "/**/", "b.Fail()");
  EXPECT_THAT(bench({"--save", "base.json"}).errors, HasSubstr("nothing is saved"));
  box.edit("z_test.go", "b.Fail()", "for {}");
  Child stopped(command({"bench", "--save", "base.json"}));
  stopped.await_output("BenchmarkCost");
  stopped.signal(SIGINT);
  EXPECT_EQ(stopped.wait().code, 130);
  EXPECT_EQ(box.read("base.json"), saved);
}

TEST_F(GoBench, BenchstatGetsEverySampleAndNothingElse) {
  write_cost(100);
  EXPECT_THAT(assay({"bench", "--count", "2", "--format", "benchstat"}).output,
              testing::MatchesRegex("goos: linux\ngoarch: [a-z0-9]+\npkg: example.com/p\n"
                                    "(BenchmarkCost\t1\t9[89] ns/op\t[0-9]+ B/op\t[0-9]+ "
                                    "allocs/op\n){2}"));
}

TEST_F(GoBench, AProfileIsOneThatPprofReads) {
  write_package("",
                "var kept []byte\nfunc BenchmarkBig(b *testing.B) { kept = make([]byte, 1<<26) }");
  const auto top = [&](const char* kind) {
    const Json file = bench({"--profile", kind})["BenchmarkBig"]["benchmark"]["profile"];
    return other({"go", "tool", "pprof", "-top", file.text()}).output;
  };
  EXPECT_THAT(top("mem"), ContainsRegex("64MB.*p.BenchmarkBig"));
  EXPECT_THAT(top("cpu"), HasSubstr("Type: cpu"));
}

TEST_F(GoBench, BadOptionsNameTheirCause) {
  write_cost(100);
  for (const auto& [arguments, cause] : std::vector<std::pair<Strings, std::string>>{
           {{"--count", "0"}, "--count must be"},
           {{"--gate", "much"}, "--gate must be"},
           {{"--gate", "5"}, "--gate needs something to compare with"},
           {{"--against", "none.json"}, "none.json"},
           {{"--against", "a", "--against-ref", "b"}, "exclude each other"},
           {{"--profile", "disk"}, "cpu or mem"}}) {
    const Answer answer = bench(arguments);
    EXPECT_EQ(answer.code, 2);
    EXPECT_THAT(answer.errors, HasSubstr(cause));
  }
  EXPECT_THAT(bench({"--grep", "Other"}).errors, HasSubstr("matches no benchmark"));
}

TEST_F(GoBench, ASuitesHooksRunOutsideTheTimer) {
  use_gotest("v1.38.0");
  write_notes();
  write_file("p_test.go", fmt::format(R"("testing"; {})", k_gotest), R"(var kept []byte
    type ATestSuite struct{}
    func (s *ATestSuite) BeforeAll(t *gotest.T) { note("all") }
    func (s *ATestSuite) BeforeEach(t *gotest.T) { note("before"); kept = make([]byte, 1<<24) }
    func (s *ATestSuite) AfterEach(t *gotest.T) { note("after"); kept = make([]byte, 1<<24) }
    func (s *ATestSuite) AfterAll(t *gotest.T) { note("end") }
    func (s *ATestSuite) TestNever(t *gotest.T) { note("test") }
    func (s *ATestSuite) BenchmarkOwn(b *gotest.B) { note("own") }
    func (s *ATestSuite) BenchmarkPlain(b *testing.B) { b.Run("small", func(*testing.B) {}) }
    func (s *ATestSuite) X_BenchmarkOff(b *testing.B) { note("off") })");
  const Answer answer = bench();
  EXPECT_EQ(answer.totals(), "2 passed, 0 failed, 0 errored, 1 skipped");
  EXPECT_EQ(box.read("notes"), "all before own after end all before after end ");
  const Json own = answer["ATestSuite > BenchmarkOwn"]["benchmark"];
  EXPECT_EQ(own["name"].text(), "BenchmarkATestSuite/BenchmarkOwn");
  EXPECT_LT(own["bytesPerOp"].number(), 1 << 20);
  EXPECT_TRUE(answer["ATestSuite > BenchmarkPlain > small"]["benchmark"].is_object());

  box.remove("notes");
  run();
  EXPECT_THAT(box.read("notes"), AllOf(HasSubstr("test"), Not(HasSubstr("own"))));
  box.edit("p_test.go", R"(note("before");)", R"(t.T().Fatal("no table");)");
  const Answer broken = bench({"--grep", "Own"});
  EXPECT_EQ(broken.verdicts().at("ATestSuite > BenchmarkOwn"), "failed");
  EXPECT_THAT(broken["ATestSuite > BenchmarkOwn"]["message"].text(), HasSubstr("no table"));
}

TEST_F(GoBench, AMethodThatOnlyGotestCanCallIsDelegated) {
  use_gotest();
  write_file("p_test.go", k_gotest,
             "type ATestSuite struct{}\nfunc (s *ATestSuite) BenchmarkOwn(b *gotest.B) {}");
  box.write("events", R"({"schemaVersion":1,"baseline":{"schemaVersion":1,"goos":"linux",
    "goarch":"amd64","results":[{"package":"example.com/p","suite":"ATestSuite",
    "name":"BenchmarkOwn","samples":[{"iterations":9,"nsPerOp":42}]}]}})");
  EXPECT_EQ(bench()["ATestSuite > BenchmarkOwn"]["benchmark"]["nsPerOp"].number(), 42);
  EXPECT_THAT(box.read("arguments"),
              AllOf(testing::StartsWith("bench "),
                    HasSubstr("-bench=^BenchmarkATestSuite$/^BenchmarkOwn")));
  box.remove("events");
  const Answer broken = bench();
  EXPECT_EQ(broken.code, 1);
  EXPECT_THAT(broken["ATestSuite > BenchmarkOwn"]["output"].text(), HasSubstr("did not start"));
}

}  // namespace
}  // namespace assay::test
