#include <gmock/gmock.h>
#include <map>

#include "model/run/picking.hpp"
#include "model/run/selection.hpp"
#include "model/tree/status.hpp"
#include "model/tree/tree.hpp"
#include "support/outline.hpp"

namespace assay::test {
namespace {

Declaration test_at(const char* key, int line, int end_line,
                    std::vector<Declaration> children = {}) {
  return {.key = key, .line = line, .end_line = end_line, .children = std::move(children)};
}

FileScan suite_file(const char* file, std::vector<Declaration> tests) {
  return {file,
          {{.key = "S", .kind = Kind::group, .line = 1, .children = std::move(tests)}},
          true,
          true};
}

ListedNode group(const char* key, std::vector<ListedNode> children) {
  return {{.key = key, .kind = Kind::group}, std::move(children)};
}

ListedNode test_in(const char* key, const char* file) {
  return {{.key = key, .location = {file, 99}}};
}

/// A tree that is rebuilt from its records after each edit, as the store would give them.
class TreeTest : public testing::Test {
 protected:
  void scan(std::vector<FileScan> scans) {
    save();
    std::vector<NodeRecord> stored;
    stored.reserve(records.size());
    for (const auto& [id, record] : records) {
      stored.push_back(record);
    }
    tree.emplace("x:.", "root", std::move(scans), std::move(stored));
    save();
  }

  void save() {
    const TreeChanges changes = tree ? tree->take_changes() : TreeChanges();
    for (const std::string& id : changes.removed) {
      records.erase(id);
    }
    for (const NodeRecord& record : changes.written) {
      records[record.id] = record;
    }
  }

  const Node& confirm(const Strings& keys) {
    const Node* node = &tree->root();
    for (const std::string& key : keys) {
      node = &tree->confirm(*node, {.key = key});
    }
    return *node;
  }

  [[nodiscard]] std::string shown() const { return outline(tree->root()); }

  [[nodiscard]] std::string picked(const Selection& selection) const {
    Strings ids;
    for (const Pick& pick : runnable(select(selection, *tree, {"x", "."}).nodes)) {
      ids.push_back(pick.node->id.substr(5));
    }
    return join(ids, " ");
  }

