#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ecosystems/go/fuzz/corpus_file.hpp"
#include "ecosystems/go/fuzz/fuzz_log.hpp"
#include "ecosystems/go/fuzz/seeding.hpp"
#include "engine/workspace/source_edits.hpp"
#include "support/chunks.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

std::string corpus_values(std::string_view text) {
  const auto values = go::parse_corpus_file(text);
  Strings parts;
  for (const auto& [type, source] : values.value_or(std::vector<go::CorpusValue>())) {
    parts.push_back(fmt::format("{}={}", type, source));
  }
  return values ? join(parts, " ") : values.error().message;
}

/// The file with these seeds in its FuzzA, and then their lines.
std::string with_seeds(const std::string& text, const std::vector<Strings>& seeds) {
  Node package;
  Node target;
  target.parent = &package;
  target.label = "FuzzA";
  target.location.file = "a_test.go";
  const Result<SeedEdits> seed_edits = go::TargetSource(text, target).add_seeds(seeds);
  return seed_edits ? fmt::format("{}{}", edited(text, seed_edits->edits),
                                  fmt::join(seed_edits->lines, ","))
                    : seed_edits.error().message;
}

TEST(GoFuzzLog, ProgressAndACauseComeOutHoweverItIsCut) {
  const std::string printed =
      "\x16=== RUN   FuzzA\n"
      "fuzz: elapsed: 0s, gathering baseline coverage: 0/1 completed\n"
      "fuzz: elapsed: 3s, execs: 900 (300/sec), new interesting: 1 (total: 2)\n"
      "fuzz: elapsed: 1m3s, execs: 5000000000 (410/sec), new interesting: 1 (total: 2)\n"
      "\x16--- FAIL: FuzzA (3.50s)\n"
      "    --- FAIL: FuzzA (0.00s)\n"
      "        a_test.go:7: too long\n    \n"
      "    Failing input written to testdata/fuzz/FuzzA/ab\n"
      "    To re-run:\n    go test -run=FuzzA/ab\n\x16=== NAME  \n\x16"
      "FAIL";
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::string progress;
    go::FuzzLog log("FuzzA", [&](const FuzzProgress& search) {
      progress += fmt::format("{}@{} ", search.executions, search.per_second);
    });
    feed_in_chunks(printed, seed, [&](std::string_view bytes) { log.feed(bytes); });
    log.finish();
    EXPECT_EQ(progress, "900@300 5000000000@410 ");
    EXPECT_EQ(log.verdict(), Verdict::failed);
    EXPECT_EQ(log.output(), "    a_test.go:7: too long\n");
  }
}

TEST(GoCorpusFile, ValuesBecomeTypedExpressionsHoweverItIsSaved) {
  const std::string text =
      "go test fuzz v1\nbyte('\\x01')\nrune('¡') // (a)\nfloat32(NaN)\nfloat64(-0)\n";
  for (const std::string& saved : {text, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n\r\n")}) {
    EXPECT_EQ(corpus_values(saved),
              "uint8=byte('\\x01') int32=rune('¡') float32=float32(math.NaN()) "
              "float64=math.Copysign(0, -1)");
  }
}

TEST(GoCorpusFile, NothingButALiteralGetsIntoTheSource) {
  for (const char* line :
       {"int(1); os.Exit(1)", R"(string("a" + run("b")))", "exec(1)", "int(one)", "bool(1)",
        "float64(1, 2)", R"(string("\q"))", "string(\"\xff\")", "[]byte(\"open)"}) {
    EXPECT_THAT(corpus_values(fmt::format("go test fuzz v1\nint(1)\n{}\n", line)),
                HasSubstr("line 3 is not a value"));
  }
  EXPECT_THAT(corpus_values(""), HasSubstr("does not start with the line"));
  EXPECT_THAT(corpus_values("go test fuzz v1\n"), HasSubstr("holds no values"));
}

TEST(GoSeeding, ASeedGoesAfterTheOthersAndOnlyOnce) {
  const std::string head = "package a\nimport (\n\t\"fmt\"\n";
  const std::string middle = "\t\"testing\"\n)\nfunc FuzzA(z *testing.F) {\n\tz.Add(1.5) // one\n";
  const std::string tail =
      "\n\t// why\n\tz.Fuzz(func(t *testing.T, x float64) { fmt.Sprint() })\n}\n";
  const std::vector<Strings> seeds{{"math.NaN()"}, {"1.5"}, {"math.NaN()"}};
  const std::string before = head + middle + tail;
  const std::string after =
      head + "\t\"math\"\n" + middle + "\tz.Add(math.NaN())\n" + tail + "9,8,9";
  for (const char* newline : {"\n", "\r\n"}) {
    EXPECT_EQ(with_seeds(replace_all(before, "\n", newline), seeds),
              replace_all(after, "\n", newline));
  }
}

TEST(GoSeeding, AStringThatNamesMathNeedsNoImport) {
  EXPECT_EQ(with_seeds("package a\nimport \"testing\"\nfunc FuzzA(f *testing.F) { help(f) }\n",
                       {{R"(string("math.Pi"))"}}),
            "package a\nimport \"testing\"\n"
            "func FuzzA(f *testing.F) { f.Add(string(\"math.Pi\")); help(f) }\n3");
}

TEST(GoSeeding, ASeedGoesAheadOfEveryHelperThatMayCallFuzz) {
  EXPECT_THAT(
      with_seeds("package a\nfunc FuzzA(f *testing.F) { f.Add(0); run(f); f.Cleanup(g); end(f) }\n",
                 {{"1"}}),
      HasSubstr("{ f.Add(0); f.Add(1); run(f); "));
}

TEST(GoSeeding, ATargetThatCannotTakeOneSaysWhy) {
  EXPECT_THAT(with_seeds("package a\nimport \"testing\"\nfunc FuzzA(*testing.F) {}\n", {{"1"}}),
              HasSubstr("does not show where FuzzA calls Fuzz"));
  EXPECT_THAT(with_seeds("package a\nfunc FuzzA(f *testing.F) { f.Fuzz(g)\n", {{"1"}}),
              HasSubstr("a_test.go does not parse"));
}

}  // namespace
}  // namespace assay::test
