#include "engine/flaky/cause_search.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/async/loop.hpp"

namespace assay::test {
namespace {

using testing::UnorderedElementsAreArray;

/// Tests t0, t1 and so on, and after them the one in question.
class SimulatedSuite final : public Trials {
 public:
  using Rule = std::function<bool(SimulatedSuite&)>;

  SimulatedSuite(int size, unsigned seed, Rule fails) : m_random(seed), m_fails(std::move(fails)) {
    for (int index = 0; index < size; ++index) {
      m_all.push_back(fmt::format("t{}", index));
    }
  }

  Finding search() {
    Finding finding;
    run_loop(await_into(find_cause(*this, {}), finding));
    EXPECT_EQ(finding.runs, runs);
    return finding;
  }

  [[nodiscard]] bool has(const std::string& test) const {
    return std::ranges::count(m_present, test) > 0;
  }
  bool by_chance(double rate) { return std::bernoulli_distribution(rate)(m_random); }

  Task<FailureRate> run_alone(std::size_t count, Duration /*limit*/) override {
    FailureRate rate{count};
    for (std::size_t run = 0; run < count; ++run) {
      rate.failures += run_among({}) ? 1 : 0;
    }
    co_return rate;
  }
  Task<std::optional<Observation>> run_with(Company company) override {
    const Strings& others = company.extent == Company::Extent::listed ? company.tests : m_all;
    co_return Observation{run_among(others), others, !overlaps};
  }
  [[nodiscard]] bool is_over() const override { return runs >= budget; }
  void announce(std::string_view /*step*/) override {}

  std::size_t runs = 0;
  std::size_t budget = 100'000;
  bool overlaps = false;

 private:
  bool run_among(Strings others) {
    ++runs;
    m_present = std::move(others);
    return m_fails(*this);
  }

  std::mt19937 m_random;
  Rule m_fails;
  Strings m_all;
  Strings m_present;
};

void expect_blame(const Finding& finding, Cause cause, const Strings& culprits) {
  EXPECT_EQ(name_of(finding.cause), name_of(cause));
  EXPECT_THAT(finding.culprits, UnorderedElementsAreArray(culprits));
}

TEST(CauseSearch, OneCulpritAmongAThousandTakesAtMost25Runs) {
  for (const std::string culprit : {"t0", "t1", "t499", "t777", "t998"}) {
    SimulatedSuite suite(999, 1, [&](auto& run) { return run.has(culprit); });
    expect_blame(suite.search(), Cause::spoiled, {culprit});
    EXPECT_LE(suite.runs, 25U);
  }
}

TEST(CauseSearch, CulpritsThatAreOnlyHarmfulTogetherAreAllFound) {
  SimulatedSuite suite(100, 1,
                       [](auto& run) { return run.has("t3") && run.has("t4") && run.has("t90"); });
  expect_blame(suite.search(), Cause::spoiled, {"t3", "t4", "t90"});
}

TEST(CauseSearch, ATestThatCleansUpDoesNotHideTheCulprit) {
  SimulatedSuite suite(
      100, 1, [](auto& run) { return (run.has("t10") && !run.has("t20")) || run.has("t70"); });
  expect_blame(suite.search(), Cause::spoiled, {"t70"});
}

TEST(CauseSearch, ANeededSetUpAndANeighbourAreToldApartFromThat) {
  SimulatedSuite needy(50, 1, [](auto& run) { return !run.has("t7"); });
  expect_blame(needy.search(), Cause::needs_others, {"t7"});
  SimulatedSuite racing(50, 1, [](auto& run) { return run.has("t7"); });
  racing.overlaps = true;
  expect_blame(racing.search(), Cause::beside, {"t7"});
}

TEST(CauseSearch, ACulpritThatOnlySometimesHarmsIsFound) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SimulatedSuite suite(60, seed, [](auto& run) { return run.has("t41") && run.by_chance(0.4); });
    expect_blame(suite.search(), Cause::spoiled, {"t41"});
  }
}

TEST(CauseSearch, ATestThatNeverVariesHasNoCulprit) {
  expect_blame(SimulatedSuite(9, 1, [](auto&) { return true; }).search(), Cause::always_fails, {});
  const Finding sound = SimulatedSuite(9, 1, [](auto&) { return false; }).search();
  expect_blame(sound, Cause::not_reproduced, {});
  EXPECT_GE(sound.alone.runs, 300U);
}

TEST(CauseSearch, ChanceIsNeverBlamedOnAnotherTest) {
  for (const double rate : {0.05, 0.2, 0.5, 0.8}) {
    for (unsigned seed = 0; seed < 200; ++seed) {
      SimulatedSuite suite(seed % 2 == 0 ? 5 : 200, seed,
                           [&](auto& run) { return run.by_chance(rate); });
      const Finding finding = suite.search();
      expect_blame(finding, Cause::chance, {});
      EXPECT_NEAR(static_cast<double>(finding.alone.failures) / 200, rate, 0.15);
    }
  }
}

TEST(CauseSearch, NorIsACounter) {
  for (std::size_t period = 2; period < 6; ++period) {
    SimulatedSuite suite(8, 1, [&](auto& run) { return run.runs % period == 0; });
    expect_blame(suite.search(), Cause::chance, {});
  }
}

TEST(CauseSearch, ASearchThatIsCutShortHasOnlySuspects) {
  SimulatedSuite suite(64, 1, [](auto& run) { return run.has("t1"); });
  suite.budget = 6;
  expect_blame(suite.search(), Cause::undecided, {"t0", "t1", "t2", "t3"});
}

}  // namespace
}  // namespace assay::test
