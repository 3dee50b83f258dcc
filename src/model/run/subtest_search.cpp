#include "model/run/subtest_search.hpp"

#include <algorithm>

#include "model/tree/subtests.hpp"

namespace assay {

std::string grep_text(const Node& node) {
  return join(node.path(), " ");
}

SubtestSearch::SubtestSearch(const Regex& grep, const std::vector<const Tree*>& trees)
    : m_grep(grep) {
  const std::string_view pattern = grep.pattern();
  for (std::size_t end = 1; end < pattern.size(); ++end) {
    if (pattern[end] != ' ' && pattern[end] != '.' && !pattern.substr(end).starts_with("\\s")) {
      continue;
    }
    if (auto start = Regex::compile(fmt::format("(?:{})$", pattern.substr(0, end)))) {
      m_starts.push_back(std::move(*start));
    }
  }
  m_is_everywhere =
      std::ranges::none_of(trees, [&](const Tree* tree) { return names_a_test(tree->root()); });
}

bool SubtestSearch::names_a_test(const Node& node) const {
  if (node.kind == Kind::group) {
    return std::ranges::any_of(node.children,
                               [&](const Node* child) { return names_a_test(*child); });
  }
  bool is_named = m_grep.found_in(grep_text(node)) || leads_into(node);
  // A computed name has no spaces, so such a pattern is meant for a name as the source has it.
  if (contains(m_grep.pattern(), " ") && !contains(m_grep.pattern(), "|")) {
    for_each_node(node, [&](const Node& below) {
      is_named = is_named || (below.declaration != nullptr && m_grep.found_in(grep_text(below)));
    });
  }
  return is_named;
}

bool SubtestSearch::leads_into(const Node& test) const {
  if (test.kind == Kind::group || m_starts.empty()) {
    return false;
  }
  const std::string text = grep_text(test);
  return std::ranges::any_of(m_starts, [&](const Regex& start) { return start.found_in(text); }) ||
         leads_into(*test.parent);
}

bool SubtestSearch::reaches(const Node& test) const {
  if (!starts_children(test)) {
    return false;
  }
  if (!has_computed_children(test)) {
    // A helper may start subtests, which the test's own source does not show.
    return test.parent->kind == Kind::group && test.children.empty() && leads_into(test);
  }
  bool has_match = m_is_everywhere || leads_into(test);
  for (const Node* child : test.children) {
    if (child->declaration == nullptr) {
      for_each_node(*child, [&](const Node& below) {
        has_match = has_match || m_grep.found_in(grep_text(below));
      });
    }
  }
  return has_match;
}

}  // namespace assay
