#include <gmock/gmock.h>
#include <array>

#include "store/schema.hpp"
#include "store/store.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StoreTest : public testing::Test {
 protected:
  static void add_node(Store& store, const std::string& key) {
    store.put_changes("p", {.written = {{"p::" + key, "p", {.key = key}, true}}});
  }

  std::int64_t number(const char* sql) {
    std::int64_t value = -1;
    Database::open(path).value()->query(sql, [&](Database::Row& row) { value = row.number(); });
    return value;
  }

  Sandbox box;
  std::string path = box.path("store.db");
};

TEST_F(StoreTest, KeepsEveryFieldAcrossARestart) {
  const NodeInfo report{
      std::string("k\0\xff", 3), 2, "label", Kind::fuzz, "about", "handle", {"f", 7}};
  const BuildRecord build{{{{{"a", Input::Shape::pattern, "*"}, ~Hash{0}, 5}}}, 9, "notes"};
  {
    Store store(path);
    store.put_changes("p", {.written = {{"id", "p", report, true, true}}});
    store.put_result("id", {Verdict::errored, Reason::timeout, true, true, false, Duration(42)}, 3);
    store.put_build("p", build);
  }
  Store store(path);
  const NodeRecord node = store.nodes("p").at(0);
  EXPECT_EQ(node.report, report);
  EXPECT_TRUE(node.confirmed && node.declared && node.last->flaky && node.last->partial);
  EXPECT_EQ(node.last->reason, Reason::timeout);
  EXPECT_EQ(node.last->duration, Duration(42));
  EXPECT_EQ(node.last->inputs, 3);
  EXPECT_EQ(store.build("p")->inputs, build.inputs);
  EXPECT_EQ(store.build("p")->notes, "notes");
  EXPECT_EQ(store.problem(), std::nullopt);
}

TEST_F(StoreTest, HistoryIsBoundedAndGoesWithItsNode) {
  Store store(path);
  add_node(store, "a");
  for (int run = 1; run <= 3 * Store::k_history_length; ++run) {
    store.put_result("p::a", {.duration = Duration(run)}, 1);
  }
  store.flush();
  const auto history = store.history("p::a");
  ASSERT_EQ(history.size(), Store::k_history_length);
  EXPECT_EQ(history.back().duration, Duration(3 * Store::k_history_length));
  store.put_changes("p", {.removed = {"p::a"}});
  store.flush();
  EXPECT_EQ(number("SELECT count(*) FROM history"), 0);
}

TEST_F(StoreTest, InputRecordsGoOnceNothingRefersToThem) {
  Store store(path);
  add_node(store, "a");
  std::vector<BuildRecord> builds;
  for (const Hash content : {1, 2, 3}) {
    store.put_build("p", builds.emplace_back(BuildRecord{{{{{"file"}, content}}}}));
  }
  store.put_result("p::a", {}, builds[0].inputs.digest());
  store.drop_unused_records("p");
  store.flush();
  EXPECT_TRUE(store.inputs("p", builds[0].inputs.digest()));
  EXPECT_FALSE(store.inputs("p", builds[1].inputs.digest()));
  EXPECT_TRUE(store.inputs("p", builds[2].inputs.digest()));
}

TEST_F(StoreTest, AnotherConnectionSeesTheCounterMove) {
  Store reader(path);
  Store writer(path);
  const auto before = reader.revisions();
  add_node(writer, "a");
  writer.flush();
  EXPECT_NE(reader.revisions(), before);
  EXPECT_EQ(reader.nodes("p").size(), 1);
}

