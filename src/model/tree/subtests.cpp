#include "model/tree/subtests.hpp"

#include <algorithm>

#include "model/tree/declaration.hpp"

namespace assay {
namespace {

bool is_subtest(const Node& node) {
  return node.parent != nullptr && starts_children(*node.parent);
}

bool is_numbered(const Node& subtest) {
  const auto sign = subtest.key.rfind('#');
  if (sign != std::string::npos && parse_int(subtest.key.substr(sign + 1))) {
    return true;
  }
  return std::ranges::count(subtest.parent->children, subtest.key + "#01", &Node::key) > 0;
}

bool may_change(const Node& subtest) {
  return is_numbered(subtest) || (subtest.declaration == nullptr &&
                                  (subtest.key.find_first_of("0123456789") != std::string::npos ||
                                   subtest.last.value_or(LastResult()).reason == Reason::not_run));
}

const Node& above_all(const Node& test, bool (*is_doubtful)(const Node&)) {
  const Node* sure = &test;
  for (const Node* node = &test; is_subtest(*node); node = node->parent) {
    sure = is_doubtful(*node) ? node->parent : sure;
  }
  return *sure;
}

}  // namespace

bool starts_children(const Node& test) {
  if (test.kind == Kind::group || test.parent == nullptr) {
    return false;
  }
  return test.declaration == nullptr ? starts_children(*test.parent)
                                     : test.declaration->subtests != Children::listed;
}

bool has_computed_children(const Node& test) {
  return starts_children(test) &&
         ((test.declaration != nullptr && test.declaration->subtests == Children::computed) ||
          std::ranges::count(test.children, nullptr, &Node::declaration) > 0);
}

const Node& stable_test(const Node& test) {
  return above_all(test, is_numbered);
}

const Node& test_to_name(const Node& test) {
  return above_all(test, may_change);
}

}  // namespace assay
