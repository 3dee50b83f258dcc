#include "ecosystems/go/suites/package_suites.hpp"

#include <algorithm>
#include <array>

#include "base/fs/paths.hpp"

namespace assay::go {
namespace {

/// The releases of gotest whose rules the harness knows.
constexpr Version k_oldest_known{1, 12, 0};
constexpr int k_newest_known = 42;
/// From this one on, gotest waits for the goroutines of BeforeAll in a way of its own.
constexpr int k_first_with_own_waits = 34;
/// From this one on, a focus holds for the whole run, and embedded types bring no tests or hooks.
constexpr int k_first_with_strict_suites = 37;
/// From this one on, what BeforeAll takes lasts until AfterAll has returned.
constexpr int k_first_with_lasting_resources = 38;

int release_of(const RouteRules& rules) {
  const auto version = rules.use.version();
  return version && version->major == 1 ? version->minor : k_newest_known;
}

std::string why_unknown(const Suite& suite, const RouteRules& rules) {
  const auto version = rules.use.version();
  const bool is_known =
      !version || (version >= k_oldest_known && version < Version{1, k_newest_known + 1, 0});
  if (suite.uses_gotest() && !is_known) {
    return fmt::format("assay's harness does not know gotest v{}", version->text());
  }
  const Method before = suite.hook("BeforeAll");
  if (before && before->takes_resources && suite.hook("AfterAll") && version >= k_least_gotest &&
      release_of(rules) < k_first_with_lasting_resources) {
    return "its gotest ends what BeforeAll takes before AfterAll runs";
  }
  return before && before->calls_go && before.takes_gotest() &&
                 release_of(rules) >= k_first_with_own_waits
             ? "its BeforeAll may call gotest.Go"
             : "";
}

RoutedSuite route_of(const Suite& suite, const Obstacle* obstacle, const RouteRules& rules) {
  if (!suite.mistakes.empty()) {
    return {&suite, Route::refused, suite.mistakes.front().message,
            suite.mistakes.front().location};
  }
  if (obstacle != nullptr && obstacle->is_mistake) {
    return {&suite, Route::refused, obstacle->why, obstacle->location};
  }
  const Location place{suite.file->file, suite.type->line};
  const auto refuse = [&](std::string_view why, std::string_view remedy) {
    return RoutedSuite{&suite, Route::refused,
                       fmt::format("only gotest can run {}, as {}: {}", suite.name(), why, remedy),
                       place};
  };
  if (suite.cases.empty()) {
    return {&suite, Route::refused,
            fmt::format("assay cannot read the methods of {}, as {} is in none of the workspace's "
                        "modules: add its module to go.work, or run `gotest` itself",
                        suite.name(), suite.type->original),
            place};
  }
  const Obstacle promotion{.why = "it takes tests or hooks from an embedded type"};
  if (suite.promotion && release_of(rules) >= k_first_with_strict_suites) {
    return {&suite, Route::refused, suite.promotion->message, place};
  }
  obstacle = suite.promotion ? &promotion : obstacle;
  const bool stays_native = rules.wanted == "native" || rules.debugs;
  if (obstacle != nullptr) {
    if (rules.use.pin.empty() && !rules.use.is_gotest_itself) {
      return refuse(obstacle->why,
                    fmt::format("run `go {}`", join(tool_declaration("latest"), " ")));
    }
    return rules.wanted == "native"
               ? refuse(obstacle->why, "take `suites = \"native\"` out of the Go settings")
               : RoutedSuite{&suite, Route::delegated, obstacle->why};
  }
  if (const std::string why = why_unknown(suite, rules); !why.empty() && !stays_native) {
    return {&suite, Route::delegated, why};
  }
  if (rules.wanted == "gotest" || rules.wanted == "native") {
    return {&suite, stays_native ? Route::native : Route::delegated,
            "the setting `suites` says so"};
  }
  return {&suite, Route::native, "it needs nothing else"};
}

}  // namespace

Result<> RouteRules::check() const {
  return is_one_of(wanted, {"", "auto", "native", "gotest"})
             ? Result<>()
             : fail("the Go setting `suites` must be auto, native or gotest, not '{}'", wanted);
}

PackageSuites::PackageSuites(const std::string& root, const Project& project,
                             const Strings& ignored_files, const RouteRules& rules)
    : m_place{.root = root,
              .folder = normal_path(join_path(root, project.name.folder)),
              .modules = rules.modules,
              .import_path = project.label,
              .ignored_files = ignored_files},
      m_has_wide_focus(release_of(rules) >= k_first_with_strict_suites) {
  std::array<std::string, 2> packages;
  for (const std::string& source : project.sources) {
    if (is_harness_file(source)) {
      m_overlay[join_path(root, source)];
      continue;
    }
    const std::string text = read_text(join_path(root, source)).value_or("");
    const Outline outline = outline_of(text);
    Evaluator evaluator(outline, nullptr);
    FileFacts facts = facts_of(source, outline, evaluator);
    if (facts.is_external) {
      m_external_files.push_back(source);
    }
    if (std::ranges::count(ignored_files, name_of(source)) == 0) {
      packages.at(facts.is_external ? 1 : 0) = outline.package;
      m_files.push_back(std::move(facts));
    }
  }
  m_suites = suites_in(m_files, [&](const std::string& import_path) {
    return m_finder.package(import_path.empty() ? project.label : import_path, false);
  });
  std::array<std::vector<NativeSuite>, 2> natives;
  for (const Suite& suite : m_suites) {
    auto graph = m_finder.graph_of(suite);
    m_routed.push_back(route_of(suite, graph ? nullptr : &graph.error(), rules));
    if (m_routed.back().route == Route::native) {
      NativeSuite native{&suite, std::move(*graph)};
      for (const Method& method : suite.cases) {
        can_call(suite, native.graph, method, release_of(rules))
            ? native.cases.push_back(method)
            : m_routed.back().delegated_methods.push_back(method->name);
      }
      natives.at(suite.file->is_external ? 1 : 0).push_back(std::move(native));
    }
  }
  for (const std::size_t variant : {0, 1}) {
    if (!natives.at(variant).empty()) {
      m_overlay[join_path(m_place.folder, harness_file(variant == 1))] =
          harness_text(packages.at(variant), natives.at(variant), release_of(rules));
    }
  }
}

const RoutedSuite* PackageSuites::find(const Node& suite) const {
  const bool is_external = std::ranges::count(m_external_files, suite.location.file) > 0;
  const auto found = std::ranges::find_if(m_routed, [&](const RoutedSuite& each) {
    return each.suite->name() == suite.label && each.suite->file->is_external == is_external;
  });
  return found == m_routed.end() ? nullptr : &*found;
}

Hash PackageSuites::identity() const {
  Hasher identity;
  for (const auto& [path, text] : m_overlay) {
    identity.add(path).add(text);
  }
  return identity.value();
}

bool has_suites(const Node& package) {
  return std::ranges::count(package.children, Kind::group, &Node::kind) > 0;
}

}  // namespace assay::go
