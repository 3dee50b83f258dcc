#include <gmock/gmock.h>

#include "ecosystems/go/bench/bench_decoder.hpp"
#include "support/chunks.hpp"

namespace assay::test {
namespace {

/// `~` stands for the byte that starts a frame.
std::string bench_events(std::string_view printed, unsigned seed) {
  std::string story;
  go::BenchDecoder decoder([&](const go::BenchEvent& event) {
    using Type = go::BenchEvent::Type;
    if (event.type == Type::output) {
      story += event.text;
    } else if (event.type == Type::measured) {
      story += fmt::format("<{} x{}", event.text, event.sample.iterations);
      for (const auto& [unit, value] : event.sample.values) {
        story += fmt::format(", {} {}", value, unit);
      }
      story += ">";
    } else {
      story += fmt::format("<{} {}>", event.text,
                           event.type == Type::started ? "starts" : name_of(event.verdict));
    }
  });
  feed_in_chunks(replace_all(printed, "~", "\x16"), seed,
                 [&](std::string_view bytes) { decoder.feed(bytes); });
  decoder.finish();
  return story;
}

void expect_bench_events(std::string_view printed, std::string_view story) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(bench_events(printed, seed), story) << seed;
  }
}

TEST(GoBenchDecoder, ALineOfNumbersStandsForAPassHoweverItIsCut) {
  expect_bench_events(
      "goos: linux\ncpu: Some CPU\n~=== RUN   BenchmarkA\nBenchmarkA\n"
      "BenchmarkA-8   \t 1000\t  12.5 ns/op\t 80.25 MB/s\t 1e+06 rows/op\t 16 B/op\n"
      "~=== NAME  \n~PASS\n",
      "<BenchmarkA starts><BenchmarkA x1000, 16 B/op, 80.25 MB/s, 12.5 ns/op, 1000000 rows/op>");
}

TEST(GoBenchDecoder, ANumberAtTheEndOfANameIsNotTakenForTheProcessors) {
  for (const char* suffix : {"", "-2"}) {
    expect_bench_events(
        fmt::format(
            "~=== RUN   BenchmarkA/size-10\nBenchmarkA/size-10{}\t5\t7 ns/op\n~=== NAME  \n",
            suffix),
        "<BenchmarkA/size-10 starts><BenchmarkA/size-10 x5, 7 ns/op>");
  }
}

TEST(GoBenchDecoder, WhatABenchmarkPrintsIsNoMeasurement) {
  expect_bench_events(
      "~=== RUN   BenchmarkA\nBenchmarkB\t1\t1 ns/op\nxBenchmarkA-2\t5\t7 ns/op\n~=== NAME  \n",
      "<BenchmarkA starts>BenchmarkB\t1\t1 ns/op\nx<BenchmarkA x5, 7 ns/op>");
  expect_bench_events(
      "~=== RUN   BenchmarkA\nBenchmarkA\t5\t7 ns/op\nx~--- FAIL: BenchmarkA-2\n"
      "~=== NAME  \n",
      "<BenchmarkA starts>x<BenchmarkA failed>");
}

}  // namespace
}  // namespace assay::test
