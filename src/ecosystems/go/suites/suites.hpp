// The struct suites of a package, by gotest's conventions.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {

/// The facts must outlive all that points into them.
struct Method {
  const FileFacts* file = nullptr;
  const MethodFacts* facts = nullptr;

  explicit operator bool() const { return facts != nullptr; }
  const MethodFacts* operator->() const { return facts; }
  [[nodiscard]] Location location() const { return {file->file, facts->line}; }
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
  [[nodiscard]] Method method_of(std::string_view type, std::string_view name) const;

 private:
  std::vector<Type> m_types;
  std::map<std::string_view, std::size_t> m_positions;
  std::map<std::string_view, std::vector<Method>> m_methods;
};

struct Suite {
  const FileFacts* file = nullptr;
  const TypeFacts* type = nullptr;
  /// The struct that has its fields, if it was found.
  const TypeFacts* body = nullptr;
  /// It is an alias of a type that the test files do not declare. Only a build looks for that one.
  bool is_foreign = false;
  /// The import path of that type's package. Empty for the suite's own.
  std::string home;
  /// It embeds a type with tests or hooks, which only a gotest before v1.37 accepts.
  std::optional<SourceDiagnostic> promotion;
  /// Its tests, benchmarks and fuzz targets, in the order of the sources.
  std::vector<Method> cases;
  std::map<std::string_view, Method> hooks;
  /// With any of these, it cannot run.
  std::vector<SourceDiagnostic> mistakes;

  [[nodiscard]] const std::string& name() const { return type->name; }
  [[nodiscard]] Method hook(std::string_view name) const;
  /// Its BeforeEach returns one for each test.
  [[nodiscard]] bool has_context() const;
  [[nodiscard]] bool uses_gotest() const;
};

/// All the files of a package, by its import path, or by "" for the suites' own. Null for one that
/// cannot be read.
using PackageReader = std::function<const Variant*(const std::string&)>;

/// The package's own come before those of its external test package.
std::vector<Suite> suites_in(const std::vector<FileFacts>& files, const PackageReader& read = {});
/// What Go calls the subtest, or for a fuzz target the function, that runs a method.
std::string handle_of(const Suite& suite, const Method& method);

}  // namespace assay::go
