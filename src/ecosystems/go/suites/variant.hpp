#pragma once

#include <map>
#include <vector>

#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {

/// A longer chain of them is not followed.
constexpr int k_max_aliases = 16;

/// The facts must outlive all that points into them.
struct Method {
  const FileFacts* file = nullptr;
  const MethodFacts* facts = nullptr;

  explicit operator bool() const { return facts != nullptr; }
  const MethodFacts* operator->() const { return facts; }
  [[nodiscard]] Location location() const { return {file->file, facts->line}; }
  /// Its first parameter is the "T", "B" or "F" of gotest or of the testing package.
  [[nodiscard]] bool takes(std::string_view tester) const;
  /// Its first parameter is gotest's T, and not that of the testing package.
  [[nodiscard]] bool takes_gotest() const;
  /// Its last parameter is `done func()`.
  [[nodiscard]] bool takes_done() const;
};

/// The types and the methods of a package, or of its external test package. Of those that files
/// for different platforms declare alike, it has the first.
class Variant {
 public:
  struct Type {
    const FileFacts* file = nullptr;
    const TypeFacts* facts = nullptr;
  };

  Variant(const std::vector<FileFacts>& files, bool is_external);

  /// In the order of the sources.
  [[nodiscard]] const std::vector<Type>& types() const { return m_types; }
  [[nodiscard]] const Type* find(std::string_view name) const;
  /// The name that a chain of aliases ends in. One of another package has its path before a dot.
  [[nodiscard]] std::string_view origin_of(std::string_view name) const;
  /// With those that are declared on its aliases.
  [[nodiscard]] const std::vector<Method>& methods_of(std::string_view type) const;

 private:
  std::vector<Type> m_types;
  std::map<std::string_view, std::size_t> m_positions;
  std::map<std::string_view, std::vector<Method>> m_methods;
};

}  // namespace assay::go
