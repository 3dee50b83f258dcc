#include "model/run/shard.hpp"

#include <gmock/gmock.h>
#include <numeric>
#include <random>
#include <span>

#include "model/run/partition.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;
using Weights = std::vector<std::int64_t>;

std::string shard_in(std::string_view text, const Environment& environment = {}) {
  const Result<Shard> shard = parse_shard(text, environment);
  return shard ? shard->name() : shard.error().message;
}

TEST(Shard, IsWrittenAsItsNumberAndTheCount) {
  EXPECT_EQ(shard_in("1/1"), "1/1");
  EXPECT_EQ(shard_in("10000/10000"), "10000/10000");
  for (const char* text :
       {"", "2", "0/2", "3/2", "-1/2", "1/0", "1/2/3", "a/2", "1/10001", "auto/"}) {
    EXPECT_THAT(shard_in(text), HasSubstr("is no shard: write K/N")) << text;
  }
}

TEST(Shard, AutoFollowsEachSchedulersOwnNumbering) {
  EXPECT_EQ(shard_in("auto", {{"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "3"}}), "1/3");
  EXPECT_EQ(shard_in("auto", {{"CI_NODE_TOTAL", "1"}}), "1/1");
  EXPECT_EQ(shard_in("auto", {{"CIRCLE_NODE_INDEX", "1"}, {"CIRCLE_NODE_TOTAL", "3"}}), "2/3");
  EXPECT_EQ(
      shard_in("auto", {{"BUILDKITE_PARALLEL_JOB", "2"}, {"BUILDKITE_PARALLEL_JOB_COUNT", "3"}}),
      "3/3");
  EXPECT_EQ(shard_in("auto/4", {{"JOB_COMPLETION_INDEX", "0"}}), "1/4");
  Environment array{{"SLURM_ARRAY_TASK_ID", "30"},
                    {"SLURM_ARRAY_TASK_COUNT", "4"},
                    {"SLURM_ARRAY_TASK_MIN", "10"},
                    {"SLURM_ARRAY_TASK_STEP", "10"}};
  EXPECT_EQ(shard_in("auto", array), "3/4");
  array.merge(Environment{{"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "2"}});
  EXPECT_EQ(shard_in("auto", array), "3/4") << "the pipeline only submitted it";
}

TEST(Shard, AutoNeverGuesses) {
  EXPECT_THAT(shard_in("auto"), HasSubstr("none of SLURM_ARRAY_TASK_ID"));
  EXPECT_THAT(shard_in("auto", {{"JOB_COMPLETION_INDEX", "0"}}), HasSubstr("write auto/N"));
  EXPECT_THAT(shard_in("auto/2", {{"JOB_COMPLETION_INDEX", "2"}}), HasSubstr("not one of 2"));
  EXPECT_THAT(shard_in("auto/2", {{"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "3"}}),
              HasSubstr("has 3 shards, not 2"));
  EXPECT_THAT(shard_in("auto", {{"CI_NODE_INDEX", "0"}, {"CI_NODE_TOTAL", "3"}}),
              HasSubstr("CI_NODE_INDEX=0"));
  // sbatch --array=1,2,7
  EXPECT_THAT(shard_in("auto", {{"SLURM_ARRAY_TASK_ID", "7"},
                                {"SLURM_ARRAY_TASK_COUNT", "3"},
                                {"SLURM_ARRAY_TASK_MIN", "1"}}),
              HasSubstr("evenly numbered"));
}

Weights sums_of(const Weights& weights, int count) {
  const std::vector<int> parts = partition(weights, count);
  Weights sums(count);
  for (std::size_t item = 0; item < weights.size(); ++item) {
    sums.at(parts.at(item)) += weights[item];
  }
  return sums;
}

/// Tries every split that could beat `best`.
void find_best(std::span<const std::int64_t> rest, Weights& sums, std::int64_t& best) {
  if (rest.empty()) {
    best = std::ranges::max(sums);
    return;
  }
  for (auto sum = sums.begin(); sum != sums.end(); ++sum) {
    if (std::ranges::max(sums) < best && *sum + rest.front() < best &&
        std::find(sums.begin(), sum, *sum) == sum) {
      *sum += rest.front();
      find_best(rest.subspan(1), sums, best);
      *sum -= rest.front();
    }
  }
}

Weights drawn(std::mt19937& random, std::size_t count, double spread) {
  std::lognormal_distribution<> duration(10, spread);
  Weights weights(count);
  std::ranges::generate(weights, [&] { return 1 + static_cast<std::int64_t>(duration(random)); });
  return weights;
}

TEST(Partition, EqualWeightsDifferByOneAtMostAndNeighboursStayTogether) {
  for (const int count : {1, 2, 3, 7, 40}) {
    for (const std::size_t size : {0, 1, 5, 39, 100, 2001}) {
      const Weights ones(size, 1);
      const auto [least, most] = std::ranges::minmax(sums_of(ones, count));
      EXPECT_LE(most - least, 1) << size << " in " << count;
      EXPECT_TRUE(std::ranges::is_sorted(partition(ones, count))) << size << " in " << count;
    }
  }
}

TEST(Partition, IsWithinATenthOfTheBestSplit) {
  for (unsigned seed = 0; seed < (is_full_run() ? 5000U : 300U); ++seed) {
    std::mt19937 random(seed);
    const int count = 2 + static_cast<int>(random() % 4);
    Weights weights = drawn(random, 3 + (random() % 10), seed % 2 == 0 ? 0.3 : 1.5);
    const std::int64_t ours = std::ranges::max(sums_of(weights, count));
    std::ranges::sort(weights, std::greater());
    Weights sums(count);
    std::int64_t best = ours;
    find_best(weights, sums, best);
    ASSERT_LE(ours * 10, best * 11) << "seed " << seed;
  }
}

TEST(Partition, ALargeSuiteIsWithinATenthOfWhatNoSplitCanBeat) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const int count = 2 + static_cast<int>(random() % 30);
    const Weights weights = drawn(random, 2000, 1 + (seed % 3));
    const std::int64_t bound =
        std::max(std::reduce(weights.begin(), weights.end()) / count, std::ranges::max(weights));
    ASSERT_LE(std::ranges::max(sums_of(weights, count)) * 10, bound * 11) << "seed " << seed;
  }
}

}  // namespace
}  // namespace assay::test
