#include "ecosystems/cmake/gcov.hpp"

#include <set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {
namespace {

constexpr std::size_t k_objects_per_call = 32;

void find_by_ending(const std::string& folder, std::string_view ending, Strings& found) {
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.type == FileType::folder) {
      find_by_ending(join_path(folder, entry.name), ending, found);
    } else if (entry.name.ends_with(ending)) {
      found.push_back(join_path(folder, entry.name));
    }
  }
}

std::uint64_t count_in(const Json& number) {
  return reported_count(number.number());
}

class CounterReader {
 public:
  CounterReader(const RunServices& services, const ProjectContext& context,
                std::string build_folder)
      : m_root(services.root()),
        m_folder(context.project().name.folder),
        m_build(std::move(build_folder)) {
    for_each_node(context.root(),
                  [&](const Node& node) { m_test_files.insert(node.location.file); });
  }

  /// gcov prints a document on a line for each object.
  Result<> read(std::string_view printed) {
    for (const std::string_view line : split_lines(printed)) {
      const Result<Json> object = Json::parse(line);
      if (!object) {
        return fail("its output is not JSON");
      }
      const auto notes = status_of((*object)["data_file"].text());
      for (const Json& file : (*object)["files"].items()) {
        const std::string path = normal_path(
            join_path((*object)["current_working_directory"].text(), file["file"].text()));
        const auto source = is_measured(path) ? status_of(path) : std::nullopt;
        // An object that the project no longer builds stays behind.
        if (source && (!notes || source->modified <= notes->modified)) {
          add_regions(m_files[shorten_path(path, m_root)], gcov_regions(file));
        }
      }
    }
    return {};
  }

  std::vector<FileCoverage> take() {
    std::vector<FileCoverage> files;
    files.reserve(m_files.size());
    for (auto& [file, regions] : m_files) {
      files.push_back({file, std::move(regions)});
    }
    return files;
  }

 private:
  [[nodiscard]] bool is_measured(const std::string& path) const {
    static const Regex of_tests(R"((^|/)(tests?|googletest|googlemock|_deps)/)");
    const std::string file = shorten_path(path, m_root);
    return !is_absolute(file) && !is_within(path, m_build) && !m_test_files.contains(file) &&
           !of_tests.found_in(shorten_path(file, m_folder));
  }

  std::string m_root;
  std::string m_folder;
  std::string m_build;
  std::set<std::string> m_test_files;
  std::map<std::string, Regions> m_files;
};

}  // namespace

Regions gcov_regions(const Json& file) {
  Regions regions;
  for (const Json& function : file["functions"].items()) {
    regions.push_back({.type = Region::Type::function,
                       .start = {function["start_line"].integer(), 0},
                       .end = {function["end_line"].integer(), Position::k_line_end},
                       .count = count_in(function["execution_count"]),
                       .name = function["demangled_name"].text()});
  }
  for (const Json& line : file["lines"].items()) {
    const int number = line["line_number"].integer();
    regions.push_back(Region::of_line(Region::Type::statement, number, count_in(line["count"])));
    const std::vector<Json> arms = line["branches"].items();
    int counted = 0;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      // A call that may throw shows as two arms, its return and then its exception.
      if (!arms[arm]["throw"].is_true() &&
          (arm + 1 == arms.size() || !arms[arm + 1]["throw"].is_true())) {
        regions.push_back(
            Region::of_line(Region::Type::branch, number, count_in(arms[arm]["count"])));
        regions.back().arm = counted++;
      }
    }
  }
  return regions;
}

Task<> clear_counters(std::string build_folder) {
  co_await offload([&] {
    Strings counters;
    find_by_ending(build_folder, ".gcda", counters);
    std::ranges::for_each(counters, remove_all);
  });
}

Task<> record_counters(RunServices& services, ProjectContext& context, std::string build_folder,
                       Nodes tests) {
  Strings objects;
  co_await offload([&] { find_by_ending(build_folder, ".gcno", objects); });
  const auto named = context.settings().get<std::string>("gcov");
  const std::string gcov = named.empty()          ? "gcov"
                           : contains(named, "/") ? join_path(services.root(), named)
                                                  : named;
  CounterReader reader(services, context, build_folder);
  Result<> outcome;
  for (std::size_t first = 0; outcome && first < objects.size(); first += k_objects_per_call) {
    Command command{{gcov, "--json-format", "--stdout", "--branch-probabilities", "--relative-only",
                     "--source-prefix", services.root()},
                    build_folder,
                    services.environment()};
    for (std::size_t at = first; at < std::min(first + k_objects_per_call, objects.size()); ++at) {
      command.arguments.push_back(objects[at]);
    }
    const Captured printed = co_await services.capture(command, Duration::zero());
    if (printed.ok() && !contains(printed.errors, "prefer")) {
      co_await offload([&] { outcome = reader.read(printed.output); });
    } else {
      const std::string_view said = trim(printed.errors);
      outcome = fail("{}", said.empty() ? printed.failure(gcov) : said.substr(0, said.find('\n')));
    }
  }
  if (outcome) {
    context.record({.tests = std::move(tests), .coverage = reader.take()});
  } else if (!services.is_stopping()) {
    context.warn(fmt::format(
        "{} has no coverage: {}. It takes GCC 9 or later and the gcov of the same version, on PATH "
        "or named by cmake.gcov in assay.toml",
        context.project().label, outcome.error().message));
  }
}

}  // namespace assay::cmake
