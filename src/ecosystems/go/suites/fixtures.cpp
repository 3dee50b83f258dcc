#include "ecosystems/go/suites/fixtures.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay::go {
namespace {

tl::unexpected<Obstacle> fixture_mistake(Location place, std::string why) {
  return tl::unexpected(Obstacle{true, std::move(place), std::move(why)});
}

tl::expected<Strings, Obstacle> hooks_of(const Variant::Type& type, const Variant& package) {
  const std::string& name = type.facts->name;
  Strings hooks;
  for (const Method& method : package.methods_of(name)) {
    const bool is_config = method->name == "FixtureConfig";
    if (!is_config &&
        !is_one_of(method->name, {"BeforeAll", "AfterAll", "BeforeEach", "AfterEach"})) {
      continue;
    }
    const bool fits = is_config ? method->parameters.empty() && method->results.size() == 1
                                : method->parameters == Strings{"context.Context"} &&
                                      method->results == Strings{"error"};

    if (!fits || !method->has_pointer_receiver) {
      return fixture_mistake(
          method.location(),
          fmt::format("{0}.{1} has the wrong signature: write func (f *{0}) {1}{2}", name,
                      method->name,
                      is_config ? "() gotest.FixtureConfig" : "(ctx context.Context) error"));
    }
    hooks.push_back(method->name);
  }
  if (std::ranges::count(hooks, "BeforeAll") == 0) {
    return fixture_mistake(
        {type.file->file, type.facts->line},
        fmt::format("the fixture {} has no BeforeAll(ctx context.Context) error: add it, or give "
                    "the type a name that does not end in Fixture",
                    name));
  }
  return hooks;
}

}  // namespace

struct FixtureFinder::Walk {
  bool is_external = false;
  FixtureGraph graph;
  /// The fixtures on the way to the present one.
  std::vector<const TypeFacts*> open;
};

const Variant* FixtureFinder::package(const std::string& import_path, bool is_external) {
  if (const auto known = m_packages.find({import_path, is_external}); known != m_packages.end()) {
    return &known->second;
  }
  const bool is_own = import_path == m_place.import_path;
  std::string folder = is_own ? m_place.folder : "";
  // Of two modules that fit, the later has the longer path.
  for (const auto& [path, home] : m_place.modules) {
    if (!is_own && is_within(import_path, path)) {
      folder = normal_path(join_path(home, shorten_path(import_path, path)));
    }
  }
  if (folder.empty()) {
    return nullptr;
  }
  std::vector<FileFacts>& files =
      m_files.emplace_back(is_own ? m_test_files : std::vector<FileFacts>());
  if (!is_external) {
    for (const FolderEntry& entry : list_folder(folder)) {
      if (entry.name.ends_with(".go") && !entry.name.ends_with("_test.go") &&
          (!is_own || std::ranges::count(m_place.ignored_files, entry.name) == 0)) {
        const std::string path = join_path(folder, entry.name);
        files.push_back(facts_of(shorten_path(path, m_place.root), read_text(path).value_or("")));
      }
    }
  }
  return &m_packages.try_emplace({import_path, is_external}, files, is_external).first->second;
}

/// `home` is the import path of the package in which the field is written, or empty for the
/// suite's.
tl::expected<std::size_t, Obstacle> FixtureFinder::add(const FieldFacts& field,
                                                       const Location& place, std::string home,
                                                       Walk& walk) {
  const std::string type = field.type.substr(1, field.type.find('[') - 1);
  const std::string name = type.substr(type.rfind('.') + 1);
  const auto unknown = [&](std::string_view what) {
    return tl::unexpected(Obstacle{false, place, fmt::format("it needs {}, {}", name, what)});
  };
  if (name.ends_with("SharedFixture")) {
    return unknown("a shared fixture");
  }
  const bool is_hidden = !home.empty() && !is_exported(field.name);
  if (name != type) {
    home = type.substr(0, type.rfind('.'));
  }
  const Variant* owner =
      package(home.empty() ? m_place.import_path : home, home.empty() && walk.is_external);
  const Variant::Type* found = owner == nullptr ? nullptr : owner->find(name);
  if (found == nullptr) {
    return unknown("a fixture from outside the workspace's modules");
  }
  if (!found->facts->is_struct || found->facts->is_generic || is_hidden ||
      (!home.empty() && !is_exported(name))) {
    return unknown("a fixture that is generic, an alias, or hidden in another package");
  }
  std::vector<Fixture>& fixtures = walk.graph.fixtures;
  const auto known = std::ranges::find_if(
      fixtures, [&](const Fixture& each) { return each.import_path == home && each.name == name; });
  if (known != fixtures.end()) {
    return known - fixtures.begin();
  }
  if (std::ranges::count(walk.open, found->facts) > 0) {
    return fixture_mistake(
        place,
        fmt::format("the fixture {} needs itself, through {}: break the cycle", name, field.name));
  }
  walk.open.push_back(found->facts);
  const auto bindings = bind(*found, home, walk);
  walk.open.pop_back();
  return bindings.and_then([&](const Bindings&) { return hooks_of(*found, *owner); })
      .map([&](const Strings& hooks) {
        fixtures.push_back({home, name, hooks, *bindings});
        return fixtures.size() - 1;
      });
}

tl::expected<Bindings, Obstacle> FixtureFinder::bind(const Variant::Type& owner,
                                                     const std::string& home, Walk& walk) {
  Bindings bindings;
  for (const FieldFacts& field : owner.facts->fields) {
    if (field.type.starts_with('*') &&
        field.type.substr(0, field.type.find('[')).ends_with("Fixture")) {
      const auto position = add(field, {owner.file->file, owner.facts->line}, home, walk);
      if (!position) {
        return tl::unexpected(position.error());
      }
      if (field.name != "_") {
        bindings.emplace_back(field.name, *position);
      }
    }
  }
  return bindings;
}

tl::expected<FixtureGraph, Obstacle> FixtureFinder::graph_of(const Suite& suite) {
  if (suite.body == nullptr) {
    return FixtureGraph();
  }
  Walk walk{.is_external = suite.file->is_external};
  return bind({suite.file, suite.body}, suite.home, walk).map([&](Bindings bindings) {
    walk.graph.bindings = std::move(bindings);
    return std::move(walk.graph);
  });
}

}  // namespace assay::go
