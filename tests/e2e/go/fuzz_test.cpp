#include <gmock/gmock.h>

#include <csignal>

#include "support/measuring.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class GoFuzz : public MeasuringTest {
 protected:
  void write_targets() const {
    write_package("", R"(func FuzzShort(f *testing.F) {
	f.Add("a", 1)
	f.Fuzz(func(t *testing.T, text string, n int) {
		if len(text) > 3 {
			t.Fatal("too long") // here
		}
	})
}
func FuzzSound(f *testing.F) { f.Fuzz(func(t *testing.T, n int) {}) })");
  }
};

TEST_F(GoFuzz, ACrasherIsFoundDecodedDebuggedAndKept) {
  write_targets();
  const Answer search = fuzz({"--grep", "Short"});
  ASSERT_EQ(search.code, 1);
  const std::string file = search["FuzzShort"]["crashers"].texts().at(0);
  EXPECT_THAT(search["FuzzShort"]["message"].text(), AllOf(HasSubstr("too long"), HasSubstr(file)));
  EXPECT_EQ(place(search["FuzzShort"]), box.place_of("p_test.go", "// here"));

  const Answer triaged = triage();
  EXPECT_EQ(triaged.code, 1);
  const Json crasher = triaged.lines("crasher").at(0);
  EXPECT_EQ(crasher["status"].text(), "failing");
  EXPECT_EQ(crasher["cause"].text(), "too long");
  const std::string input = crasher["input"].text();
  EXPECT_EQ(box.read(file), "go test fuzz v1\n" + replace_all(input, "), int", ")\nint") + "\n");

  environment["TERM"] = "dumb";
  Child debugger(command({"debug", "--id", crasher["id"].text()}), Child::Output::terminal);
  debugger.await_output("(dlv)");
  debugger.write(fmt::format("break {}\ncontinue\nprint len(text) > 3\ncontinue\nquit\n",
                             box.place_of("p_test.go", "// here")));
  EXPECT_THAT(debugger.wait().output, AllOf(HasSubstr("true"), HasSubstr("0 passed, 1 failed")));

  const Answer promoted = promote();
  EXPECT_EQ(promoted.code, 0);
  EXPECT_EQ(place(promoted.lines("promotion").at(0)),
            box.place_of("p_test.go", "\tf.Add(" + input + ")"));
  EXPECT_FALSE(box.exists("testdata"));
  EXPECT_THAT(other({"go", "test"}).output, HasSubstr("--- FAIL: FuzzShort/seed#1"));
  EXPECT_THAT(assay({"fuzz", "triage"}).output, HasSubstr("No crasher is pending"));
  EXPECT_THAT(fuzz({"--grep", "Short"})["FuzzShort"]["message"].text(),
              HasSubstr("its seed seed#1 fails already"));
}

TEST_F(GoFuzz, TargetsShareTheBudgetWithOneBuildForEachPackage) {
  write_targets();
  write_input("FuzzShort/old", "string(\"long\")\nint(1)");
  write_file("q/q_test.go", R"("testing")", R"(
    func FuzzOne(f *testing.F) { f.Fuzz(func(t *testing.T, n int) {}) }
    func FuzzTwo(f *testing.F) { f.Skip("not here") })",
             "q");
  environment["REAL_GO"] = find_program("go", environment).value_or("");
  aside.write_script("go", R"([ "$1" = test ] && echo "$*" >>"$SAMPLES"; exec "$REAL_GO" "$@")");
  environment["PATH"] = aside.path() + ":" + environment["PATH"];
  environment.erase("GOROOT");
  const Answer answer = fuzz({"--for", "2s"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"FuzzShort", "failed"},
                                         {"FuzzSound", "passed"},
                                         {"FuzzOne", "passed"},
                                         {"FuzzTwo", "skipped"}}));
  EXPECT_THAT(answer["FuzzShort"]["crashers"].texts(), IsEmpty());
  EXPECT_EQ(split_lines(trim(aside.read("samples"))).size(), 2);
  EXPECT_EQ(fuzz({"--for", "1s", "q"}).code, 0);
}

