#include "smoke/profile.hpp"

#include "base/fs/files.hpp"
#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "sessions/runtime.hpp"

namespace assay::smoke {
namespace {

constexpr std::string_view k_profile_file = "profile.json";

Json field_at(Json json, std::string_view path) {
  for (const std::string_view key : split(path, '.')) {
    json = json[key];
  }
  return json;
}

Result<Json> json_in(const std::string& path) {
  return (is_absolute(path) ? read_manifest_file(path) : read_embedded_or_file(path))
      .and_then([](const std::string& text) { return Json::parse(text); });
}

Result<> check_profile(const Json& json) {
  for (const char* field :
       {"title", "prelude", "manifest.file", "manifest.entry", "manifest.id", "manifest.marks",
        "manifestSchema", "hooks", "corpus", "corpusSchemas"}) {
    if (field_at(json, field).is_null()) {
      return fail("{} is required", field);
    }
  }
  for (const char* field : {"limits.callMs", "limits.activateMs"}) {
    if (field_at(json, field).number() <= 0) {
      return fail("{} must be a number above 0", field);
    }
  }
  return is_one_of(json["runsIn"].text(), {"realm", "extension-host"})
             ? Result<>()
             : fail("runsIn must be realm or extension-host");
}

}  // namespace

const std::vector<AppProfile>& AppProfile::built_in() {
  static const std::vector<AppProfile> profiles = [] {
    std::vector<AppProfile> found;
    for (const auto& [path, text] : runtime_files()) {
      if (name_of(path) == k_profile_file) {
        found.push_back({std::string(parent_of(path)), Json::parse(text).value_or(Json())});
      }
    }
    std::ranges::stable_partition(found, &AppProfile::runs_in_sandbox);
    return found;
  }();
  return profiles;
}

bool AppProfile::is_built_in(std::string_view name) {
  return !name.empty() && std::ranges::count(built_in(), name, &AppProfile::name) > 0;
}

Result<AppProfile> AppProfile::read(const std::string& name, const std::string& root) {
  Strings names;
  for (const AppProfile& profile : built_in()) {
    if (profile.name() == name) {
      return profile;
    }
    names.push_back(profile.name());
  }
  const std::string folder = normal_path(join_path(root, name));
  const std::string file = join_path(folder, k_profile_file);
  if (!is_file(file)) {
    return fail("'{}' is no profile: give one of {}, or a folder that holds a {}", name,
                join(names, ", "), k_profile_file);
  }
  const Result<Json> json = json_in(file);
  if (const Result<> checked = json.and_then(check_profile); !checked) {
    return fail("{}: {}", shorten_path(file, root), checked.error().message);
  }
  return AppProfile(folder, *json);
}

std::string AppProfile::name() const {
  return std::string(name_of(m_folder));
}

Duration AppProfile::limit(std::string_view field) const {
  return reported_milliseconds(m_json["limits"][field].number());
}

std::optional<int> AppProfile::restarts() const {
  const Json restarts = m_json["limits"]["restarts"];
  return restarts.is_number() ? std::optional(restarts.integer()) : std::nullopt;
}

bool AppProfile::claims(const Json& manifest) const {
  return manifest.is_object() &&
         std::ranges::all_of(m_json["manifest"]["marks"].texts(), [&](const std::string& mark) {
           return !field_at(manifest, mark).is_null();
         });
}

bool AppProfile::seems_to_claim(std::string_view text) const {
  return std::ranges::all_of(m_json["manifest"]["marks"].texts(), [&](const std::string& mark) {
    return contains(text, fmt::format("\"{}\"", split(mark, '.').back()));
  });
}

std::string AppProfile::id_in(const Json& manifest) const {
  Strings parts = m_json["manifest"]["id"].texts();
  for (std::string& part : parts) {
    const Json value = field_at(manifest, part);
    part = value.is_text() ? value.text() : fmt::format("undefined_{}", part);
  }
  return join(parts, ".");
}

Strings AppProfile::entries_in(const Json& manifest) const {
  const std::string named = field_at(manifest, m_json["manifest"]["entry"].text()).text();
  Strings entries{""};
  append(entries, m_json["manifest"]["entryEndings"].texts());
  for (std::string& entry : entries) {
    entry = normal_path(entry.insert(0, named));
  }
  return named.empty() || is_absolute(named) || is_within(entries.front(), "..") ? Strings()
                                                                                 : entries;
}

std::vector<std::pair<std::string, std::string>> AppProfile::hooks_in(const Json& manifest) const {
  std::vector<std::pair<std::string, std::string>> hooks;
  for (const auto& [kind, where] : m_json["manifest"]["declares"].members()) {
    for (const Json& item : field_at(manifest, where["list"].text()).items()) {
      hooks.emplace_back(kind, item[where["name"].text()].text());
    }
  }
  return hooks;
}

Json AppProfile::manifest_in(const std::string& folder) const {
  return json_in(join_path(folder, manifest_file())).value_or(Json());
}

Result<std::vector<AppProfile>> profiles_named(const Strings& names, const std::string& root) {
  std::vector<AppProfile> profiles;
  for (const std::string& name : names) {
    Result<AppProfile> profile = AppProfile::read(name, root);
    if (!profile) {
      return fail(profile.error());
    }
    profiles.push_back(std::move(*profile));
  }
  profiles.insert(profiles.end(), AppProfile::built_in().begin(), AppProfile::built_in().end());
  return profiles;
}

Result<AppProfile> profile_for(const std::string& folder, const std::vector<AppProfile>& profiles) {
  auto found = std::ranges::find_if(
      profiles, [&](const AppProfile& each) { return each.claims(each.manifest_in(folder)); });
  if (found == profiles.end()) {
    found = std::ranges::find_if(profiles, [&](const AppProfile& each) {
      return is_file(join_path(folder, each.manifest_file())) &&
             (each.is_automatic() || !each.manifest_in(folder).is_object());
    });
  }
  if (found != profiles.end()) {
    return *found;
  }
  Strings wanted;
  std::ranges::transform(profiles, std::back_inserter(wanted), [](const AppProfile& each) {
    return fmt::format("\n  the {} of an extension for {}", each.manifest_file(), each.title());
  });
  return fail("it has none of these, so give an extension's own folder, or a --profile:{}",
              join(wanted, ""));
}

}  // namespace assay::smoke
