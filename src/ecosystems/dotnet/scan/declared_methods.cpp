#include "ecosystems/dotnet/scan/declared_methods.hpp"

#include "model/tree/declaration.hpp"

namespace assay::dotnet {

DeclaredMethods::DeclaredMethods(const Node& root) {
  for_each_node(root, [&](const Node& node) {
    if (node.declaration == nullptr || !node.declaration->covers_children) {
      return;
    }
    const std::string& name = node.declaration->key;
    const Method method{name, node.location.end_line};
    Method& known = m_methods[node.location.file].emplace(node.location.line, method).first->second;
    if (known.name != name) {
      known.name.clear();
    }
    if (name.find_first_of(".(") != std::string::npos) {
      m_odd_names.push_back(name);
    }
  });
}

std::string_view DeclaredMethods::around(const Location& place) const {
  const auto file = m_methods.find(place.file);
  if (file == m_methods.end()) {
    return {};
  }
  const auto next = file->second.upper_bound(place.line);
  if (next == file->second.begin() || std::prev(next)->second.end_line < place.line) {
    return {};
  }
  return std::prev(next)->second.name;
}

}  // namespace assay::dotnet
