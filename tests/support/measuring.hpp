#pragma once

#include "support/suites.hpp"

namespace assay::test {

/// For benchmarks and fuzz targets. Each benchmark goes round once.
class MeasuringTest : public SuiteTest {
 protected:
  MeasuringTest() { box.write("assay.toml", "[go]\nbuild_flags = [\"-benchtime=1x\"]\n"); }

  // NOLINTBEGIN(modernize-use-nodiscard): they are run for effect too.
  Answer bench(const Strings& arguments = {}) const { return as_json({"bench"}, arguments); }
  Answer fuzz(const Strings& arguments = {}) const { return as_json({"fuzz"}, arguments); }
  Answer triage(const Strings& arguments = {}) const {
    return as_json({"fuzz", "triage"}, arguments);
  }
  Answer promote(const Strings& arguments = {}) const {
    return as_json({"fuzz", "promote"}, arguments);
  }
  // NOLINTEND(modernize-use-nodiscard)

  /// BenchmarkCost, on line 5, reports `cost` as its time, a little more or less each sample.
  void write_cost(int cost) const {
    write_package(R"("fmt"; "os")", R"(func BenchmarkCost(b *testing.B) {
      log, _ := os.ReadFile(os.Getenv("SAMPLES"))
      os.WriteFile(os.Getenv("SAMPLES"), fmt.Appendf(log, "%d ", cost), 0o644)
      b.ReportMetric(float64(cost+len(log)/4%5-2), "ns/op")
    })");
    box.write("cost.go", fmt::format("package p\nconst cost = {}\n", cost));
  }

  void write_input(std::string_view file, std::string_view values) const {
    box.write(fmt::format("testdata/fuzz/{}", file), fmt::format("go test fuzz v1\n{}\n", values));
  }

  void commit_all() const {
    git({"init", "-q"});
    git({"add", "."});
    git({"commit", "-qm", "all"});
  }

  void SetUp() override {
    SuiteTest::SetUp();
    environment["SAMPLES"] = aside.path("samples");
  }

  /// Outside the workspace, so that its files are no inputs.
  Sandbox aside;

 private:
  [[nodiscard]] Answer as_json(Strings command, const Strings& arguments) const {
    command.emplace_back("--json");
    append(command, arguments);
    return assay(std::move(command));
  }
};

}  // namespace assay::test
