// A package's suites as they are on the disk, and the route that each takes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ecosystems/go/gotest/gotest_cli.hpp"
#include "ecosystems/go/suites/harness.hpp"
#include "interfaces/services.hpp"

namespace assay::go {

enum class Route : std::uint8_t { native, delegated, refused };

struct RoutedSuite {
  const Suite* suite = nullptr;
  Route route = Route::native;
  /// A clause. For a refusal, the whole message.
  std::string why;
  Location location;
  /// The methods of a native suite that only gotest can run.
  Strings delegated_methods;

  [[nodiscard]] bool runs_natively(const Node& method) const {
    return route == Route::native && std::ranges::count(delegated_methods, method.label) == 0;
  }
};

/// What decides the routes of a module's suites.
struct RouteRules {
  /// The setting `suites`.
  std::string wanted;
  GotestUse use;
  bool debugs = false;
  /// See `PackagePlace`.
  std::map<std::string, std::string> modules;

  [[nodiscard]] Result<> check() const;
};

class PackageSuites {
 public:
  /// Of a package that has none.
  PackageSuites() = default;
  PackageSuites(const std::string& root, const Project& project, const Strings& ignored_files,
                const RouteRules& rules);
  PackageSuites(const PackageSuites&) = delete;
  PackageSuites& operator=(const PackageSuites&) = delete;
  ~PackageSuites() = default;

  [[nodiscard]] const std::vector<RoutedSuite>& all() const { return m_routed; }
  /// Null if the build leaves the suite out.
  [[nodiscard]] const RoutedSuite* find(const Node& suite) const;
  /// The text for each harness file, by its absolute path. An empty one hides the file.
  [[nodiscard]] const std::map<std::string, std::string>& overlay() const { return m_overlay; }
  /// A focus then holds for the whole run, and not only for its test package.
  [[nodiscard]] bool has_wide_focus() const { return m_has_wide_focus; }
  /// Differs whenever the overlay does.
  [[nodiscard]] Hash identity() const;

 private:
  PackagePlace m_place;
  std::vector<FileFacts> m_files;
  /// It keeps the facts of other packages, into which the suites point.
  FixtureFinder m_finder{m_place, m_files};
  Strings m_external_files;
  std::vector<Suite> m_suites;
  std::vector<RoutedSuite> m_routed;
  std::map<std::string, std::string> m_overlay;
  bool m_has_wide_focus = true;
};

using SharedSuites = std::shared_ptr<const PackageSuites>;

bool has_suites(const Node& package);

}  // namespace assay::go
