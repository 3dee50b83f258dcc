// The struct suites of a package, by gotest's conventions.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ecosystems/go/suites/variant.hpp"

namespace assay::go {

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
