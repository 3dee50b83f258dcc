#include "ecosystems/dotnet/vstest/filters.hpp"

#include <set>

#include "base/fs/files.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/run/nunit.hpp"

namespace assay::dotnet {
namespace {

/// As it lists, that one applies no filter, or knows only traits.
bool has_old_xunit_adapter(const BuildReport& report) {
  static const Regex old(R"((?i)xunit\.runner\.visualstudio/2\.[0-5]\.)");
  return old.found_in(read_file(report.assets).value_or(""));
}

std::string full_name_in_wire(const TestCase& test) {
  return Json::parse(test.wire).value_or(Json())["FullyQualifiedName"].text();
}

std::string equality(std::string_view property, std::string_view value) {
  return fmt::format("{}={}", property, with_backslashes(value, R"(\()&|=!~)"));
}

}  // namespace

Filtering vstest_filtering(const Assembly& assembly) {
  const RunSettings& settings = assembly.run_settings;
  const bool is_nunit = uses_nunit(assembly);
  if (settings.filter.empty() && (!is_nunit || settings.where.empty())) {
    return Filtering::none;
  }
  return is_nunit || has_old_xunit_adapter(assembly.report) ? Filtering::by_running
                                                            : Filtering::by_listing;
}

PartFilter filter_for_part(const Assembly& assembly, const Request& request) {
  const RunSettings& settings = assembly.run_settings;
  if (uses_nunit(assembly)) {
    return {.where = nunit_where(settings.filter, settings.where, request, full_name_in_wire)};
  }
  Strings choices;
  std::set<std::string> methods;
  for (const TestCase* test : request.cases) {
    const std::string method = equality("FullyQualifiedName", full_name_in_wire(*test));
    if (request.named.contains(test)) {
      choices.push_back(both_filters(method, equality("DisplayName", test->display_name)));
    } else {
      methods.insert(method);
    }
  }
  if (!methods.empty()) {
    choices.push_back(both_filters(settings.filter, join({methods.begin(), methods.end()}, "|")));
  }
  return {.case_filter = join(choices, "|")};
}

}  // namespace assay::dotnet
