#include "model/run/selection.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// The folder or file that a selector points into.
std::string place_of(const Selector& selector) {
  return selector.path.empty() ? project_of(selector.text).value_or(ProjectName()).folder
                               : selector.path;
}

}  // namespace

// Names hold paths, so Mocha's `/pattern/i` is only taken for that where no path could be meant.
Result<Regex> name_pattern(std::string_view option, const std::string& text) {
  static const Regex literal(R"(^/(?:(.+)/g?ig?|(\^.*|.*\$)/g?)$)");
  static const Regex looks_around(R"(\(\?<?[=!])");
  if (text.empty()) {
    return fail("{} is empty: give a regular expression, or leave it out", option);
  }
  std::string pattern = text;
  if (const auto parts = literal.find(text)) {
    pattern =
        parts->at(1).empty() ? std::string(parts->at(2)) : fmt::format("(?i){}", parts->at(1));
  }
  return Regex::compile(pattern).map_error([&](const Error& error) {
    return Error{fmt::format("{}: {}. {}", option, error.message,
                             looks_around.found_in(text)
                                 ? "It cannot look ahead or behind: leave tests out with --skip"
                                 : "Put a backslash before a character that is meant literally")};
  });
}

std::string_view noun_of(Purpose purpose) {
  if (is_staged(purpose)) {
    return purpose == Purpose::bench ? "benchmark" : "fuzz target";
  }
  return "test";
}

std::string why_nothing_runs(Purpose purpose, std::string_view absence) {
  return absence.empty() ? fmt::format("the selection matches no {}", noun_of(purpose))
                         : fmt::format("no selected {} can run. {}", noun_of(purpose), absence);
}

bool Selection::takes_whole(const std::string& folder) const {
  return !grep && !failed && tags.empty() &&
         (selectors.empty() || std::ranges::any_of(selectors, [&](const Selector& selector) {
            return !selector.path.empty() && is_within(folder, selector.path);
          }));
}

bool Selection::is_whole() const {
  return (selectors.empty() || std::ranges::count(selectors, ".", &Selector::path) > 0) && !grep &&
         !failed && excluded.empty() && !sifts();
}

std::vector<Selector> Selection::unmatched(const std::set<std::size_t>& matched) const {
  // What the user wrote may stand for several, as a solution does for projects that have no tests
  // too.
  std::set<std::string_view> settled;
  for (std::size_t index = 0; index < selectors.size(); ++index) {
    if (matched.contains(index)) {
      settled.insert(selectors[index].text);
    }
  }
  std::vector<Selector> found;
  for (const Selector& selector : selectors) {
    if (settled.insert(selector.text).second) {
      found.push_back(selector);
    }
  }
  return found;
}

bool Selection::reaches(std::string_view folder) const {
  return selectors.empty() || std::ranges::any_of(selectors, [&](const Selector& selector) {
           const std::string place = place_of(selector);
           return is_within(place, folder) || (!selector.path.empty() && is_within(folder, place));
         });
}

bool Selection::points_into(std::string_view folder) const {
  return std::ranges::any_of(
      selectors, [&](const Selector& selector) { return is_within(place_of(selector), folder); });
}

bool Selection::reaches(const ProjectName& project, const Strings& sources) const {
  return selectors.empty() || std::ranges::any_of(selectors, [&](const Selector& selector) {
           if (selector.path.empty()) {
             return project_of(selector.text) == project;
           }
           return is_within(project.folder, selector.path) ||
                  std::ranges::any_of(sources, [&](const std::string& source) {
                    return is_within(source, selector.path);
                  });
         });
}

}  // namespace assay