TEST_F(StoreTest, AMigrationKeepsTheDataAndAFailedOneChangesNothing) {
  constexpr std::array k_steps{"CREATE TABLE t (a); INSERT INTO t VALUES (21)",
                               "UPDATE t SET a = 2 * a", "UPDATE t SET a = 0; NOT SQL"};
  const std::span<const char* const> steps(k_steps);
  ASSERT_TRUE(migrate(*Database::open(path).value(), steps.first(1)));
  EXPECT_FALSE(migrate(*Database::open(path).value(), steps));
  EXPECT_EQ(number("SELECT a FROM t"), 21);
  ASSERT_TRUE(migrate(*Database::open(path).value(), steps.first(2)));
  ASSERT_TRUE(migrate(*Database::open(path).value(), steps.first(2)));
  EXPECT_EQ(number("SELECT a FROM t"), 42);
  EXPECT_EQ(number("PRAGMA user_version"), 2);
}

TEST_F(StoreTest, AStoreFromBeforeCoverageKeepsItsResults) {
  {
    const auto first = Database::open(path).value();
    ASSERT_TRUE(migrate(*first, migrations().first(1)));
    first->execute_script(R"(
      INSERT INTO nodes VALUES (1, 'p::a', 'p', 'p', 'a', 1, 'a', 'test', '', '', 'f', 2, 1, 1);
      INSERT INTO results VALUES (1, 'failed', '', 0, 0, 42, 3, 'f', 2, 'why', '', NULL, NULL, '[]'))");
  }
  Store store(path);
  const NodeRecord node = store.nodes("p").at(0);
  EXPECT_EQ(node.last->verdict, Verdict::failed);
  EXPECT_EQ(node.last->duration, Duration(42));
  EXPECT_EQ(node.last->footprint, k_no_hash);
  EXPECT_EQ(store.problem(), std::nullopt);
}

TEST_F(StoreTest, AStoreFromBeforeBenchmarksKeepsItsNodesAndTakesMeasurements) {
  {
    const auto second = Database::open(path).value();
    ASSERT_TRUE(migrate(*second, migrations().first(2)));
    second->execute_script(
        "INSERT INTO nodes VALUES (1, 'p::a', 'p', 'p', 'a', 1, 'a', 'bench', '', '', 'f', 2, 1, "
        "1)");
  }
  Store store(path);
  store.put_measurement("p", "p::a", {.platform = Platform::here()}, 1);
  store.flush();
  EXPECT_EQ(store.nodes("p").at(0).report.kind, Kind::bench);
  EXPECT_EQ(store.trends("p", Platform::here()).at("p::a").size(), 1);
  EXPECT_EQ(store.problem(), std::nullopt);
}

TEST_F(StoreTest, EachPlatformKeepsItsOwnLastFiftyMeasurements) {
  Store store(path);
  const Platform intel{"linux", "amd64"};
  const Platform arm{"linux", "arm64"};
  store.put_measurement("p", "p::a", {.platform = arm, .delta = Delta{"main", 1, 2, 0.5, 4}}, 1);
  for (std::uint64_t run = 1; run <= 60; ++run) {
    store.put_measurement("p", "p::a", {.platform = intel, .samples = {{run}}}, 1);
  }
  store.flush();
  const auto trend = store.trends("p", intel).at("p::a");
  ASSERT_EQ(trend.size(), 50);
  EXPECT_EQ(trend.front().samples.at(0).iterations, 11);
  EXPECT_EQ(trend.back().samples.at(0).iterations, 60);
  EXPECT_EQ(store.trends("p", arm).at("p::a").at(0).delta.value_or(Delta()).p, 0.5);
  EXPECT_THAT(store.trends("p", {"darwin", "arm64"}), ElementsAre());
}

TEST_F(StoreTest, ANewerStoreIsReportedAndLeftAlone) {
  Database::open(path).value()->execute_script(
      "CREATE TABLE future (a); PRAGMA user_version = 999");
  Store store(path);
  add_node(store, "a");
  store.flush();
  EXPECT_THAT(store.problem().value(), HasSubstr("newer assay"));
  EXPECT_THAT(store.nodes("p"), ElementsAre());
  EXPECT_EQ(number("SELECT count(*) FROM sqlite_schema"), 1);
}

}  // namespace
}  // namespace assay::test
