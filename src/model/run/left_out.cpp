#include "model/run/left_out.hpp"

#include <fmt/core.h>
#include <map>
#include <span>

#include "base/fs/paths.hpp"

namespace assay {

void add_left_out(const LeftOut& project, const Strings& files, std::vector<LeftOut>& found) {
  if (project.path != ".") {
    found.push_back(project);
    return;
  }
  std::map<std::string_view, std::string_view> common_by_top;
  for (const std::string& file : files) {
    std::string_view& common =
        common_by_top.try_emplace(split(file, '/').front(), file).first->second;
    while (!is_within(file, common)) {
      common = parent_of(common);
    }
  }
  for (const auto& [top, common] : common_by_top) {
    found.push_back({std::string(common), project.what});
  }
}

std::string left_out_line(const std::vector<LeftOut>& all) {
  constexpr std::size_t k_most_named = 8;
  Strings names;
  for (const auto& [path, what] : std::span(all).first(std::min(all.size(), k_most_named))) {
    names.push_back(fmt::format("{} ({})", path, what));
  }
  if (all.size() > names.size()) {
    names.push_back(
        fmt::format("and {} more that `assay doctor` names", all.size() - names.size()));
  }
  return fmt::format(
      "these look like tests, and are not run: {}. To silence this, add them to `exclude` in "
      "assay.toml",
      join(names, ", "));
}

}  // namespace assay
