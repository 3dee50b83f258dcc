// The tree is the same for any order of the edits and the results that have nothing to do with
// each other, and whenever it is built again from the store.
#include <gmock/gmock.h>
#include <map>
#include <random>

#include "model/tree/status.hpp"
#include "model/tree/tree.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

/// How sources and runners meet: as in Go, GoogleTest, .NET and JavaScript.
enum class Placing : std::uint8_t { fixed, floating, by_name, in_files };

constexpr int k_files = 3;
constexpr int k_tests_in_file = 4;

/// Either a file gets a new text, or a runner reports a test of that file.
struct Step {
  int file = 0;
  /// For an edit, the tests that the file then has.
  std::optional<std::vector<int>> tests;
  int first_line = 1;
  int test = 0;
  /// A child of the test that only its runner knows.
  std::string row;
  Verdict verdict = Verdict::passed;
};

std::string file_name(int file) {
  return fmt::format("f{}", file);
}

/// Suites are spread over files where the language allows it.
std::string suite_name(Placing placing, int file) {
  return fmt::format("S{}", placing == Placing::fixed ? file : file % 2);
}

std::string test_name(int file, int test) {
  return fmt::format("T{}{}", file, test);
}

/// A project with its store. Like the engine, it builds a new tree after each edit.
class Subject {
 public:
  explicit Subject(Placing placing) : m_placing(placing) {}

  void take(const Step& step) {
    if (step.tests) {
      m_scans[step.file] = scan_of(step.file, *step.tests, step.first_line);
      rebuild();
      return;
    }
    const Location place{file_name(step.file)};
    const Node* node = &m_tree->root();
    if (m_placing != Placing::fixed) {
      const bool is_file = m_placing == Placing::in_files;
      node = &m_tree->confirm(*node, {.key = is_file ? place.file : "program",
                                      .kind = Kind::group,
                                      .location = is_file ? place : Location()});
    }
    node = &m_tree->confirm(*node, {.key = suite_name(m_placing, step.file), .kind = Kind::group});
    node = &m_tree->confirm(*node, {.key = test_name(step.file, step.test), .location = place});
    node = step.row.empty() ? node : &m_tree->confirm(*node, {.key = step.row});
    m_tree->set_result(*node, {.verdict = step.verdict});
    save();
    m_records.at(node->id).last = node->last;
  }

  /// The store gives its records in no particular order.
  void rebuild(unsigned seed = 0) {
    std::vector<NodeRecord> records;
    std::vector<FileScan> scans;
    std::ranges::transform(m_records, std::back_inserter(records),
                           [](const auto& entry) { return entry.second; });
    std::ranges::transform(m_scans, std::back_inserter(scans),
                           [](const auto& entry) { return entry.second; });
    std::ranges::shuffle(records, std::mt19937(seed));
    std::ranges::shuffle(scans, std::mt19937(seed));
    m_tree.emplace("x:.", "root", std::move(scans), std::move(records));
    save();
  }

  /// Sorted, as siblings that no source places stand in the order of their reports.
  [[nodiscard]] std::string text() const {
    const Statuses statuses = statuses_of(m_tree->root(), [](const Node&) { return false; });
    Strings lines;
    for_each_node(m_tree->root(), [&](const Node& node) {
      const auto status = statuses.find(&node);
      const auto verdict =
          status == statuses.end() ? std::nullopt : std::optional<Verdict>(status->second.verdict);
      lines.push_back(fmt::format("{}{} {} {}:{} {}", node.id, node.confirmed ? "" : "?",
                                  name_of(node.kind), node.location.file, node.location.line,
                                  verdict ? name_of(*verdict) : "-"));
    });
    std::ranges::sort(lines);
    return join(lines, "\n");
  }

