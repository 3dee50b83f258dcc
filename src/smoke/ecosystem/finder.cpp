#include "smoke/ecosystem/finder.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "base/text/text_cursor.hpp"
#include "smoke/settings.hpp"

namespace assay::smoke {
namespace {

/// An error if one that the settings name cannot be read.
Result<std::vector<AppProfile>> profiles_in_use(const Settings& settings, const std::string& root) {
  const auto names = settings.get<Strings>("profiles");
  return profiles_named(names, root).map([&](std::vector<AppProfile> profiles) {
    const auto unasked =
        std::ranges::remove_if(profiles.begin() + std::ssize(names), profiles.end(),
                               std::not_fn(&AppProfile::is_automatic));
    profiles.erase(unasked.begin(), unasked.end());
    return profiles;
  });
}

/// A manifest that is being edited stays its host's.
bool is_of(const AppProfile& profile, const Json& manifest, const std::string& path) {
  return manifest.exists() ? profile.claims(manifest)
                           : profile.seems_to_claim(read_text(path).value_or(""));
}

void gather_extensions(FileIndex& files, const std::string& folder, const Selection& selection,
                       const std::vector<AppProfile>& profiles, std::vector<Project>& found) {
  const FileIndex::FolderListing& listing = files.list(folder);
  for (const AppProfile& profile : profiles) {
    if (!listing.has_file(profile.manifest_file())) {
      continue;
    }
    const std::string file = join_path(folder, profile.manifest_file());
    const Json manifest = profile.manifest_in(files.absolute(folder));
    if (is_of(profile, manifest, files.absolute(file))) {
      found.push_back({.name = {std::string(k_settings_section), folder},
                       .label = manifest.exists() ? profile.id_in(manifest) : file,
                       .manifest = file,
                       .sources = {file}});
      return;
    }
  }
  for (const std::string& name : listing.folders) {
    if (const std::string inner = join_path(folder, name); selection.reaches(inner)) {
      gather_extensions(files, inner, selection, profiles, found);
    }
  }
}

/// The first line of each string after "contributes", by the string as JSON writes it.
std::unordered_map<std::string_view, int> lines_of_strings(std::string_view json) {
  std::unordered_map<std::string_view, int> lines;
  TextCursor cursor(json);
  cursor.take_through("\"contributes\"");
  while (cursor.take_through("\"")) {
    const std::string_view rest = cursor.rest();
    std::size_t size = 0;
    while (size < rest.size() && rest[size] != '"') {
      size += rest[size] == '\\' ? 2 : 1;
    }
    lines.emplace(cursor.take(size), cursor.line());
    cursor.take(1);
  }
  return lines;
}

}  // namespace

std::vector<Project> find_extensions(FileIndex& files, const Selection& selection,
                                     const Settings& settings) {
  std::vector<Project> found;
  if (const auto profiles = profiles_in_use(settings, files.root())) {
    gather_extensions(files, ".", selection, *profiles, found);
  } else {
    // Its run says what is wrong.
    found.push_back({.name = {std::string(k_settings_section), "."}, .label = "smoke.profiles"});
  }
  return found;
}

Result<AppProfile> profile_of(const Project& project, const FileIndex& files,
                              const Settings& settings) {
  return profiles_in_use(settings, files.root()).and_then([&](const auto& profiles) {
    return profile_for(files.absolute(project.name.folder), profiles);
  });
}

Strings bundles_of(const Project& project, const AppProfile& profile, const FileIndex& files) {
  Strings bundles = profile.entries_in(profile.manifest_in(files.absolute(project.name.folder)));
  for (std::string& bundle : bundles) {
    bundle = join_path(project.name.folder, bundle);
  }
  return bundles;
}

FileScan scan_manifest(const std::string& file, std::string_view text) {
  const Json manifest =
      text.size() > k_max_manifest_size ? Json() : Json::parse(text).value_or(Json());
  FileScan scan{.file = file, .parsed = manifest.is_object()};
  const std::vector<AppProfile>& profiles = AppProfile::built_in();
  const auto profile = std::ranges::find_if(profiles, [&](const AppProfile& each) {
    return each.manifest_file() == name_of(file) && each.claims(manifest);
  });
  if (profile == profiles.end()) {
    return scan;
  }
  scan.declarations.push_back({.key = std::string(k_activation), .line = 1, .end_line = 1});
  const std::string prefix = profile->id_in(manifest) + ".";
  const auto lines = lines_of_strings(text);
  std::unordered_set<std::string> keys{std::string(k_activation)};
  for (const auto& [kind, name] : profile->hooks_in(manifest)) {
    std::string_view local = name;
    consume(local, prefix);
    const std::string key = fmt::format("{}:{}", kind, local);
    if (!name.empty() && keys.insert(key).second) {
      const std::string quoted = JsonArray().text(name).json();
      const auto found = lines.find(std::string_view(quoted).substr(2, quoted.size() - 4));
      const int line = found == lines.end() ? 1 : found->second;
      scan.declarations.push_back({.key = key, .line = line, .end_line = line});
    }
  }
  return scan;
}

}  // namespace assay::smoke
