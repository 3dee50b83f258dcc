#include "ecosystems/cmake/build/build_folder.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {
namespace {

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

std::set<std::string> disabled_in(const Script& script) {
  std::set<std::string> names;
  for (const auto& [call, arguments, line, end_line] : script.calls) {
    const auto property = std::ranges::find(arguments, "DISABLED");
    if (call == "set_tests_properties" && arguments.end() - property > 1 &&
        is_one_of(lowercase(property[1]), {"1", "on", "true", "yes", "y"})) {
      names.insert(arguments.front());
    }
  }
  return names;
}

void add_commands(const std::string& folder, TestCommands& commands) {
  const Script script = parse_script(read_file(join_path(folder, k_test_file)).value_or(""));
  const std::set<std::string> disabled = disabled_in(script);
  for (const auto& [call, arguments, line, end_line] : script.calls) {
    const bool is_test =
        call == "add_test" && arguments.size() > 1 && arguments[1] != "NOT_AVAILABLE";
    if (is_test) {
      commands.commands.emplace(arguments[0], Strings(arguments.begin() + 1, arguments.end()));
      commands.programs.emplace(arguments[0], name_of(arguments[1]));
    }
    for (const std::string& argument : arguments) {
      const std::string_view name = name_of(argument);
      if (call == "subdirs") {
        add_commands(join_path(folder, argument), commands);
      } else if (is_test && !disabled.contains(arguments[0]) &&
                 (is_absolute(argument) || &argument == &arguments[1])) {
        commands.mentioned.emplace(name);
      } else if (call == "include") {
        // The modules write such as `target[1]_include.cmake` and `target_include-HASH.cmake`.
        static const Regex stem(R"(^(.+?)(?:\[\d+\]|[_-][0-9a-f]{7,})?_include)");
        const auto match = stem.find(name);
        commands.discovered.emplace(match ? match->at(1) : name);
      }
    }
  }
}

/// Without what is no letter or digit.
std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::erase_if(plain, [](char c) { return c == '_' || !is_word_byte(c); });
  return plain;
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
    return is_file(join_path(folder, k_recipe_file)) ||
           is_file(join_path(folder, k_named_preset_file)) ||
           !is_configured_for(folder, source_folder);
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

std::string generator_of(const std::string& folder) {
  return cache_value(read_cache(folder), "CMAKE_GENERATOR");
}

std::string first_configuration_of(const std::string& folder) {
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

TestCommands read_test_commands(const std::string& folder) {
  TestCommands commands;
  for (const std::string& top : ctest_folders(folder)) {
    add_commands(top, commands);
  }
  return commands;
}

bool has_any_test(const std::string& folder) {
  const TestCommands commands = read_test_commands(folder);
  return !commands.programs.empty() || !commands.discovered.empty();
}

TestOptions test_options_of(const std::string& folder) {
  static const Regex unset(R"((?i)^(\w*test\w*):BOOL=(off|0|false|no|n|)$)");
  static const Regex for_all(R"(^(.*?)(build|enable|with|opt|optbuild)?(unit)?test(s|ing)?$)");
  const std::string cache = read_cache(folder);
  const std::string project = plain_name(cache_value(cache, "CMAKE_PROJECT_NAME"));
  TestOptions options;
  for (const std::string_view line : split_lines(cache)) {
    if (const auto option = unset.find(line)) {
      const std::string name = plain_name(option->at(1));
      // Any other word before it may be a dependency, or a kind such as LIVE.
      const auto words = for_all.find(name);
      const bool is_own = words && (project.starts_with(words->at(1)) ||
                                    (!words->at(2).empty() && contains(project, words->at(1))));
      (is_own ? options.sure : options.possible).emplace_back(option->at(1));
    }
  }
  return options;
}

}  // namespace assay::cmake
