#include "ecosystems/cmake/build/build_folder.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {
namespace {

using Names = std::set<std::string, std::less<>>;

constexpr std::string_view k_test_file = "CTestTestfile.cmake";
constexpr std::string_view k_target_list = "CMakeFiles/TargetDirectories.txt";
/// Deep enough for `out/build/debug` and `build/gcc/x64/Release`.
constexpr int k_build_folder_depth = 4;
std::string read_cache(const std::string& folder) {
  return read_file(join_path(folder, "CMakeCache.txt")).value_or("");
}

/// The value of a `NAME:TYPE=value` line.
std::string cache_value(std::string_view cache, std::string_view name) {
  for (std::string_view line : split_lines(cache)) {
    if (consume(line, name) && line.starts_with(':')) {
      return std::string(line.substr(line.find('=') + 1));
    }
  }
  return {};
}

void find_caches(const std::string& folder, int depth, Strings& found) {
  if (is_file(join_path(folder, "CMakeCache.txt"))) {
    found.push_back(folder);
    return;
  }
  if (depth == 0) {
    return;
  }
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string child = join_path(folder, entry.name);
    if (entry.type == FileType::folder &&
        !is_one_of(entry.name, {".git", ".assay", "node_modules"})) {
      find_caches(child, depth - 1, found);
    } else if (entry.type == FileType::other) {
      find_caches(child, 0, found);
    }
  }
}

/// The programs that the tests at and below a folder name, without their folders.
void find_programs(const std::string& folder, Names& programs) {
  const Script script = parse_script(read_file(join_path(folder, k_test_file)).value_or(""));
  for (const Call& call : script.calls) {
    for (const std::string& argument : call.arguments) {
      const std::string_view name = name_of(argument);
      if (call.name == "subdirs") {
        find_programs(join_path(folder, argument), programs);
      } else if (call.name == "add_test" && is_absolute(argument)) {
        programs.emplace(name);
      } else if (call.name == "include" && name.ends_with("_include.cmake")) {
        // gtest_discover_tests writes `target[1]_include.cmake`, or a hash for the number.
        const std::string_view stem = name.substr(0, name.rfind('_'));
        programs.emplace(stem.substr(0, stem.find_last_of("[_")));
      }
    }
  }
}

/// A target's program can have another name: `build target: phony sub/program`.
Names ninja_targets_of(const std::string& folder, const Names& programs) {
  constexpr std::string_view k_alias = ": phony ";
  const std::string rules = read_file(join_path(folder, "build.ninja")).value_or("");
  Names targets;
  for (std::string_view line : split_lines(rules)) {
    const auto alias = consume(line, "build ") ? line.find(k_alias) : std::string_view::npos;
    if (alias != std::string_view::npos &&
        programs.contains(replace_all(name_of(line.substr(alias + k_alias.size())), "$", ""))) {
      targets.emplace(line.substr(0, alias));
    }
  }
  return targets;
}

/// The name of what a target links; empty under another generator.
std::string linked_by_make(std::string_view target_folder) {
  static const Regex output(R"re( -o (?:"([^"]+)"|(\S+)))re");
  const std::string command = read_file(join_path(target_folder, "link.txt")).value_or("");
  const auto match = output.find(command);
  return match ? std::string(name_of(match->at(match->at(1).empty() ? 2 : 1))) : "";
}

}  // namespace

std::optional<std::string> users_build_folder(const std::string& source_folder,
                                              const Settings& settings) {
  if (const auto named = settings.get<std::string>("build_dir"); !named.empty()) {
    return normal_path(join_path(source_folder, named));
  }
  Strings folders;
  find_caches(source_folder, k_build_folder_depth, folders);
  std::erase_if(folders, [&](const std::string& folder) {
    return is_file(join_path(folder, k_recipe_file)) || !is_configured_for(folder, source_folder);
  });
  if (folders.empty()) {
    return std::nullopt;
  }
  return std::ranges::max(folders, {}, [](const std::string& folder) {
    const bool has_tests = is_file(join_path(folder, k_test_file));
    return std::pair(
        has_tests, status_of(join_path(folder, "CMakeCache.txt")).value_or(FileStatus()).modified);
  });
}

bool is_configured_for(const std::string& folder, const std::string& source_folder) {
  const std::string cache = read_cache(folder);
  const auto real = [](const std::string& path) { return real_path(path).value_or(""); };
  // A failed configure leaves a cache, but generates nothing.
  return is_file(join_path(folder, k_target_list)) &&
         real(cache_value(cache, "CMAKE_HOME_DIRECTORY")) == source_folder &&
         real(cache_value(cache, "CMAKE_CACHEFILE_DIR")) == real(folder);
}

std::string configuration_of(const std::string& folder, const Settings& settings) {
  if (auto chosen = settings.get<std::string>("config"); !chosen.empty()) {
    return chosen;
  }
  const std::string cache = read_cache(folder);
  const std::string generator = cache_value(cache, "CMAKE_GENERATOR");
  const std::string offered = cache_value(cache, "CMAKE_CONFIGURATION_TYPES");
  const bool has_one = generator == "Ninja" || generator.ends_with("Makefiles");
  return has_one ? "" : offered.substr(0, offered.find(';'));
}

Strings choices_made_in(const std::string& folder) {
  static const Regex choice(R"(^\w[\w.+-]*:(BOOL|STRING|PATH|FILEPATH|UNINITIALIZED)=.)");
  static const Regex of_cmake(
      R"(^CMAKE_((C|CXX)_(COMPILER|FLAGS|STANDARD)|BUILD_TYPE|TOOLCHAIN_FILE|(PREFIX|MODULE)_PATH):)");
  const std::string cache = read_cache(folder);
  Strings flags;
  for (const std::string_view line : split_lines(cache)) {
    if (choice.found_in(line) && !contains(line, folder) && !line.ends_with("-NOTFOUND") &&
        (!line.starts_with("CMAKE_") || of_cmake.found_in(line))) {
      flags.push_back(fmt::format("-D{}", line));
    }
  }
  return flags;
}

Strings ctest_folders(const std::string& folder) {
  if (is_file(join_path(folder, k_test_file))) {
    return {folder};
  }
  Strings folders;
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string child = join_path(folder, entry.name);
    // Fetched dependencies are in _deps, and one with a cache is another build altogether.
    if (entry.type == FileType::folder && entry.name != "_deps" &&
        is_folder(join_path(child, "CMakeFiles")) && !is_file(join_path(child, "CMakeCache.txt"))) {
      append(folders, ctest_folders(child));
    }
  }
  return folders;
}

Strings targets_of_tests(const std::string& folder) {
  Names programs;
  for (const std::string& top : ctest_folders(folder)) {
    find_programs(top, programs);
  }
  const Names renamed = ninja_targets_of(folder, programs);
  // Each line is `.../CMakeFiles/target.dir`.
  const std::string list = read_file(join_path(folder, k_target_list)).value_or("");
  Strings targets;
  for (const auto line : split_lines(list)) {
    const std::string_view target = name_of(line.substr(0, line.rfind(".dir")));
    const bool makes_one = programs.contains(target) || renamed.contains(target) ||
                           programs.contains(linked_by_make(line));
    // Those that every project has would run the tests, or install.
    if (makes_one && !is_one_of(target, {"test", "install", "package"})) {
      targets.emplace_back(target);
    }
  }
  return targets;
}

}  // namespace assay::cmake
