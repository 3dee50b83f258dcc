#include "model/tree/node.hpp"

#include "model/enum_names.hpp"

namespace assay {
namespace {

constexpr EnumNames<Kind, 4> k_kinds{{"group", "test", "bench", "fuzz"}};

}  // namespace

std::string_view name_of(Kind kind) {
  return k_kinds.name(kind);
}

Kind kind_named(std::string_view name) {
  return k_kinds.value(name).value_or(Kind::test);
}

Strings Node::path() const {
  Strings labels = parent == nullptr ? Strings() : parent->path();
  labels.push_back(label);
  return labels;
}

bool Node::is_within(const Node& other) const {
  return this == &other || (parent != nullptr && parent->is_within(other));
}

const Node& Node::root() const {
  return parent == nullptr ? *this : parent->root();
}

Duration Node::expected_duration() const {
  return last ? last->duration : std::chrono::milliseconds(20);
}

Duration expected_duration(const Nodes& tests) {
  Duration sum{};
  for (const Node* test : tests) {
    sum += test->expected_duration();
  }
  return sum;
}

const Node& top_level_test(const Node& test) {
  return test.parent->kind == Kind::group ? test : top_level_test(*test.parent);
}

}  // namespace assay
