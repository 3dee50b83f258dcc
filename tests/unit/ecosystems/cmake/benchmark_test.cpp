#include <gmock/gmock.h>

#include "ecosystems/cmake/frameworks/benchmark/report.hpp"
#include "ecosystems/cmake/frameworks/benchmark/scanner.hpp"
#include "support/outline.hpp"

namespace assay::test {
namespace {

TEST(GoogleBenchmark, EachIsDeclaredAtItsFunction) {
  EXPECT_EQ(outline(cmake::scan_benchmarks(R"(#include <benchmark/benchmark.h>
void BM_Sort(benchmark::State& state);
static void BM_Sort(benchmark::State& state) {}
BENCHMARK(BM_Sort)->Arg(8);
BENCHMARK(BM_Sort)->Arg(64);
// BENCHMARK(BM_Gone);
BENCHMARK_TEMPLATE(other::BM_Fill, int);
BENCHMARK_DEFINE_F(Cart, Total)(benchmark::State& state) {}
BENCHMARK_REGISTER_F(Cart, Total);)")),
            "BM_Sort:3\nother::BM_Fill:7\nCart/Total:8\n");
  EXPECT_THAT(cmake::scan_benchmarks("#include <catch2/benchmark.hpp>\nBENCHMARK(name) {};"),
              testing::IsEmpty());
}

TEST(GoogleBenchmark, AReportGivesTheMeanOfItsRepetitionsInNanoseconds) {
  const std::string json = R"({"benchmarks": [
    {"run_name": "a", "run_type": "iteration", "iterations": 4, "threads": 1,
     "ratio": NaN,
     "real_time": 1, "time_unit": "us", "bytes_per_second": 2e6},
    {"run_name": "a", "run_type": "iteration", "iterations": 4, "real_time": 2, "time_unit": "us"},
    {"run_name": "a", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 99},
    {"run_name": "b", "error_occurred": true, "error_message": "no file"}]})";
  using testing::Pair;
  EXPECT_THAT(cmake::read_benchmark_report(json, "a").sample.values,
              testing::ElementsAre(Pair("MB/s", 2), Pair("ns/op", 1500)));
  EXPECT_EQ(cmake::read_benchmark_report(json, "b").message, "no file");
  EXPECT_EQ(cmake::read_benchmark_report(json, "c").verdict, Verdict::errored);
  EXPECT_EQ(cmake::read_benchmark_report(json.substr(0, 200), "a").verdict, Verdict::errored);
}

}  // namespace
}  // namespace assay::test
