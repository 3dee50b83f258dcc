#include "ecosystems/cmake/ctest/catalog.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/frameworks/benchmark/benchmarks.hpp"

namespace assay::cmake {
namespace {

constexpr Duration k_listing_limit = std::chrono::minutes(1);
constexpr std::string_view k_filter_flag = "--gtest_filter=";
constexpr std::string_view k_disabled_flag = "--gtest_also_run_disabled_tests";

Strings::const_iterator find_filter(const CTestEntry& entry) {
  return std::ranges::find_if(entry.command,
                              [](const auto& word) { return word.starts_with(k_filter_flag); });
}

/// The command of a discovered test, without what CMake added for that test.
Strings program_command(const CTestEntry& entry) {
  Strings command = entry.command;
  std::erase_if(command, [](const std::string& word) {
    return word.starts_with(k_filter_flag) || word.starts_with("--gtest_output=") ||
           word == k_disabled_flag;
  });
  return command;
}

/// Looks into the file, because no other program should be started with flags meant for GoogleTest.
bool links_gtest(const std::string& program) {
  constexpr std::size_t k_overlap = 32;
  bool found = false;
  std::string window;
  static_cast<void>(read_pieces(program, [&](std::string_view piece) {
    if (window.empty() && piece.starts_with("#!")) {
      return false;
    }
    window.erase(0, window.size() - std::min(window.size(), k_overlap)).append(piece);
    // A symbol of the shared library, or a text of the static one.
    found = contains(window, "MakeAndRegisterTestInfo") || contains(window, "[ RUN      ]");
    return !found;
  }));
  return found;
}

}  // namespace

Catalog::Catalog(RunServices& services, ProjectContext& context, const Build& build)
    : m_services(services),
      m_context(context),
      m_build(build),
      m_places(services.root(),
               {build.folder, join_path(services.root(), context.project().name.folder)}) {}

const CatalogTest* Catalog::find(const Node* test) const {
  const auto found = m_tests.find(test);
  return found == m_tests.end() ? nullptr : &found->second;
}

Task<bool> Catalog::discover() {
  const Lease shown = m_context.show("listing tests");
  for (const std::string& folder : ctest_folders(m_build.folder)) {
    const Result<> listed = co_await list_entries(folder);
    if (!listed) {
      m_context.fail(m_context.root(), build_error(listed.error().message, m_places));
      co_return false;
    }
  }
  if (m_entries.empty()) {
    m_context.warn(fmt::format(
        "CTest lists no tests in {}. If an option turns them on, configure that folder with it; "
        "for one that assay configures, add it to cmake.configure_flags in assay.toml",
        m_build.folder));
  }
  group_entries();
  TaskGroup openings;
  for (Source& source : m_sources) {
    openings.start(open(source));
  }
  co_await openings.join();
  if (m_services.is_stopping()) {
    co_return false;
  }

  std::vector<ListedNode> listing;
  for (Source& source : m_sources) {
    source.report.kind = source.cases || source.failure ? Kind::group : Kind::test;
    listing.push_back({source.report});
    // A program that could not list its tests keeps those that are known.
    if (!source.failure) {
      listing.back().children =
          source.cases ? arrange(*source.cases, m_places) : std::vector<ListedNode>();
    }
  }
  std::ranges::move(known_benchmark_programs(m_context.root()), std::back_inserter(listing));
  m_context.discovered(listing);
  for (Source& source : m_sources) {
    add_tests(source);
  }
  co_return true;
}

Task<Result<>> Catalog::list_entries(std::string folder) {
  Command command{{"ctest", "--show-only=json-v1"},
                  std::move(folder),
                  without_gtest_controls(m_services.environment())};
  if (!m_build.configuration.empty()) {
    append(command.arguments, {"-C", m_build.configuration});
  }
  const Captured listed = co_await m_services.capture(command, Duration::zero());
  if (!listed.ok()) {
    co_return fail("{}{}", listed.errors, listed.failure("ctest"));
  }
  Result<std::vector<CTestEntry>> entries;
  co_await offload([&] { entries = parse_ctest_listing(listed.output); });
  if (!entries) {
    co_return fail(entries.error());
  }
  std::ranges::move(*entries, std::back_inserter(m_entries));
  co_return Result<>();
}

void Catalog::group_entries() {
  std::map<std::string, int> occurrences;
  const auto add_source = [&](const std::string& key, const CTestEntry& entry) -> Source& {
    return m_sources.emplace_back(
        Source{.report = {.key = key,
                          .occurrence = ++occurrences[key],
                          .location = m_places.at(entry.file, entry.line)}});
  };
  std::map<std::pair<Strings, int>, Source*> programs;
  std::map<std::pair<Strings, std::string>, int> registrations;
  for (const CTestEntry& entry : m_entries) {
    if (!entry.is_from_gtest_module) {
      Source& source = add_source(entry.name, entry);
      source.entries = {&entry};
      source.program.command = entry.command;
      continue;
    }
    // A program that is registered twice, with other properties, is two programs.
    Source*& source = programs[{program_command(entry),
                                ++registrations[{program_command(entry), *find_filter(entry)}]}];
    if (source == nullptr) {
      // An emulator or a launcher may come before the program.
      const auto flags =
          std::ranges::find_if(entry.command.begin() + 1, entry.command.end(),
                               [](const auto& word) { return word.starts_with("--gtest_"); });
      source = &add_source(std::string(name_of(*(flags - 1))), {});
      source->program.command = program_command(entry);
    }
    source->entries.push_back(&entry);
  }
}

Task<bool> Catalog::is_gtest_program(const std::string& program) {
  auto [known, is_new] = m_programs.try_emplace(program);
  ProgramKind& kind = known->second;
  if (is_new) {
    co_await offload([&] { kind.is_gtest = links_gtest(program); });
    kind.known.open();
  }
  co_await kind.known.wait();
  co_return kind.is_gtest;
}

Task<> Catalog::open(Source& source) {
  const CTestEntry& first = *source.entries.front();
  bool is_gtest = first.is_from_gtest_module;
  if (!is_gtest && !first.command.empty() && !first.properties.disabled &&
      !first.properties.need_own_process()) {
    is_gtest = co_await is_gtest_program(first.command.front());
  }
  if (!is_gtest) {
    co_return;
  }
  const std::string report_file = m_services.scratch_path("gtest-list.json");
  Strings arguments = source.program.command;
  append(arguments, {"--gtest_list_tests", "--gtest_output=json:" + report_file});
  // A fixture may yet create the files and the folder that the tests need.
  Properties properties = first.properties;
  properties.required_files.clear();
  if (!is_folder(properties.working_folder)) {
    properties.working_folder = m_build.folder;
  }
  const auto command = command_for(std::move(arguments), properties, m_services.environment());
  if (!command) {
    co_return;
  }
  const Lease slot = co_await m_services.build_slot();
  const Captured listed = co_await m_services.capture(*command, k_listing_limit);
  Result<std::vector<GTestCase>> cases;
  co_await offload([&] { cases = read_gtest_report(report_file); });
  if (cases && cases->empty()) {
    source.failure = TestResult::errored(
        Reason::not_run,
        "the program has no tests: does its --gtest_filter match any, and are they linked in?");
  } else if (cases) {
    source.cases = std::move(*cases);
    match_entries(source);
  } else if (first.is_from_gtest_module || !listed.exit || listed.exit->signal != 0) {
    const std::string said = excerpt_of(trim(listed.errors), k_max_message);
    source.failure = TestResult::errored(
        Reason::crash, fmt::format("{} instead of listing its tests{}{}",
                                   listed.failure("the program"), said.empty() ? "" : ":\n", said));
    source.failure->output = excerpt_of(listed.output + listed.errors, Excerpt::k_default_limit);
  }
}

void Catalog::match_entries(Source& source) {
  const CTestEntry& first = *source.entries.front();
  const bool runs_disabled = std::ranges::count(source.program.command, k_disabled_flag) > 0;
  std::unordered_map<std::string, const CTestEntry*> by_filter;
  std::vector<std::pair<std::string, const CTestEntry*>> patterns;
  for (const CTestEntry* entry : source.entries) {
    const std::string filter =
        first.is_from_gtest_module ? find_filter(*entry)->substr(k_filter_flag.size()) : "*";
    by_filter.emplace(filter, entry);
    if (contains(filter, "*")) {
      patterns.emplace_back(filter, entry);
    }
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a listed program gets here.
  std::erase_if(*source.cases, [&](const GTestCase& each) {
    const std::string name = each.full_name();
    if (runs_disabled || !each.is_disabled()) {
      source.program.runnable_names.push_back(name);
    }
    const auto exact = by_filter.find(name);
    const auto pattern = std::ranges::find_if(
        patterns, [&](const auto& candidate) { return matches_pattern(name, candidate.first); });
    if (exact == by_filter.end() && pattern == patterns.end()) {
      return true;
    }
    source.entry_by_name[name] = exact != by_filter.end() ? exact->second : pattern->second;
    return false;
  });
}

void Catalog::add_tests(Source& source) {
  source.program.node = m_context.child(m_context.root(), source.report);
  if (source.failure) {
    return;
  }
  const Strings& runnable = source.program.runnable_names;
  const std::set<std::string_view> enabled(runnable.begin(), runnable.end());
  for_each_node(*source.program.node, [&](const Node& node) {
    if (node.kind == Kind::group || !node.confirmed) {
      return;
    }
    CatalogTest test{.entry = source.cases ? source.entry_by_name.at(node.handle)
                                           : source.entries.front()};
    test.disabled =
        test.entry->properties.disabled || (source.cases && !enabled.contains(node.handle));
    if (source.cases && !test.entry->properties.need_own_process()) {
      test.program = &source.program;
    }
    m_nodes.push_back(&node);
    m_tests.emplace(&node, test);
  });
}

void Catalog::report_failures() {
  for (const Source& source : m_sources) {
    if (source.failure) {
      m_context.fail(*source.program.node, *source.failure);
    }
  }
}

}  // namespace assay::cmake
