#include <gmock/gmock.h>
#include <array>
#include <numeric>

#include "engine/execute/test_clock.hpp"
#include "engine/fuzz/fuzz_stage.hpp"
#include "engine/run/scheduler.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

Task<> hold(Scheduler& scheduler, Claim claim, char name, std::string& log) {
  const Lease lease = co_await scheduler.reserve(std::move(claim));
  log += name;
  Latch turned;
  post([&] { turned.open(); });
  co_await turned.wait();
  log += '.';
}

Task<> hold_all(int slots, const std::vector<Claim>& claims, std::string& log) {
  Scheduler scheduler(slots);
  TaskGroup group;
  for (char name = 'a'; const Claim& claim : claims) {
    group.start(hold(scheduler, claim, name++, log));
  }
  co_await group.join();
}

/// A letter for each start, and a dot for each end.
std::string order_of(int slots, const std::vector<Claim>& claims) {
  std::string log;
  run_loop(hold_all(slots, claims, log));
  return log;
}

TEST(Scheduler, StartsTheLongestFirst) {
  EXPECT_EQ(order_of(2, {{1s}, {3s}, {2s}}), "bc..a.");
}

TEST(Scheduler, FillsSlotsAroundALock) {
  EXPECT_EQ(order_of(2, {{3s, 1, {"disk"}}, {2s, 1, {"disk"}}, {1s}}), "ac..b.");
}

TEST(Scheduler, RunsAClaimOnAllSlotsAlone) {
  EXPECT_EQ(order_of(2, {{3s}, {2s, 99}, {1s}}), "ac..b.");
}

class TestClockTest : public testing::Test {
 protected:
  TestClockTest() { child.parent = &parent; }

  /// Lets seconds pass, with a limit of three.
  Nodes pass(int seconds) {
    Nodes overdue;
    for (; seconds > 0; --seconds) {
      overdue = clock.tick(now += 1s, 3s);
    }
    return overdue;
  }

  Clock::time_point now;
  TestClock clock{now};
  Node parent;
  Node child;
  Node other;
};

TEST_F(TestClockTest, AParentIsNotChargedForItsChildren) {
  clock.start(parent, now);
  for (int row = 0; row < 5; ++row) {
    clock.start(child, now);
    EXPECT_THAT(pass(2), ElementsAre());
    EXPECT_EQ(clock.end(child, now), 2s);
  }
  EXPECT_THAT(pass(3), ElementsAre(&parent));
  EXPECT_EQ(clock.end(parent, now), 13s);
}

TEST_F(TestClockTest, AParentOfEndlessSubtestsIsStoppedInTheEnd) {
  clock.start(parent, now);
  int seconds = 0;
  for (Nodes overdue; overdue != Nodes{&parent} && seconds < 1000; ++seconds) {
    clock.start(child, now);
    overdue = pass(1);
    clock.end(child, now);
  }
  EXPECT_EQ(seconds, 600);
}

TEST_F(TestClockTest, WaitingForATurnIsNotCharged) {
  clock.start(parent, now);
  clock.start(child, now);
  clock.pause(child, now);
  clock.start(other, now);
  EXPECT_THAT(pass(10), ElementsAre(&other));
  clock.end(other, now);
  clock.resume(child, now);
  EXPECT_THAT(pass(2), ElementsAre());
  EXPECT_THAT(pass(1), ElementsAre(&child));
  EXPECT_EQ(clock.end(child, now), 3s);
}

TEST_F(TestClockTest, ASuspendedEngineChargesNobody) {
  clock.start(other, now);
  EXPECT_THAT(clock.tick(now + 1h, 3s), ElementsAre());
}

TEST(FuzzWaves, EveryTargetGetsATurnOnAllCoresWithinTheBudget) {
  for (int cores = 1; cores <= 9; ++cores) {
    for (std::size_t targets = 1; targets <= 20; ++targets) {
      Duration left = 1min;
      for (std::size_t waiting = targets; waiting > 0;) {
        const Wave wave = next_wave(waiting, cores, left);
        ASSERT_THAT(wave.workers, testing::Each(testing::Gt(0)));
        ASSERT_EQ(std::reduce(wave.workers.begin(), wave.workers.end()), cores);
        EXPECT_GE(wave.time, Duration(1min) / targets);
        waiting -= wave.workers.size();
        left -= wave.time;
      }
      EXPECT_EQ(left, 0s);
    }
  }
}

}  // namespace
}  // namespace assay::test
