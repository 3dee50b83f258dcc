#include "ecosystems/go/suites/suite_routing.hpp"

#include <algorithm>
#include <set>

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

bool has_marker(const Node& node, Marker marker) {
  return node.declaration != nullptr && node.declaration->marker == marker;
}

/// As under gotest, a focused suite leaves out the others of its test package, and a focused method
/// the others of its suite.
class Focus {
 public:
  Focus(const Nodes& tests, const PackageSuites& suites) : m_suites(suites) {
    for (const Node* test : tests) {
      const Node& method = function_of(*test);
      if (has_marker(method, Marker::focus)) {
        m_narrowed_suites.insert(method.parent);
      }
      if (has_marker(*method.parent, Marker::focus)) {
        m_narrowed_variants.insert(variant_of(*method.parent));
      }
    }
  }

  [[nodiscard]] bool leaves_out(const Node& method) const {
    const Node& suite = *method.parent;
    return (m_narrowed_suites.contains(&suite) && !has_marker(method, Marker::focus)) ||
           (m_narrowed_variants.contains(variant_of(suite)) && !has_marker(suite, Marker::focus));
  }

 private:
  [[nodiscard]] bool variant_of(const Node& suite) const {
    return m_suites.find(suite)->suite->file->is_external;
  }

  const PackageSuites& m_suites;
  std::set<const Node*> m_narrowed_suites;
  std::set<bool> m_narrowed_variants;
};

std::optional<TestResult> verdict_by_marker(const Node& method, const Focus& focus,
                                            const RunOptions& options) {
  for (const Node* node : {static_cast<const Node*>(method.parent), &method}) {
    if (options.forbid_focus && has_marker(*node, Marker::focus)) {
      return TestResult{.verdict = Verdict::failed,
                        .message = fmt::format("focus is forbidden here: take the F_ off {}, as "
                                               "`assay focus --remove` does",
                                               node->label),
                        .location = node->location};
    }
  }
  if (has_marker(method, Marker::exclusion) || has_marker(*method.parent, Marker::exclusion)) {
    return TestResult{.verdict = Verdict::skipped, .message = "excluded by X_"};
  }
  if (!options.forbid_focus && focus.leaves_out(method)) {
    return TestResult{.verdict = Verdict::skipped, .message = "another test is focused"};
  }
  return std::nullopt;
}

}  // namespace

Nodes suites_of(const Node& package) {
  Nodes suites;
  std::ranges::copy_if(package.children, std::back_inserter(suites), [](const Node* child) {
    return child->kind == Kind::group && child->confirmed;
  });
  return suites;
}

Command suite_command(const BuiltPackage& package, const Node& suite) {
  Command command = package.command;
  command.environment["ASSAY_SUITE"] = harness_name(*package.suites.find(suite)->suite);
  if (package.services.run_options().debugging) {
    command.environment["ASSAY_DEBUGGING"] = "1";
  }
  return command;
}

/// gotest heeds every marker. assay's harness heeds only the focus of what is selected.
SuiteRouting route_suite_tests(const BuiltPackage& package, const Nodes& tests) {
  const RunOptions& options = package.services.run_options();
  Nodes all;
  for (const Node* suite : suites_of(package.context.root())) {
    all.insert(all.end(), suite->children.begin(), suite->children.end());
  }
  const Focus own_focus(tests, package.suites);
  const Focus any_focus(all, package.suites);
  SuiteRouting routing;
  for (const Node* test : tests) {
    const Node& method = function_of(*test);
    const RoutedSuite& suite = *package.suites.find(*method.parent);
    const bool is_native = suite.runs_natively(method);
    if (const auto result = verdict_by_marker(method, is_native ? own_focus : any_focus, options)) {
      package.context.report(*test, *result);
    } else if (suite.route == Route::refused) {
      TestResult refusal = TestResult::errored(Reason::build, suite.why);
      refusal.location = suite.location;
      package.context.report(*test, std::move(refusal));
    } else if (!is_native && options.debugging) {
      package.context.report(*test,
                             {.verdict = Verdict::skipped,
                              .message = "only gotest can run it, so assay cannot debug it"});
    } else if (!is_native) {
      routing.delegated.push_back(test);
    } else if (routing.native.empty() || routing.native.back().first != method.parent) {
      routing.native.emplace_back(method.parent, Nodes{test});
    } else {
      routing.native.back().second.push_back(test);
    }
  }
  return routing;
}

}  // namespace assay::go
