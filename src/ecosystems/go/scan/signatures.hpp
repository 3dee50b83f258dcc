// Imports and function headings, read without a parse.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "ecosystems/go/scan/top_level_scan.hpp"

namespace assay::go {

/// The names under which a file knows other packages.
class Imports {
 public:
  explicit Imports(const Outline& outline);

  /// Empty if no import has the name.
  [[nodiscard]] std::string_view path_of(std::string_view name) const;
  /// Empty if the file does not import it.
  [[nodiscard]] std::string_view name_of(std::string_view path) const;
  /// "*pkg.T" as "*path/to/pkg.T", without spaces.
  [[nodiscard]] std::string resolve(std::string_view type) const;

 private:
  std::multimap<std::string, std::string, std::less<>> m_paths;
};

struct Signature {
  /// Without `*` and type parameters. Empty for a function.
  std::string_view receiver;
  std::string_view receiver_variable;
  bool has_pointer_receiver = false;
  std::string_view name;
  /// From the name's end to the end of the item.
  std::string_view rest;

  /// The types of the parameters, and of the results, as they are written.
  [[nodiscard]] std::vector<std::string_view> parameters() const;
  [[nodiscard]] std::vector<std::string_view> results() const;
};

/// Nothing for another item, or for a heading that has no parameter list yet.
std::optional<Signature> signature_of(const Item& item);
bool is_exported(std::string_view name);

}  // namespace assay::go
