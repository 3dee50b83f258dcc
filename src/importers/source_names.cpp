#include "importers/source_names.hpp"

#include <map>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// Takes off the front of a report's names, and puts a folder of the workspace there.
struct Remapping {
  std::string prefix;
  std::string folder;

  auto operator<=>(const Remapping&) const = default;
};

bool is_rooted(std::string_view path) {
  return is_absolute(path) || (path.size() > 2 && path.substr(1, 2) == ":/");
}

class SourceFinder {
 public:
  SourceFinder(const ImportedRun& report, const std::string& folder, const std::string& root)
      : m_sources(report.source_folders), m_root(root) {
    for (std::string_view above = folder; above != root && is_within(above, root);
         above = parent_of(above)) {
      m_bases.emplace_back(above);
    }
    m_bases.push_back(root);
  }

  /// The ways in which a name could be a file here.
  [[nodiscard]] std::map<Remapping, std::string> candidates(const std::string& name) const {
    constexpr std::size_t k_longest_path = 4096;
    const std::string path = with_slashes(name.size() > k_longest_path ? "" : name);
    Strings wholes;
    if (!is_rooted(path)) {
      for (const std::string& source : m_sources) {
        wholes.push_back(normal_path(join_path(with_slashes(source), path)));
      }
    }
    wholes.push_back(normal_path(path));
    std::map<Remapping, std::string> found;
    for (const std::string& whole : wholes) {
      for (std::size_t cut = 0; cut < whole.size();
           cut = std::min(whole.find('/', cut), whole.size()) + 1) {
        for (const std::string& base : m_bases) {
          if (const std::string file = normal_path(join_path(base, whole.substr(cut)));
              is_within(file, m_root) && is_file(file)) {
            const bool is_own = is_absolute(whole) && cut == 0;
            found.emplace(is_own ? Remapping() : Remapping{whole.substr(0, cut), base},
                          shorten_path(file, m_root));
          }
        }
      }
    }
    return found;
  }

 private:
  const Strings& m_sources;
  const std::string& m_root;
  /// From the report's folder up to the workspace.
  Strings m_bases;
};

}  // namespace

LocalCoverage localise(ImportedRun report, const std::string& folder, const std::string& root) {
  const SourceFinder finder(report, folder, root);
  std::vector<std::map<Remapping, std::string>> candidates;
  std::map<Remapping, std::size_t> votes;
  for (const FileCoverage& each : report.coverage) {
    for (const auto& [remapping, file] : candidates.emplace_back(finder.candidates(each.file))) {
      ++votes[remapping];
    }
  }
  // One checkout made the report. Any other match is a namesake, such as a library's index.js.
  // Of equals, that with the shortest prefix and the nearest folder wins.
  const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) {
    return std::tuple(vote.second, -std::ssize(vote.first.prefix), vote.first.folder.size());
  });
  LocalCoverage local;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    FileCoverage& each = report.coverage[index];
    auto& ways = candidates[index];
    auto way = ways.empty() ? ways.end() : ways.find(best->first);
    // A name that is right as it stands needs no vote.
    way = way == ways.end() && !ways.empty() && ways.begin()->first.prefix.empty() ? ways.begin()
                                                                                   : way;
    if (way == ways.end()) {
      local.absent.push_back(std::move(each.file));
    } else {
      local.files.push_back({std::move(way->second), std::move(each.regions)});
    }
  }
  return local;
}

}  // namespace assay
