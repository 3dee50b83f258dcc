#include <gmock/gmock.h>
#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

/// From the top. A folder may include only itself and those after it.
const Strings& layers() {
  static const Strings order{"cli",   "server",  "report", "engine", "adapters", "hosts",
                             "store", "readers", "syntax", "model",  "base"};
  return order;
}

std::string layer_of(std::string_view path) {
  return std::string(split(path, '/').front());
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
  const bool is_one_adapters = layer_of(header) == "adapters" && parent_of(header) != "adapters";
  if (is_one_adapters && parent_of(header) != parent_of(file) && file != "adapters/registry.cpp") {
    return "only the registry may know an adapter";
  }
  if (is_one_of(own, {"adapters", "model", "report"}) &&
      (layer_of(header) == "store" || header == "base/process.hpp")) {
    return "only the engine touches processes and the store";
  }
  if (own == "hosts" && layer_of(header) == "store") {
    return "only the engine touches the store";
  }
  if (is_one_of(own, {"model", "report"}) && header == "base/files.hpp") {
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

TEST(Layers, TheCheckCanFail) {
  EXPECT_NE(objection("model/tree.cpp", "store/store.hpp"), "");
  EXPECT_NE(objection("base/text.cpp", "model/id.hpp"), "");
  EXPECT_NE(objection("adapters/go/runner.cpp", "adapters/cmake/places.hpp"), "");
  EXPECT_NE(objection("engine/run.cpp", "adapters/go/decoder.hpp"), "");
  EXPECT_NE(objection("adapters/go/runner.cpp", "base/process.hpp"), "");
  EXPECT_NE(objection("engine/run.cpp", "unistd.h"), "");
  EXPECT_NE(objection("misc/thing.cpp", "base/text.hpp"), "");
}

}  // namespace
}  // namespace assay::test