 private:
  [[nodiscard]] FileScan scan_of(int file, const std::vector<int>& tests, int line) const {
    Declaration top{.key = suite_name(m_placing, file),
                    .kind = Kind::group,
                    .line = line,
                    .end_line = line + 50};
    for (const int test : tests) {
      line += 3;
      top.children.push_back({.key = test_name(file, test), .line = line, .end_line = line + 1});
    }
    if (m_placing == Placing::in_files) {
      top = {.key = file_name(file),
             .kind = Kind::group,
             .line = 1,
             .end_line = 99,
             .children = {top}};
    }
    return {.file = file_name(file),
            .declarations = {top},
            .floating = m_placing == Placing::floating || m_placing == Placing::by_name,
            .by_name = m_placing == Placing::by_name,
            .is_node = m_placing == Placing::in_files};
  }

  void save() {
    const TreeChanges changes = m_tree->take_changes();
    for (const std::string& id : changes.removed) {
      m_records.erase(id);
    }
    for (const NodeRecord& record : changes.written) {
      m_records[record.id] = record;
    }
  }

  Placing m_placing;
  std::map<int, FileScan> m_scans;
  std::map<std::string, NodeRecord> m_records;
  std::optional<Tree> m_tree;
};

/// One edit of each file, which moves, adds and removes tests, and results for tests that it keeps.
/// Each node has one result, so all of these commute.
std::vector<Step> commuting_steps(std::mt19937& random) {
  std::vector<Step> steps;
  for (int file = 0; file < k_files; ++file) {
    std::vector<int> tests{k_tests_in_file};
    for (int test = 0; test < k_tests_in_file; ++test) {
      if (random() % 4 == 0) {
        continue;
      }
      tests.push_back(test);
      for (const char* row : {"", "one", "two"}) {
        if (random() % 2 == 0) {
          steps.push_back({.file = file,
                           .test = test,
                           .row = row,
                           .verdict = random() % 3 == 0 ? Verdict::failed : Verdict::passed});
        }
      }
    }
    std::ranges::shuffle(tests, random);
    steps.push_back(
        {.file = file, .tests = tests, .first_line = 1 + static_cast<int>(random() % 20)});
  }
  return steps;
}

/// Every file starts with all of its tests, of which the first has run.
std::string tree_after(Placing placing, const std::vector<Step>& steps, std::mt19937& random) {
  Subject subject(placing);
  for (int file = 0; file < k_files; ++file) {
    subject.take({.file = file, .tests = {{0, 1, 2, 3}}});
    subject.take({.file = file, .verdict = Verdict::skipped});
  }
  for (const Step& step : steps) {
    subject.take(step);
    if (random() % 4 == 0) {
      subject.rebuild(random());
    }
  }
  subject.rebuild(random());
  return subject.text();
}

class TreeOrder : public testing::TestWithParam<Placing> {};
INSTANTIATE_TEST_SUITE_P(, TreeOrder,
                         testing::Values(Placing::fixed, Placing::floating, Placing::by_name,
                                         Placing::in_files),
                         [](const auto& info) {
                           return std::string(
                               split("Fixed Floating ByName InFiles", ' ').at(info.index));
                         });

TEST_P(TreeOrder, OfEditsAndResultsThatCommuteMakesNoDifference) {
  for (unsigned seed = 0; seed < (is_full_run() ? 3000 : 60); ++seed) {
    std::mt19937 random(seed);
    std::vector<Step> steps = commuting_steps(random);
    const std::string first = tree_after(GetParam(), steps, random);
    for (const Step& step : steps) {
      const std::string id =
          test_name(step.file, step.test) + (step.row.empty() ? " " : "::" + step.row + " ");
      ASSERT_TRUE(step.tests || contains(first, id)) << id << " is lost from\n" << first;
    }
    for (int order = 0; order < 4; ++order) {
      std::ranges::shuffle(steps, random);
      ASSERT_EQ(tree_after(GetParam(), steps, random), first) << "seed " << seed;
    }
  }
}

TEST_P(TreeOrder, OfTwoResultsOfOneTestDoesMakeOne) {
  std::mt19937 random(1);
  const Step passing{.verdict = Verdict::passed};
  const Step failing{.verdict = Verdict::failed};
  EXPECT_NE(tree_after(GetParam(), {passing, failing}, random),
            tree_after(GetParam(), {failing, passing}, random));
}

}  // namespace
}  // namespace assay::test
