#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "ecosystems/dotnet/run/tree_levels.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// An assembly's test cases, and the place of each in the tree.
class Catalog {
 public:
  /// A group or a case.
  struct Entry {
    NodeInfo report;
    std::string instance;
    /// Null for a group.
    const TestCase* test = nullptr;
    /// One of a method's rows. Those, and the tests of lists, can come and go without a build.
    bool is_computed = false;
    /// Null for one that only a run has shown.
    const Node* node = nullptr;
    std::string node_id;
    Entry* parent = nullptr;
    std::vector<Entry*> children;
    std::multimap<std::string, Entry*> children_by_key;
  };

  explicit Catalog(std::vector<TestCase> cases);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog() = default;

  [[nodiscard]] std::size_t size() const { return m_cases.size(); }
  [[nodiscard]] std::vector<ListedNode> listings() const;
  /// Finds its nodes, once the tree has its listings below `top`.
  void bind(const Node& top);
  /// Adds a case that only a run has shown.
  const Entry& adopt(TestCase test);

  /// The case that a test, or a result of it, comes from.
  [[nodiscard]] const Entry* find(const Node& test) const;
  [[nodiscard]] const std::vector<const Entry*>& with_id(const std::string& id) const;

 private:
  Entry& add(Entry& parent, NodeInfo report);
  static Entry* find_group(const Entry& parent, const Level& level);
  Entry& group(Entry& parent, const Level& level);
  Entry& place(const TestCase& test, bool has_siblings);
  void name_node(Entry& entry);

  std::deque<TestCase> m_cases;
  /// The first is the top.
  std::deque<Entry> m_entries{1};
  std::unordered_map<std::string, std::vector<const Entry*>> m_by_id;
  std::unordered_map<std::string_view, Entry*> m_by_node_id;
};

}  // namespace assay::dotnet
