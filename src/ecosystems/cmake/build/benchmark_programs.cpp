#include "ecosystems/cmake/build/benchmark_programs.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/json.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {
namespace {

Json read_reply(const std::string& path) {
  return read_file(path).and_then(Json::parse).value_or(Json());
}

bool links_google_benchmark(const Json& target) {
  static const Regex library(R"((^-l|(^|/)lib)benchmark(_main)?("|\.|$))");
  return target["type"].text() == "EXECUTABLE" &&
         std::ranges::any_of(target["link"]["commandFragments"].items(), [](const Json& each) {
           return library.found_in(each["fragment"].text());
         });
}

}  // namespace

Result<> ask_for_targets(const std::string& folder) {
  const std::string queries = join_path(folder, ".cmake/api/v1/query");
  return make_folders(queries).and_then(
      [&] { return write_file(join_path(queries, "codemodel-v2"), ""); });
}

std::vector<BenchmarkProgram> benchmark_programs(const std::string& folder,
                                                 const std::string& configuration) {
  const std::string replies = join_path(folder, ".cmake/api/v1/reply");
  const auto follow = [&](const Json& reference) {
    return read_reply(join_path(replies, reference["jsonFile"].text()));
  };
  const Strings indexes = expand_pattern(replies, "index-*.json");
  const Json index = indexes.empty() ? Json() : read_reply(indexes.back());
  const auto offered = follow(index["reply"]["codemodel-v2"])["configurations"].items();
  std::vector<BenchmarkProgram> programs;
  for (const Json& each : offered) {
    if (offered.size() > 1 && each["name"].text() != configuration) {
      continue;
    }
    const auto projects = each["projects"].items();
    for (const Json& reference : each["targets"].items()) {
      // The library's own tests come with its sources.
      const auto project = static_cast<std::size_t>(reference["projectIndex"].integer());
      const bool is_librarys = project > 0 && project < projects.size() &&
                               projects[project]["name"].text() == "benchmark";
      const Json target = is_librarys ? Json() : follow(reference);
      if (const auto made = target["artifacts"].items();
          !made.empty() && links_google_benchmark(target)) {
        programs.push_back({target["name"].text(), join_path(folder, made.front()["path"].text())});
      }
    }
  }
  return programs;
}

}  // namespace assay::cmake
