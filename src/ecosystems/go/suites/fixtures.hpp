// Follows the pointer fields of a suite to the package fixtures that it needs.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "ecosystems/go/suites/suites.hpp"

namespace assay::go {

/// Why assay's own harness cannot run a suite.
struct Obstacle {
  /// gotest cannot either.
  bool is_mistake = false;
  Location location;
  std::string why;
};

/// A field, and the position of the fixture that it gets.
using Bindings = std::vector<std::pair<std::string, std::size_t>>;

struct Fixture {
  /// Empty for the suite's own package.
  std::string import_path;
  std::string name;
  Strings hooks;
  Bindings bindings;
};

struct FixtureGraph {
  /// Each comes after those that it is bound to.
  std::vector<Fixture> fixtures;
  /// The suite's.
  Bindings bindings;
};

/// Where a package lies. Its paths are absolute.
struct PackagePlace {
  std::string root;
  std::string folder;
  /// The folders of the modules that can be read, by their paths.
  std::map<std::string, std::string> modules;
  std::string import_path;
  /// The names of its files that build constraints leave out.
  Strings ignored_files;
};

class FixtureFinder {
 public:
  /// `test_files` are the package's that are built.
  FixtureFinder(const PackagePlace& place, const std::vector<FileFacts>& test_files)
      : m_place(place), m_test_files(test_files) {}

  tl::expected<FixtureGraph, Obstacle> graph_of(const Suite& suite);
  /// Null for a package of another module.
  const Variant* package(const std::string& import_path, bool is_external);

 private:
  struct Walk;

  tl::expected<Bindings, Obstacle> bind(const Variant::Type& owner, const std::string& home,
                                        Walk& walk);
  tl::expected<std::size_t, Obstacle> add(const FieldFacts& field, const Location& place,
                                          std::string home, Walk& walk);

  const PackagePlace& m_place;
  const std::vector<FileFacts>& m_test_files;
  std::deque<std::vector<FileFacts>> m_files;
  std::map<std::pair<std::string, bool>, Variant> m_packages;
};

}  // namespace assay::go
