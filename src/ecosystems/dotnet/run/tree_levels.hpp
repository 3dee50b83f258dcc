// Turns the names that runners give into levels of the tree. Only the name of a type is ever cut
// at `.` and `+`: those of methods and rows can hold anything.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/dotnet/run/test_case.hpp"

namespace assay::dotnet {

struct Level {
  std::string key;
  /// Tells apart groups with one key, and is shown after it.
  std::string instance;

  bool operator==(const Level&) const = default;
};

/// Fills in the type and the instance from "Shop.Cart(1)".
void take_type(TestCase& test, std::string_view type);
/// Fills in the type, instance and method from "Shop.Cart(1).Adds(2)". `type` and `method` are
/// what the runner says of them, and may be empty. `declared` holds the methods that the sources
/// show; it helps with the dots of an F# name when the runner does not.
void take_full_name(TestCase& test, std::string_view full_name, std::string_view type,
                    std::string_view method, const Strings& declared);
/// Fills them in from "Shop.Cart(1)" and "Adds(System.Int32)".
void take_signature(TestCase& test, std::string_view type, std::string_view method);
/// NUnit's full name is the type and then the display name.
std::optional<std::string_view> type_before(std::string_view full_name,
                                            std::string_view display_name);

/// The namespace and the classes of a method, or the lists of a test that is none.
std::vector<Level> groups_of(const TestCase& test);
/// A display name without the type, which the levels above it show.
std::string short_name(const TestCase& test, std::string_view display_name);
/// Whether its display name is that of its method with arguments.
bool shows_arguments(const TestCase& test);

}  // namespace assay::dotnet
