#include <gmock/gmock.h>
#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

/// From the top. A folder may include only itself and those after it.
const Strings& layers() {
  static const Strings order{"cli",    "server",     "engine", "ecosystems", "smoke",
                             "report", "interfaces", "vscode", "node",       "sessions",
                             "store",  "importers",  "syntax", "model",      "base"};
  return order;
}

std::string layer_of(std::string_view path) {
  return std::string(split(path, '/').front());
}

/// Empty for a file that belongs to none.
std::string ecosystem_of(std::string_view path) {
  const auto parts = split(path, '/');
  if (path.starts_with("smoke/ecosystem/")) {
    return "smoke";
  }
  return parts.size() > 2 && parts[0] == "ecosystems" ? std::string(parts[1]) : "";
}

/// Within an ecosystem: "build", "run" or "frameworks/NAME". Empty for what these share.
std::string half_of(std::string_view path) {
  const auto parts = split(path, '/');
  if (parts.size() < 4 || parts[0] != "ecosystems" ||
      !is_one_of(parts[2], {"build", "run", "frameworks"})) {
    return "";
  }
  return parts[2] == "frameworks" ? join_path(parts[2], parts[3]) : std::string(parts[2]);
}

/// Why `file` may not include `header`; empty if it may.
std::string objection(std::string_view file, std::string_view header) {
  const std::string own = layer_of(file);
  const auto position = std::ranges::find(layers(), own);
  if (position == layers().end()) {
    return "its folder is no layer";
  }
  if (std::ranges::count(layers().begin(), position, layer_of(header)) > 0) {
    return "that layer is above it";
  }
  if (!ecosystem_of(header).empty() && ecosystem_of(header) != ecosystem_of(file) &&
      file != "ecosystems/registry.cpp") {
    return "only the registry may know an ecosystem";
  }
  if (!half_of(file).empty() && !half_of(header).empty() && half_of(file) != half_of(header)) {
    return "a build system and a framework do not know each other";
  }
  if (half_of(header).starts_with("frameworks/") && half_of(file).empty() &&
      name_of(file) != "ecosystem.cpp") {
    return "only its ecosystem's list may know a framework";
  }
  if (own == "engine" && is_one_of(layer_of(header), {"smoke", "report", "vscode", "node"})) {
    return "the engine knows no ecosystem and no format";
  }
  if (is_one_of(own, {"ecosystems", "interfaces", "model", "report"}) &&
      header == "base/process/process.hpp") {
    return "only the engine and sessions start processes";
  }
  if (layer_of(header) == "store" && !is_one_of(own, {"cli", "server", "engine", "store"})) {
    return "only the engine touches the store";
  }
  if (is_one_of(own, {"model", "report"}) && header == "base/fs/files.hpp") {
    return "it does no I/O";
  }
  if (own != "base" &&
      (header.starts_with("sys/") || is_one_of(header, {"unistd.h", "uv.h", "fnmatch.h"}))) {
    return "only base knows the operating system";
  }
  return "";
}

TEST(Layers, EveryIncludeKeepsToThem) {
  int includes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    const std::string file = shorten_path(entry.path().string(), source_path("src"));
    const std::string text = file.ends_with("pp") ? read_file(entry.path()).value() : "";
    for (std::string_view line : split_lines(text)) {
      if (consume(line, "#include ")) {
        ++includes;
        const std::string_view header = line.substr(1, line.find_first_of("\">", 1) - 1);
        EXPECT_EQ(objection(file, header), "") << file << " includes " << header;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

TEST(Layers, LinuxsOwnCallsAreInOneFolder) {
  const Regex only_linux(
      R"(<(linux/\w+|sys/(prctl|inotify|signalfd|eventfd|epoll|syscall|auxv)|sched|malloc|link|elf)\.h>|)"
      R"("/proc\b|\b(memfd_create|close_range|\w+_np)\()");
  std::set<std::string> folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    if (entry.is_regular_file() && only_linux.found_in(read_file(entry.path()).value())) {
      folders.insert(shorten_path(entry.path().parent_path().string(), source_path("src")));
    }
  }
  EXPECT_THAT(folders, testing::ElementsAre("base/linux", "base/linux/preload"));
}

/// The modules that import each other, or one that does.
Strings import_cycles(std::map<std::string, Strings> imports) {
  const auto is_last = [&](const auto& module) {
    return std::ranges::none_of(module.second,
                                [&](const auto& each) { return imports.contains(each); });
  };
  for (auto last = std::ranges::find_if(imports, is_last); last != imports.end();
       last = std::ranges::find_if(imports, is_last)) {
    imports.erase(last);
  }
  const auto names = std::views::keys(imports);
  return {names.begin(), names.end()};
}

TEST(Layers, TheExtensionHasNoImportCycleAndOnePlaceThatTellsResults) {
  const std::string folder = source_path("editors/vscode/src");
  std::map<std::string, Strings> imports;
  Strings tellers;
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string text = read_file(join_path(folder, entry.name)).value_or("");
    for (const std::string_view line : split_lines(text)) {
      if (const auto at = line.find(R"( from "./)"); at != std::string_view::npos) {
        imports[entry.name].push_back(replace_all(line.substr(at + 9), R"(";)", ".ts"));
      }
    }
    if (contains(text, "createTestRun(") || contains(text, "invalidateTestResults(")) {
      tellers.push_back(entry.name);
    }
  }
  EXPECT_THAT(imports["extension.ts"], testing::Contains("explorer.ts"));
  EXPECT_THAT(import_cycles(imports), testing::IsEmpty());
  EXPECT_THAT(tellers, testing::ElementsAre("results.ts"));
}

TEST(Layers, TheCheckCanFail) {
  EXPECT_THAT(import_cycles({{"a", {"b", "c"}}, {"b", {"a"}}, {"c", {}}}),
              testing::ElementsAre("a", "b"));
  EXPECT_NE(objection("model/tree.cpp", "store/store.hpp"), "");
  EXPECT_NE(objection("base/text.cpp", "model/id.hpp"), "");
  EXPECT_NE(objection("ecosystems/go/runner.cpp", "ecosystems/cmake/places.hpp"), "");
  EXPECT_NE(objection("engine/run.cpp", "ecosystems/go/decoder.hpp"), "");
  EXPECT_NE(objection("ecosystems/go/runner.cpp", "base/process/process.hpp"), "");
  EXPECT_NE(objection("ecosystems/go/build/a.cpp", "ecosystems/go/run/b.hpp"), "");
  EXPECT_NE(objection("ecosystems/cmake/frameworks/a/x.cpp", "ecosystems/cmake/frameworks/b/x.hpp"),
            "");
  EXPECT_NE(objection("ecosystems/cmake/ctest/x.cpp", "ecosystems/cmake/frameworks/b/x.hpp"), "");
  EXPECT_NE(objection("engine/run.cpp", "unistd.h"), "");
  EXPECT_NE(objection("misc/thing.cpp", "base/text.hpp"), "");
}

}  // namespace
}  // namespace assay::test