TEST_F(GoFuzz, ProgressIsLiveAndAStoppedSearchIsSkipped) {
  write_targets();
  Child child(command({"fuzz", "--json", "--for", "0", "--grep", "Sound"}));
  child.await_output("executionsPerSecond");
  child.signal(SIGINT);
  const Answer answer{child.wait()};
  EXPECT_EQ(answer.code, 130);
  EXPECT_GT(answer.lines("progress").at(0)["executionsPerSecond"].number(), 0);
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"FuzzSound", "skipped"}}));
}

TEST_F(GoFuzz, APassingSearchLeavesTheSeedsToBeRun) {
  write_targets();
  box.edit("p_test.go", "len(text) > 3", "false");
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(fuzz({"--for", "1s"}).code, 0);
  EXPECT_EQ(list().verdicts().at("FuzzShort > seed#0"), "passed");
  box.edit("p_test.go", "false", "true");
  EXPECT_EQ(run({"--affected"}).verdicts().at("FuzzShort > seed#0"), "failed");
}

TEST_F(GoFuzz, APanicAndAnExitAreFindingsToo) {
  write_package(R"("os")", R"(func FuzzPanics(f *testing.F) {
      f.Fuzz(func(t *testing.T, text []byte) { _ = []int{0, 1}[len(text)] })
    }
    func FuzzExits(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { if n != 0 { os.Exit(9) } }) })");
  const Answer answer = fuzz();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"FuzzPanics", "failed"}, {"FuzzExits", "failed"}}));
  EXPECT_THAT(answer["FuzzPanics"]["message"].text(), HasSubstr("index out of range"));
  EXPECT_EQ(place(answer["FuzzPanics"]), "p_test.go:6");
  const auto crashers = triage().lines("crasher");
  ASSERT_EQ(crashers.size(), 2);
  EXPECT_THAT(crashers[0]["cause"].text(), HasSubstr("index out of range"));
  EXPECT_EQ(crashers[1]["status"].text(), "failing");
}

