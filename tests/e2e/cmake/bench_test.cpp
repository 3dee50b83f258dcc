#include <gmock/gmock.h>

#include "support/measuring.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class CMakeBench : public MeasuringTest {
 protected:
  void SetUp() override {
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
      project(sums CXX)
      enable_testing()
      add_test(NAME works COMMAND true)
      find_package(benchmark REQUIRED)
      add_executable(sums sums.cpp)
      target_link_libraries(sums benchmark::benchmark_main))");
    box.write("sums.cpp", R"(#include <benchmark/benchmark.h>
      #include <cstdlib>
      void BM_Sum(benchmark::State& state) {
        for (auto _ : state) state.SetIterationTime(state.range(0) * 1e-6);
        state.counters["rows"] = 3;
      }
      BENCHMARK(BM_Sum)->Arg(1)->Arg(8)->UseManualTime()->Iterations(2);
      /**/)");
  }
};

TEST_F(CMakeBench, GoogleBenchmarkUsesTheSameModel) {
  box.edit("sums.cpp", "/**/", R"(void BM_Fails(benchmark::State& s) { s.SkipWithError("no file"); }
    BENCHMARK(BM_Fails);
    void BM_Aborts(benchmark::State&) { std::abort(); }
    BENCHMARK(BM_Aborts);)");
  const Answer answer = bench({"--count", "2"});
  EXPECT_EQ(answer.totals(), "2 passed, 1 failed, 1 errored, 0 skipped");
  const Json sum = answer["sums > BM_Sum > 8/iterations:2/manual_time"]["benchmark"];
  EXPECT_NEAR(sum["nsPerOp"].number(), 8000, 1e-6);
  EXPECT_EQ(sum["metrics"]["rows"].number(), 3);
  EXPECT_EQ(sum["samples"].items().size(), 2);
  EXPECT_EQ(answer["sums > BM_Fails"]["message"].text(), "no file");
  EXPECT_EQ(bench({"sums.cpp:4"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");

  EXPECT_EQ(bench({"--profile", "cpu"}).code, 2);
  EXPECT_EQ(run().verdicts(), (Verdicts{{"works", "passed"}}));
  EXPECT_EQ(place(list()["sums > BM_Sum"]), "sums.cpp:3");
}

TEST_F(CMakeBench, ARevisionAndABaselineGateIt) {
  commit_all();
  ASSERT_EQ(bench({"--save", "base.json"}).code, 0);
  box.edit("sums.cpp", "1e-6", "2e-6");
  EXPECT_THAT(bench({"--against", "base.json", "--gate", "5"}).errors,
              HasSubstr("100.0% slower than baseline"));
  EXPECT_THAT(bench({"--against-ref", "HEAD", "--gate", "5"}).errors,
              HasSubstr("100.0% slower than HEAD"));
}

}  // namespace
}  // namespace assay::test
