#include "ecosystems/cmake/path_resolver.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {

Location PathResolver::at(std::string_view path, int line) const {
  const auto [known, is_new] = m_files.try_emplace(std::string(path));
  std::string& file = known->second;
  for (auto base = m_bases.begin(); is_new && file.empty() && base != m_bases.end(); ++base) {
    const std::string candidate = normal_path(join_path(*base, path));
    if (is_file(candidate)) {
      // CMake may know the workspace by a path through a link.
      file = is_within(candidate, m_workspace) ? candidate : real_path(candidate).value_or("");
      file = shorten_path(file, m_workspace);
    }
  }
  return file.empty() ? Location() : Location{file, line};
}

Location PathResolver::first_in(std::string_view text) const {
  constexpr int k_max_mentions = 200;
  static const Regex mention(R"(([^\n:]+\.[\w+]+):(\d+))");
  for (int count = 0; count < k_max_mentions; ++count) {
    const auto groups = mention.find(text);
    if (!groups) {
      break;
    }
    // Whatever came before it on the line runs into the path.
    const std::string_view run = (*groups)[1];
    for (const auto start : {run.find(m_workspace + "/"), std::size_t{0}, run.rfind(' ') + 1}) {
      Location place =
          at(run.substr(std::min(start, run.size())), parse_int((*groups)[2]).value_or(0));
      if (!place.file.empty() && !is_absolute(place.file)) {
        return place;
      }
    }
    text.remove_prefix((*groups)[0].end() - text.begin());
  }
  return {};
}

}  // namespace assay::cmake