// Go reads the files, and the target notes the bits that it gets, before and after.
TEST_F(GoFuzz, EveryTypeRoundTrips) {
  write_package(R"("fmt"; "unsafe")", R"(func FuzzAll(f *testing.F) {
	f.Fuzz(func(t *testing.T, a []byte, b string, c bool, d byte, e rune, g float32, h float64,
		i int, j int8, k int16, l int64, m uint, n uint16, o uint32, p uint64) {
		note(fmt.Sprintf("%q", fmt.Sprintf("%x %x", *(*uint32)(unsafe.Pointer(&g)),
			[]any{a, b, c, d, e, *(*uint64)(unsafe.Pointer(&h)), i, j, k, l, m, n, o, p})))
	})
})");
  write_notes();
  const std::string whole =
      "\nint(-9223372036854775808)\nint8(-128)\nint16(7)\nint64(9223372036854775807)\nuint(0)\n"
      "uint16(65535)\nuint32(4294967295)\nuint64(18446744073709551615)";
  int number = 0;
  for (
      const char* values :
      {R"x([]byte("\xff\x00\"")|string("\xc3(\u2028é")|bool(true)|byte('ÿ')|rune('\U0010ffff'))x"
       "|float32(NaN)|float64(NaN)",
       R"x([]byte("")|string("\n`\\")|bool(false)|byte('\'')|int32(-5)|float32(-0)|float64(-Inf))x",
       R"x([]byte("|")|string("")|bool(true)|uint8(0)|rune('\x00')|float32(+Inf)|float64(-0))x",
       R"x([]byte("a")|string("b")|bool(true)|byte('a')|int32(55296)|)x"
       "math.Float32frombits(0x7fc00001)|math.Float64frombits(0xfff8000000000002)",
       R"x([]byte("a")|string("b")|bool(true)|byte('a')|rune('a')|float32(1e-45)|float64(5e-324))x"}) {
    write_input(fmt::format("FuzzAll/{}", ++number), replace_all(values, ")|", ")\n") + whole);
  }
  ASSERT_EQ(other({"go", "test", "-vet=off"}).code, 0);
  const std::string from_files = box.read("notes");
  const Answer promoted = promote();
  box.remove("notes");
  EXPECT_EQ(promoted.lines("promotion").size(), 5) << promoted.errors;
  EXPECT_FALSE(box.exists("testdata"));
  ASSERT_EQ(other({"go", "test", "-vet=off"}).code, 0);
  EXPECT_EQ(box.read("notes"), from_files);
}

TEST_F(GoFuzz, ACommittedCorpusIsLeftAlone) {
  write_targets();
  write_input("FuzzShort/kept", "string(\"ok\")\nint(1)");
  commit_all();
  write_input("FuzzShort/mended", "string(\"abc\")\nint(2)");
  const Answer triaged = triage();
  EXPECT_EQ(triaged.code, 0);
  ASSERT_EQ(triaged.lines("crasher").size(), 1);
  EXPECT_EQ(triaged.lines("crasher")[0]["status"].text(), "fixed");

  EXPECT_THAT(promote({"testdata/fuzz/FuzzShort/kept"}).errors, HasSubstr("git tracks it"));
  EXPECT_THAT(promote({"--grep", "Sound"}).lines("promotion"), IsEmpty());
  EXPECT_EQ(promote().lines("promotion").size(), 1);
  EXPECT_TRUE(box.exists("testdata/fuzz/FuzzShort/kept"));
  EXPECT_THAT(box.read("p_test.go"), AllOf(HasSubstr("\"abc\""), Not(HasSubstr("\"ok\""))));
}

TEST_F(GoFuzz, AFailedPromotionLosesNothing) {
  write_targets();
  write_input("FuzzShort/cut", "string(\"ab");
  write_input("FuzzShort/other", "int(1)");
  write_input("FuzzSound/large", "int(99999999999999999999)");
  const std::string source = box.read("p_test.go");
  const Answer refused = promote();
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.errors, AllOf(HasSubstr("cut is not promoted: line 2 is not a value"),
                                    HasSubstr("it holds (int), but the target takes (string, int)"),
                                    HasSubstr("large is not promoted: unmarshal: malformed line")));
  EXPECT_EQ(box.read("p_test.go"), source);
  EXPECT_EQ(triage().lines("crasher").at(0)["status"].text(), "malformed");

  write_input("FuzzSound/small", "int(9)");
  EXPECT_EQ(promote().code, 1);
  EXPECT_THAT(box.read("p_test.go"), HasSubstr("f.Add(int(9))"));
  EXPECT_FALSE(box.exists("testdata/fuzz/FuzzSound/small"));
  EXPECT_EQ(triage().lines("crasher").size(), 3);
}

TEST_F(GoFuzz, ASeedMustFitAHiddenFunctionAndCompile) {
  write_package("", R"(func body(t *testing.T, n float64) {}
func FuzzNamed(f *testing.F) {
	math := 1; _ = math
	f.Fuzz(body)
})");
  write_input("FuzzNamed/text", R"(string("9"))");
  write_input("FuzzNamed/unknown", "float64(NaN)");
  const std::string source = box.read("p_test.go");
  EXPECT_THAT(promote().errors,
              AllOf(HasSubstr("text is not promoted: mismatched types"),
                    HasSubstr("p_test.go would not compile"), Not(HasSubstr(".assay"))));
  EXPECT_EQ(box.read("p_test.go"), source);
  EXPECT_EQ(triage().lines("crasher").size(), 2);
}

TEST_F(GoFuzz, ABadDurationIsNamed) {
  write_targets();
  for (const char* duration : {"soon", "-5s", "5 parsecs", ""}) {
    const Answer answer = fuzz({"--for", duration});
    EXPECT_EQ(answer.code, 2) << duration;
    EXPECT_THAT(answer.errors, HasSubstr("--for"));
  }
}

TEST_F(GoFuzz, TheSpecHasARowForEachTarget) {
  write_targets();
  box.edit("p_test.go", "f.Add(", "f.Add(\"b\", 2); f.Add(");
  fuzz({"--for", "1ms", "--grep", "Sound"});
  EXPECT_THAT(assay({"spec"}).output, HasSubstr("Sound FUZZ\n"));
  run();
  EXPECT_THAT(assay({"spec"}).output, AllOf(HasSubstr("FUZZ (2 seeds)"), Not(HasSubstr("seed#")),
                                            HasSubstr("2 passed"), HasSubstr("2 fuzz targets")));
}

TEST_F(GoFuzz, ASuitesMethodHasItsHooksAroundEachInput) {
  use_gotest("v1.38.0");
  write_notes();
  write_file("p_test.go", k_gotest, R"(type ATestSuite struct{ all bool; open int }
func (s *ATestSuite) BeforeAll(t *gotest.T) { s.all = true }
func (s *ATestSuite) BeforeEach(t *gotest.T) { s.open++ }
func (s *ATestSuite) AfterEach(t *gotest.T) { s.open-- }
func (s *ATestSuite) FuzzText(f *gotest.F) {
	f.Add("a")
	f.Fuzz(func(t *gotest.T, text string) {
		if !s.all || s.open != 1 { t.T().Fatal("no hooks") }
		if len(text) > 3 { t.T().Fatal("too long") }
	})
})");
  EXPECT_EQ(run().verdicts().at("ATestSuite > FuzzText > seed#0"), "passed");
  EXPECT_THAT(fuzz()["ATestSuite > FuzzText"]["message"].text(),
              AllOf(HasSubstr("too long"), HasSubstr("testdata/fuzz/FuzzATestSuite_FuzzText/")));
  EXPECT_EQ(triage().lines("crasher").at(0)["cause"].text(), "too long");
  EXPECT_EQ(promote().code, 0);
  EXPECT_EQ(run().verdicts().at("ATestSuite > FuzzText > seed#1"), "failed");
  EXPECT_FALSE(box.exists("arguments"));
}

TEST_F(GoFuzz, AMethodWithGotestsOwnEncodingIsDelegated) {
  use_gotest("v1.38.0");
  write_file("p_test.go", k_gotest, R"(type ATestSuite struct{}
type Order struct{ Count int }
func (s *ATestSuite) FuzzOrder(f *gotest.F) {
	f.Fuzz(func(t *gotest.T, order Order) {})
})");
  box.write("events",
            "[FuzzATestSuite_FuzzOrder] fuzz: elapsed: 3s, execs: 90 (30/sec), new interesting: 1\n"
            "[FuzzATestSuite_FuzzOrder] --- FAIL: FuzzATestSuite_FuzzOrder (3.10s)\n"
            "[FuzzATestSuite_FuzzOrder]     p_test.go:6: negative\n");
  const Json found = fuzz({"--for", "5s"})["ATestSuite > FuzzOrder"];
  EXPECT_EQ(found["message"].text(), "negative");
  EXPECT_EQ(found["executions"].integer(), 90);
  EXPECT_THAT(box.read("arguments"), HasSubstr("--target=FuzzATestSuite_FuzzOrder --for="));

  run();
  EXPECT_THAT(box.read("arguments"),
              HasSubstr("-run=^(?:FuzzATestSuite_FuzzOrder|TestATestSuite)$/"));

  write_input("FuzzATestSuite_FuzzOrder/ab", R"([]byte("\xff"))");
  box.write("events",
            "  file: testdata/fuzz/FuzzATestSuite_FuzzOrder/ab\n  input: Order{Count: -1}\n");
  EXPECT_EQ(promote().code, 0);
  EXPECT_THAT(box.read("p_test.go"), HasSubstr("\tf.Add(Order{Count: -1})\n\tf.Fuzz("));
}

}  // namespace
}  // namespace assay::test
