#include <gmock/gmock.h>

#include "base/text/json.hpp"
#include "model/bench/baseline.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view k_gotest_baseline = R"({
  "schemaVersion": 1, "createdAt": "2026-01-02T03:04:05Z", "goVersion": "go1.26.3",
  "goos": "linux", "goarch": "arm64",
  "results": [{"package": "p", "suite": "CartTestSuite", "name": "BenchmarkTotal",
    "samples": [{"iterations": 10, "nsPerOp": 1.5, "bytesPerOp": 8, "allocsPerOp": 1}]}]
})";

Measurement measured(std::string name, double time = 1) {
  return {.package = "p",
          .name = std::move(name),
          .platform = {"linux", "arm64"},
          .samples = {{3, {{"ns/op", time}, {"B/op", 2.4}, {"rows/op", 0.25}}}}};
}

TEST(BaselineFormat, ThatOfGotestIsReadHoweverItIsSaved) {
  const std::string plain(k_gotest_baseline);
  for (const std::string& text : {plain, "\xEF\xBB\xBF" + replace_all(plain, "\n", "\r\n\r\n"),
                                  R"({"schemaVersion":1,"baseline":)" + plain + "}"}) {
    const Baseline baseline = Baseline::parse(text).value();
    EXPECT_EQ(baseline.platform.name(), "linux/arm64");
    const Measurement same = measured("BenchmarkCartTestSuite/BenchmarkTotal");
    ASSERT_NE(baseline.find(same, false), nullptr);
    EXPECT_EQ(values_in(baseline.find(same, false)->samples, "ns/op"), std::vector{1.5});
    EXPECT_EQ(baseline.find(same, true), nullptr);
    EXPECT_EQ(baseline.find(measured("BenchmarkOtherTestSuite/BenchmarkTotal"), false), nullptr);
  }
}

TEST(BaselineFormat, ItIsWrittenAsGotestReadsItAndKeepsNamesakesApart) {
  Baseline baseline;
  baseline.put(measured("BenchmarkA/x/1", 9));
  baseline.put(measured("BenchmarkA/y/1", 2));
  baseline.put(measured("BenchmarkA/x/1", 1));
  const std::string text = baseline.text(WallTime());
  const Json json = Json::parse(text).value();
  EXPECT_EQ(json["createdAt"].text(), "1970-01-01T00:00:00Z");
  EXPECT_EQ(json["results"].items().size(), 2);
  EXPECT_THAT(text, HasSubstr(R"("suite":"A","name":"x/1","fullName":"BenchmarkA/x/1","samples":)"
                              R"([{"iterations":3,"nsPerOp":1,"bytesPerOp":2,)"));
  const Baseline read = Baseline::parse(text).value();
  const Samples& samples = read.find(measured("BenchmarkA/y/1"), true)->samples;
  EXPECT_EQ(values_in(samples, "ns/op"), std::vector{2.0});
  EXPECT_EQ(values_in(samples, "rows/op"), std::vector{0.25});
}

TEST(BaselineFormat, DamageIsNamed) {
  const auto complaint = [](std::string_view from, std::string_view to) {
    const auto parsed = Baseline::parse(replace_all(k_gotest_baseline, from, to));
    return parsed ? "" : parsed.error().message;
  };
  EXPECT_THAT(complaint("\"schemaVersion\": 1", "\"schemaVersion\": 2"),
              HasSubstr("its schemaVersion is 2"));
  EXPECT_THAT(complaint("goos", "os"), HasSubstr("it lacks one of"));
  EXPECT_THAT(complaint("samples", "runs"), HasSubstr("lacks a package, a name or samples"));
  EXPECT_THAT(complaint("1.5", "\"fast\""), HasSubstr("BenchmarkTotal has no nsPerOp"));
  EXPECT_THAT(complaint("1.5", "-1"), HasSubstr("BenchmarkTotal has no nsPerOp"));
  EXPECT_THAT(complaint("]}]", ""), HasSubstr("line 6"));
}

}  // namespace
}  // namespace assay::test
