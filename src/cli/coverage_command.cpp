#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "engine/affected/coverage_reader.hpp"
#include "report/coverage/formats.hpp"
#include "report/coverage/table.hpp"

namespace assay::cli {
namespace {

/// Paths choose the files, and the rest of the selection the tests.
Result<CoverageQuery> query_for(const Selection& selection) {
  CoverageQuery query{.tests = selection};
  Strings paths;
  for (const Selector& selector : selection.selectors) {
    paths.insert(paths.end(), selector.path.empty() ? 0 : 1, selector.path);
    query.line = std::max(query.line, selector.line);
  }
  if (query.line > 0 && paths.size() > 1) {
    return fail("FILE:LINE asks about one line: give no other path with it");
  }
  std::erase_if(query.tests.selectors, [](const Selector& each) { return !each.path.empty(); });
  if (!paths.empty()) {
    query.wants_file = [paths](const std::string& file) {
      return std::ranges::any_of(paths, [&](const auto& path) { return is_within(file, path); });
    };
  }
  return query;
}

std::string tests_at_line(const CoverageReport& report, int line, const Style& style) {
  const CoveredFile& file = report.files.front();
  const std::string place = style.place({file.file, line});
  const Regions regions = regions_at(file.regions, line);
  std::string text;
  if (regions.empty()) {
    text = fmt::format("{} holds no statement.\n", place);
  } else if (std::ranges::none_of(regions, [](const Region& each) { return each.count > 0; })) {
    text = fmt::format("No test reaches {}.\n", place);
  } else if (file.tests.empty()) {
    text = fmt::format(
        "Tests reach {}. For Go and JavaScript, `assay run --per-test` tells which.\n", place);
  } else {
    text = fmt::format("{} is reached by {}:\n", place, count_of(file.tests.size(), "test"));
  }
  for (const std::size_t index : file.tests) {
    const CoveringTest& test = report.tests[index];
    text += fmt::format("  {}  {}\n", printable(join(test.path, " > ")),
                        style.paint(Colour::dim, style.place({test.file, test.line})));
  }
  return text + (file.is_partial ? "An edit has outdated the coverage of other tests, which may "
                                   "reach it too. To renew it: assay run --coverage\n"
                                 : "");
}

}  // namespace

Result<ExitCode> coverage_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  Workspace& workspace = invocation.workspace;
  if (arguments.clears) {
    return workspace.clear_coverage().map([] { return ExitCode::passed; });
  }
  const auto format =
      coverage_format_named(arguments.format.value_or(arguments.json ? "json" : "text"));
  if (!format) {
    return fail("--format {}", format.error().message);
  }
  auto query = query_for(invocation.selection);
  if (!query) {
    return fail(query.error());
  }
  query->wants_text = *format == CoverageFormat::html || *format == CoverageFormat::go;
  const CoverageReport report = read_coverage(workspace, *query);
  std::ranges::for_each(workspace.flush(), [&](const auto& warning) { invocation.warn(warning); });
  if (report.files.empty()) {
    complain(invocation.console,
             report.stale.empty()
                 ? fmt::format("no coverage is recorded{}: use `assay run --coverage`",
                               query->wants_file ? " there" : "")
                 : "edits have outdated that coverage: renew it with `assay run --coverage`");
    return ExitCode::no_match;
  }
  const Style style = invocation.style(Stream::output);
  invocation.console.write(Stream::output,
                           query->line > 0 && *format == CoverageFormat::text
                               ? tests_at_line(report, query->line, style)
                               : write_coverage(report, *format, workspace.root(), style));
  if (*format >= CoverageFormat::lcov) {
    // These formats have no place for them.
    if (const Strings remarks = coverage_remarks(report); !remarks.empty()) {
      invocation.warn(join(remarks, " "));
    }
  }
  const auto breach =
      shortfall_of(report, arguments.run.min_coverage.value_or(
                               workspace.config().min_coverage_of(invocation.selection)));
  if (breach) {
    complain(invocation.console, *breach);
  }
  return breach ? ExitCode::failed : ExitCode::passed;
}

}  // namespace assay::cli
