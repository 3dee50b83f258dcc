#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay::dotnet {

/// The least that a runner can be asked to run. It may give any number of results.
struct TestCase {
  enum class State : std::uint8_t {
    normal,
    pending,
    focused,
    /// It runs only when it is asked for.
    on_request,
    /// The project's own filter leaves it out.
    filtered,
  };

  /// The runner's. Cases with equal names can share one.
  std::string id;
  /// "Shop.Outer+Inner".
  std::string type;
  /// What tells one instance of a class from another: "(1)".
  std::string instance;
  std::string method;
  std::string display_name;
  /// Instead of those four, for a test that is no method: its lists, and its own name.
  Strings path;
  Location location;
  State state = State::normal;
  /// The JSON with which to ask for it.
  std::string wire;
  Strings tags;

  /// A category is a tag by itself, and any other trait as `name=value`.
  void add_trait(std::string_view name, std::string_view value);
};

std::string encode(const std::vector<TestCase>& cases);
std::optional<std::vector<TestCase>> decode_cases(std::string_view bytes);

}  // namespace assay::dotnet
