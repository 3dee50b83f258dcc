#include "ecosystems/go/suites/routing.hpp"

#include <algorithm>
#include <set>

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

bool has_marker(const Node& node, Marker marker) {
  return marker_of(node.label) == marker;
}

bool holds_focus(const Node* node) {
  return has_marker(*node, Marker::focus) ||
         (node->kind == Kind::group && std::ranges::any_of(node->children, holds_focus));
}

bool is_in_suite(const Node& test) {
  return function_of(test).parent->parent != nullptr;
}

/// The suite's level, and the method's.
std::vector<Marking::Focus> focus_levels(const Node& method, const PackageSuites& suites) {
  const auto level = [](const Node& node, std::string scope) {
    Marking::Focus focus{.scope = std::move(scope), .is_focused = has_marker(node, Marker::focus)};
    if (focus.is_focused) {
      focus.objection =
          fmt::format("focus is forbidden here: take the F_ off {}, as `assay focus --remove` does",
                      node.label);
      focus.location = node.location;
    }
    return focus;
  };
  const Node& suite = *method.parent;
  const char* package = suites.find(suite)->suite->file->is_external ? "external" : "internal";
  return {level(suite, suites.has_wide_focus() ? suite.label : package), level(method, suite.id)};
}

std::set<std::string> focused_scopes(const Node& package, const PackageSuites& suites) {
  std::set<std::string> scopes;
  for (const Node* suite : suites_of(package)) {
    for (const Node* method : suite->children) {
      for (const Marking::Focus& level : focus_levels(*method, suites)) {
        if (level.is_focused) {
          scopes.insert(level.scope);
        }
      }
    }
  }
  return scopes;
}

}  // namespace

Nodes suites_of(const Node& package) {
  Nodes suites;
  std::ranges::copy_if(package.children, std::back_inserter(suites), [](const Node* child) {
    return child->kind == Kind::group && child->confirmed;
  });
  return suites;
}

Command suite_command(const TestBinary& binary, const Node& suite, const RunOptions& options) {
  Command command = binary.command;
  command.environment["ASSAY_SUITE"] = harness_name(*binary.suites->find(suite)->suite);
  if (options.debugging) {
    command.environment["ASSAY_DEBUGGING"] = "1";
  }
  return command;
}

std::vector<Marking> markings_of(const Node& package, const PackageSuites& suites,
                                 const Nodes& tests, bool run_has_focus) {
  const std::set<std::string> focused = focused_scopes(package, suites);
  Nodes unfocused = suites_of(package);
  std::erase_if(unfocused, holds_focus);
  std::vector<Marking> markings;
  for (const Node* test : tests) {
    if (!is_in_suite(*test)) {
      continue;
    }
    const Node& method = function_of(*test);
    Marking& marking = markings.emplace_back(test, focus_levels(method, suites));
    if (has_marker(method, Marker::exclusion) || has_marker(*method.parent, Marker::exclusion)) {
      marking.exclusion = "excluded by X_";
    }
    // gotest heeds every marker. assay's harness heeds only the focus of what is selected.
    const bool is_native = suites.find(*method.parent)->runs_natively(method);
    for (Marking::Focus& level : marking.levels) {
      level.is_scope_focused = !is_native && focused.contains(level.scope);
    }
    if (suites.has_wide_focus() && (run_has_focus || (!is_native && !focused.empty())) &&
        std::ranges::count(unfocused, method.parent) > 0) {
      marking.levels.front().is_scope_focused = true;
    }
  }
  return markings;
}

Routing route_tests(const PackageSuites& suites, const Nodes& tests, const RunOptions& options,
                    Plan& plan) {
  Routing routing;
  for (const Node* test : tests) {
    if (!is_in_suite(*test)) {
      routing.functions.push_back(test);
      continue;
    }
    const Node& method = function_of(*test);
    const RoutedSuite& suite = *suites.find(*method.parent);
    if (suite.route == Route::refused) {
      TestResult refusal = TestResult::errored(Reason::build, suite.why);
      refusal.location = suite.location;
      plan.results.emplace_back(test, std::move(refusal));
    } else if (suite.runs_natively(method)) {
      if (routing.native.empty() || routing.native.back().first != method.parent) {
        routing.native.emplace_back(method.parent, Nodes());
      }
      routing.native.back().second.push_back(test);
    } else if (!options.bench.profile.empty()) {
      plan.results.emplace_back(
          test, TestResult{.verdict = Verdict::skipped,
                           .message = "only gotest can run it, so assay cannot profile it"});
    } else {
      routing.delegated.push_back(test);
    }
  }
  return routing;
}

}  // namespace assay::go
