#include "ecosystems/go/suites/variant.hpp"

#include <set>

namespace assay::go {
namespace {

bool is_tester(std::string_view type, std::string_view name) {
  return consume(type, "*") && (consume(type, "testing.") || consume(type, k_gotest_package)) &&
         type.substr(type.find('.') + 1) == name;
}

}  // namespace

bool Method::takes(std::string_view tester) const {
  return !facts->parameters.empty() && is_tester(facts->parameters.front(), tester);
}

bool Method::takes_gotest() const {
  return !facts->parameters.empty() && contains(facts->parameters.front(), k_gotest_package);
}

bool Method::takes_done() const {
  return !facts->parameters.empty() && facts->parameters.back() == "func()";
}

Variant::Variant(const std::vector<FileFacts>& files, bool is_external) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const FileFacts& file : files) {
    if (file.is_external != is_external) {
      continue;
    }
    for (const TypeFacts& type : file.types) {
      if (m_positions.emplace(type.name, m_types.size()).second) {
        m_types.push_back({&file, &type});
      }
    }
  }
  for (const FileFacts& file : files) {
    for (const MethodFacts& method : file.methods) {
      const std::string_view owner = origin_of(method.receiver);
      if (file.is_external == is_external && seen.emplace(owner, method.name).second) {
        m_methods[owner].push_back({&file, &method});
      }
    }
  }
}

std::string_view Variant::origin_of(std::string_view name) const {
  for (int hops = 0; hops < k_max_aliases; ++hops) {
    const Type* type = find(name);
    if (type == nullptr || !type->facts->is_alias || type->facts->is_struct) {
      break;
    }
    name = type->facts->original;
  }
  return name;
}

const Variant::Type* Variant::find(std::string_view name) const {
  const auto found = m_positions.find(name);
  return found == m_positions.end() ? nullptr : &m_types[found->second];
}

const std::vector<Method>& Variant::methods_of(std::string_view type) const {
  static const std::vector<Method> none;
  const auto found = m_methods.find(type);
  return found == m_methods.end() ? none : found->second;
}

}  // namespace assay::go
