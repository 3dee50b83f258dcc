// What one file says of suites and fixtures. Their parts can be spread over a package, so only
// `suites_in` can tell what the facts amount to.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/go/scan/evaluator.hpp"
#include "ecosystems/go/scan/signatures.hpp"
#include "model/tree/declaration.hpp"

namespace assay::go {

constexpr std::string_view k_gotest_module = "github.com/mvrahden/go-test";
constexpr std::string_view k_gotest_package = "github.com/mvrahden/go-test/pkg/gotest";

/// Types are as `Imports::resolve` gives them.
struct MethodFacts {
  std::string receiver;
  std::string name;
  int line = 0;
  bool has_pointer_receiver = false;
  Strings parameters;
  Strings results;
  /// Of the body of SuiteConfig or BeforeAll.
  bool asks_for_parallel = false;
  bool asks_for_exclusive = false;
  bool calls_go = false;
  /// Only a build needs these two, so they are not encoded. For the second, see FuzzSite.
  bool takes_resources = false;
  bool takes_plain_inputs = false;
};

struct FieldFacts {
  std::string name;
  std::string type;
  bool is_embedded = false;
};

struct TypeFacts {
  std::string name;
  int line = 0;
  int end_line = 0;
  bool is_struct = false;
  bool is_generic = false;
  bool is_alias = false;
  /// Unless it is a struct, the type that it stands for or is defined by, without type arguments.
  std::string original;
  std::vector<FieldFacts> fields;
};

/// A test function that calls testify's `suite.Run`.
struct RunnerFacts {
  std::string function;
  /// The types of which it makes a value.
  Strings types;
};

struct FileFacts {
  std::string file;
  bool is_external = false;
  std::vector<TypeFacts> types;
  std::vector<MethodFacts> methods;
  std::vector<RunnerFacts> runners;
  /// Suites of which the file makes a value itself, or that it puts in a type that is no suite.
  Strings made;
  /// Suites for which it has a function of the name that the harness would use.
  Strings preempted;

  [[nodiscard]] bool is_empty() const;
};

FileFacts facts_of(const std::string& file, const Outline& outline, Evaluator& evaluator);
FileFacts facts_of(const std::string& file, std::string_view text);
/// For `FileScan::facts`.
std::string encode(const FileFacts& facts);
FileFacts facts_in(const FileScan& scan);

/// `TestAdd` for `F_TestAdd`.
std::string_view without_marker(std::string_view name);
Marker marker_of(std::string_view name);
/// What a suite takes a method of this name for.
std::optional<Kind> kind_of_method(std::string_view name);
/// Whether `gotest generate` writes a file of this name.
bool is_harness_file(std::string_view path);
std::string_view harness_file(bool is_external);

}  // namespace assay::go
