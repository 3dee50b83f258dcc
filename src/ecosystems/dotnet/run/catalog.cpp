#include "ecosystems/dotnet/run/catalog.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace assay::dotnet {
namespace {

auto method_of(const TestCase& test) {
  return std::tie(test.type, test.instance, test.method);
}

std::vector<ListedNode> listings_below(const Catalog::Entry& entry) {
  std::vector<ListedNode> listings;
  listings.reserve(entry.children.size());
  for (const Catalog::Entry* child : entry.children) {
    listings.push_back({child->report});
    if (child->test == nullptr) {
      listings.back().children = listings_below(*child);
    }
  }
  return listings;
}

}  // namespace

Catalog::Catalog(std::vector<TestCase> cases) {
  // Runners that search in parallel give no fixed order, and the order decides between namesakes.
  std::ranges::stable_sort(cases, {}, [](const TestCase& test) {
    return std::tie(test.type, test.instance, test.location.file, test.location.line, test.method);
  });
  m_cases.assign(std::move_iterator(cases.begin()), std::move_iterator(cases.end()));
  std::map<decltype(method_of(TestCase())), int> counts;
  for (const TestCase& test : m_cases) {
    ++counts[method_of(test)];
  }
  for (const TestCase& test : m_cases) {
    place(test, counts[method_of(test)] > 1);
  }
}

Catalog::Entry& Catalog::add(Entry& parent, NodeInfo report) {
  Entry& entry = m_entries.emplace_back();
  report.occurrence = static_cast<int>(parent.children_by_key.count(report.key)) + 1;
  entry.report = std::move(report);
  entry.parent = &parent;
  parent.children.push_back(&entry);
  parent.children_by_key.emplace(entry.report.key, &entry);
  return entry;
}

Catalog::Entry* Catalog::find_group(const Entry& parent, const Level& level) {
  const auto [begin, end] = parent.children_by_key.equal_range(level.key);
  for (Entry* child : std::ranges::subrange(begin, end) | std::views::values) {
    if (child->test == nullptr && child->instance == level.instance) {
      return child;
    }
  }
  return nullptr;
}

Catalog::Entry& Catalog::group(Entry& parent, const Level& level) {
  if (Entry* known = find_group(parent, level)) {
    return *known;
  }
  Entry& entry =
      add(parent, {.key = level.key, .label = level.key + level.instance, .kind = Kind::group});
  entry.instance = level.instance;
  return entry;
}

Catalog::Entry& Catalog::place(const TestCase& test, bool has_siblings) {
  Entry* parent = &m_entries.front();
  for (const Level& level : groups_of(test)) {
    parent = &group(*parent, level);
  }
  const std::string name = short_name(test, test.display_name);
  NodeInfo report{.key = test.method, .label = name, .location = test.location, .tags = test.tags};
  const bool is_row = test.path.empty() && (has_siblings || shows_arguments(test) ||
                                            find_group(*parent, {test.method}) != nullptr);
  if (is_row) {
    parent = &group(*parent, {test.method});
    parent->report.location = test.location;
    report.key = name;
  } else if (!test.path.empty()) {
    report.key = test.path.back();
  }
  Entry& entry = add(*parent, std::move(report));
  entry.test = &test;
  entry.is_computed = is_row || !test.path.empty();
  m_by_id[test.id].push_back(&entry);
  return entry;
}

std::vector<ListedNode> Catalog::listings() const {
  return listings_below(m_entries.front());
}

void Catalog::name_node(Entry& entry) {
  if (entry.node_id.empty()) {
    name_node(*entry.parent);
    entry.node_id = child_id(entry.parent->node_id, entry.report.key, entry.report.occurrence);
    m_by_node_id[entry.node_id] = &entry;
  }
}

void Catalog::bind(const Node& top) {
  m_entries.front().node = &top;
  m_entries.front().node_id = top.id;
  for (Entry& entry : m_entries) {
    name_node(entry);
  }
  for_each_node(top, [&](const Node& node) {
    if (const auto own = m_by_node_id.find(node.id); own != m_by_node_id.end()) {
      own->second->node = &node;
    }
  });
}

const Catalog::Entry& Catalog::adopt(TestCase test) {
  Entry& entry = place(m_cases.emplace_back(std::move(test)), false);
  name_node(entry);
  return entry;
}

const Catalog::Entry* Catalog::find(const Node& test) const {
  if (const auto found = m_by_node_id.find(test.id); found != m_by_node_id.end()) {
    return found->second->test == nullptr ? nullptr : found->second;
  }
  return test.parent == nullptr ? nullptr : find(*test.parent);
}

const std::vector<const Catalog::Entry*>& Catalog::with_id(const std::string& id) const {
  static const std::vector<const Entry*> none;
  const auto found = m_by_id.find(id);
  return found == m_by_id.end() ? none : found->second;
}

}  // namespace assay::dotnet