  std::optional<Tree> tree;
  std::map<std::string, NodeRecord> records;
};

TEST_F(TreeTest, RunnersGiveNodesAndSourcesGiveLocations) {
  scan({{"f", {test_at("A", 1, 9, {test_at("x", 2, 3), test_at("y", 4, 5)})}}});
  confirm({"A", "x"});
  confirm({"A", "learned"});
  EXPECT_EQ(shown(), "A f:1\n  x f:2\n  y? f:4\n  learned\n");
  scan({{"f", {test_at("A", 11, 19, {test_at("x", 12, 13)})}}});
  EXPECT_EQ(shown(), "A f:11\n  x f:12\n  learned\n");
}

TEST_F(TreeTest, ARenameLeavesNoGhostAndNoRecord) {
  scan({{"f", {test_at("A", 1, 9)}}});
  confirm({"A", "learned"});
  for (const char* name : {"Ab", "Abc", "Abcd"}) {
    scan({{"f", {test_at(name, 1, 9)}}});
  }
  EXPECT_EQ(shown(), "Abcd? f:1\n");
  EXPECT_TRUE(records.empty());
}

TEST_F(TreeTest, OneDeclarationLocatesTheChildrenOfEveryComputedName) {
  Declaration computed = test_at("", 2, 5, {test_at("inner", 3, 4)});
  computed.computed = true;
  scan({{"f", {test_at("A", 1, 9, {computed})}}});
  EXPECT_EQ(shown(), "A? f:1\n");
  confirm({"A", "one", "inner"});
  confirm({"A", "two", "inner"});
  EXPECT_EQ(shown(), "A f:1\n  one\n    inner f:3\n  two\n    inner f:3\n");
  EXPECT_EQ(picked({{{.path = "f", .line = 4}}}), "A::one::inner A::two::inner");
}

TEST_F(TreeTest, ARetractedNodeStaysOnlyIfItIsDeclared) {
  scan({{"f", {test_at("A", 1, 9, {test_at("x", 2, 3)})}}});
  tree->set_result(confirm({"A", "x"}), {.verdict = Verdict::passed});
  confirm({"A", "learned"});
  tree->retract_children(confirm({"A"}), [](const Node&) { return true; });
  EXPECT_EQ(shown(), "A f:1\n  x? f:2\n");
  EXPECT_FALSE(tree->find("x:.::A::x")->last);
}

TEST_F(TreeTest, AGuessGivesWayToWhatItLocatesAndItsIdStillSelectsThat) {
  scan({suite_file("f", {test_at("T", 1, 2), test_at("Unbuilt", 3, 4)})});
  EXPECT_EQ(shown(), "f?\n  S? f:1\n    T? f:1\n    Unbuilt? f:3\n");
  tree->confirm_only(tree->root(), {group("one", {group("S", {test_in("T", "f")})}),
                                    group("two", {group("S", {test_in("T", "f")})})});
  EXPECT_EQ(shown(), "one\n  S f:1\n    T f:1\n    Unbuilt? f:3\ntwo\n  S f:1\n    T f:1\n");
  EXPECT_EQ(picked({{{.text = "x:.::f::S::T"}}}), "one::S::T two::S::T");
}

TEST_F(TreeTest, EqualNamesInTwoFilesAreToldApartByTheRunnersFile) {
  scan({suite_file("f", {test_at("T", 1, 2)}), suite_file("g", {test_at("T", 5, 6)})});
  tree->confirm_only(tree->root(), {group("one", {group("S", {test_in("T", "g")})}),
                                    group("two", {group("S", {test_in("T", "f")})})});
  scan({suite_file("f", {test_at("T", 1, 2)}), suite_file("g", {test_at("T", 7, 8)})});
  EXPECT_EQ(tree->find("x:.::one::S::T")->location, (Location{"g", 7, 8}));
  EXPECT_EQ(picked({{{.path = "f"}}}), "two::S::T");
}

TEST_F(TreeTest, AFileSelectsOnlyItsOwnPartOfASuite) {
  scan({suite_file("f", {test_at("T", 1, 2)}), suite_file("g", {test_at("U", 1, 2)})});
  tree->confirm_only(tree->root(),
                     {group("p", {group("S", {test_in("T", "f"), test_in("U", "g")})})});
  EXPECT_EQ(picked({{{.path = "f"}}}), "p::S::T");
  EXPECT_EQ(picked({{{.path = "f", .line = 1}}}), "p::S::T");
}

FileScan by_name(FileScan scan) {
  scan.by_name = true;
  return scan;
}

TEST_F(TreeTest, GroupsOfOneNameAreOneNodeIfTheyGoByName) {
  scan({by_name(suite_file("f", {test_at("T", 2, 3)})),
        by_name(suite_file("g", {test_at("U", 4, 5)}))});
  EXPECT_EQ(shown(), "S? f:1\n  T? f:2\n  U? g:4\n");
  tree->confirm_only(tree->root(), {group("S", {test_in("T", ""), test_in("U", "")})});
  EXPECT_EQ(shown(), "S f:1\n  T f:2\n  U g:4\n");
  EXPECT_EQ(picked({{{.path = "g"}}}), "S::U");
}

TEST_F(TreeTest, ANewTestShowsInEachCopyOfItsGroupButOneThatWasLeftOutDoesNot) {
  scan({by_name(suite_file("f", {test_at("T", 2, 3), test_at("U", 4, 5), test_at("New", 6, 7)}))});
  tree->confirm_only(tree->root(),
                     {group("one", {group("S", {test_in("T", ""), test_in("U", "")})}),
                      group("two", {group("S", {test_in("T", "")})})});
  EXPECT_EQ(shown(),
            "one\n  S f:1\n    T f:2\n    U f:4\n    New? f:6\n"
            "two\n  S f:1\n    T f:2\n    New? f:6\n");
}

TEST_F(TreeTest, ALineSelectsTheNarrowestDeclaration) {
  scan({{"f", {test_at("A", 10, 20, {test_at("outside", 2, 2), test_at("inside", 12, 14)})}}});
  EXPECT_EQ(picked({{{.path = "f", .line = 2}}}), "A::outside");
  EXPECT_EQ(picked({{{.path = "f", .line = 13}}}), "A::inside");
  EXPECT_EQ(picked({{{.path = "f", .line = 15}}}), "A");
  EXPECT_EQ(picked({{{.path = "f", .line = 5}}}), "");
}

TEST_F(TreeTest, GrepAndFailedNarrowTheSelectors) {
  scan({{"f", {test_at("A", 1, 9, {test_at("x", 2, 3), test_at("y", 4, 5)})}},
        {"g", {test_at("B", 1, 9, {test_at("x", 2, 3)})}}});
  for (const Strings& keys : {Strings{"A"}, Strings{"A", "y"}, Strings{"B"}}) {
    tree->set_result(confirm(keys), {.verdict = Verdict::failed});
  }
  EXPECT_EQ(picked({.grep = Regex("^root . x$")}), "A::x B::x");
  EXPECT_EQ(picked({{{.path = "g"}}, Regex("x$")}), "B::x");
  EXPECT_EQ(picked({.failed = true}), "A::y B");
  EXPECT_EQ(picked({.grep = Regex("A"), .failed = true}), "A::y");
}

TEST_F(TreeTest, APartialPassDoesNotHideAFailingSibling) {
  scan({{"f", {test_at("A", 1, 9)}}});
  tree->set_result(confirm({"A", "x"}), {.verdict = Verdict::failed, .inputs = 1});
  tree->set_result(confirm({"A", "y"}), {.verdict = Verdict::passed, .inputs = 2});
  tree->set_result(confirm({"A"}), {.verdict = Verdict::passed, .partial = true, .inputs = 2});
  const Statuses statuses = statuses_of(
      tree->root(), [](const Node& node) { return node.last.value_or(LastResult()).inputs == 1; });
  EXPECT_EQ(statuses.at(&tree->root()).verdict, Verdict::failed);
  EXPECT_TRUE(statuses.at(&confirm({"A"})).stale);
  EXPECT_FALSE(statuses.at(&confirm({"A", "y"})).stale);
}

TEST(Declarations, ABrokenFileKeepsTheOldOnesButNoHalfTypedOnes) {
  FileScan scan{"f", {test_at("A", 1, 5, {test_at("x", 2, 3)}), test_at("B", 6, 7)}};
  for (const char* typed : {"N", "Ne", "New"}) {
    FileScan broken{"f", {test_at("A", 1, 5), test_at(typed, 6, 6)}, false};
    keep_while_broken(broken, scan);
    scan = decode_scan(encode(broken)).value();
  }
  EXPECT_EQ(outline(scan.declarations), "A:1\n  x:2\nNew:6\nB:6\n");
}

TEST(Declarations, AMissingBracketMakesNoSecondCopyOfATest) {
  const FileScan whole{"f", {test_at("S", 1, 5, {test_at("a", 2, 2)})}};
  FileScan typing{"f", {test_at("S", 1, 5, {test_at("a", 2, 2), test_at("ne", 3, 3)})}, false};
  keep_while_broken(typing, whole);
  FileScan flattened{"f", {test_at("a", 2, 2), test_at("new", 3, 3)}, false};
  keep_while_broken(flattened, typing);
  EXPECT_EQ(outline(flattened.declarations), "new:3\nS:1\n  a:2\n");
}

TEST(Declarations, ACacheThatIsCutShortIsRefused) {
  const FileScan scan = suite_file("f", {test_at("T", 1, 300)});
  const std::string bytes = encode(scan);
  EXPECT_EQ(decode_scan(bytes), scan);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(decode_scan(bytes.substr(0, size))) << size;
  }
}

}  // namespace
}  // namespace assay::test
