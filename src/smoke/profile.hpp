// As much of a profile (runtime/smoke/profile.d.ts) as is needed outside the harness.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "base/time.hpp"

namespace assay::smoke {

class AppProfile {
 public:
  /// `name` is a built-in one's, or else a folder as seen from `root`.
  static Result<AppProfile> read(const std::string& name, const std::string& root);
  /// Those that run in a realm come first.
  static const std::vector<AppProfile>& built_in();
  static bool is_built_in(std::string_view name);

  /// Absolute, unless it is built in.
  [[nodiscard]] const std::string& folder() const { return m_folder; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string title() const { return m_json["title"].text(); }
  [[nodiscard]] bool is_automatic() const { return m_json["automatic"].is_true(); }
  [[nodiscard]] bool runs_in_sandbox() const { return m_json["runsIn"].text() == "realm"; }
  [[nodiscard]] Duration limit(std::string_view field) const;
  [[nodiscard]] std::optional<int> restarts() const;
  /// The content security policy of its panels. Empty if it has none.
  [[nodiscard]] std::string panel_policy() const { return m_json["panels"]["policy"].text(); }

  [[nodiscard]] std::string manifest_file() const { return m_json["manifest"]["file"].text(); }
  /// Whether a manifest is this host's.
  [[nodiscard]] bool claims(const Json& manifest) const;
  /// The same for a text that is not JSON.
  [[nodiscard]] bool seems_to_claim(std::string_view text) const;
  [[nodiscard]] std::string id_in(const Json& manifest) const;
  /// The paths, within the package, that the bundle may have.
  [[nodiscard]] Strings entries_in(const Json& manifest) const;
  /// The kind and the name of each hook that it declares.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> hooks_in(
      const Json& manifest) const;

  /// Null if it is missing or damaged.
  [[nodiscard]] Json manifest_in(const std::string& folder) const;

 private:
  AppProfile(std::string folder, Json json)
      : m_folder(std::move(folder)), m_json(std::move(json)) {}

  std::string m_folder;
  Json m_json;
};

/// Those that `names` gives, and then the built-in ones.
Result<std::vector<AppProfile>> profiles_named(const Strings& names, const std::string& root);

/// The first that claims a package, or else the first whose manifest it has, however damaged.
Result<AppProfile> profile_for(const std::string& folder, const std::vector<AppProfile>& profiles);

}  // namespace assay::smoke
