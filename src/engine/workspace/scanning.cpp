#include "engine/workspace/scanning.hpp"

#include <deque>

#include "base/async/parallel.hpp"
#include "base/fs/folder_access.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// File times move in ticks, so a file this fresh could change again and keep its stamp.
constexpr Duration k_tick = std::chrono::milliseconds(20);

struct SourceFile {
  std::size_t project = 0;
  const std::string* path = nullptr;
  CachedScan cached;
  FileScan scan;
  bool rescanned = false;
  std::string problem;
};

void refresh(SourceFile& source, const Ecosystem& ecosystem, const std::string& root) {
  const std::string path = join_path(root, *source.path);
  const Hash settled = settled_stamp(path);
  const Hash stamp =
      Hasher().add(settled).add(ecosystem.scan_version).add(ecosystem.frameworks.size()).value();
  auto earlier = decode_scan(source.cached.scan);
  if (earlier && source.cached.stamp == stamp) {
    source.scan = std::move(*earlier);
    return;
  }
  const auto text = read_text(path);
  if (text) {
    source.scan = ecosystem.scan(*source.path, *text, nullptr);
  } else {
    source.scan = ecosystem.scan(*source.path, "", nullptr);
    source.scan.parsed = false;
    source.problem = text.error().message;
  }
  if (earlier) {
    keep_while_broken(source.scan, *earlier);
  }
  const bool is_settled = text && settled != k_no_hash;
  source.cached = {.stamp = is_settled ? stamp : k_no_hash, .scan = encode(source.scan)};
  source.rescanned = true;
}

}  // namespace

Hash settled_stamp(const std::string& path) {
  const WallTime now = WallClock::now();
  const auto status = status_of(path);
  return status && status->changed + k_tick < now ? status->stamp : k_no_hash;
}

std::vector<std::vector<FileScan>> scan_projects(const std::vector<LoadedProject>& projects,
                                                 const std::string& root, Store& store,
                                                 Strings& warnings) {
  std::vector<SourceFile> sources;
  Strings ids;
  std::deque<std::string> out_of_reach;
  for (std::size_t index = 0; index < projects.size(); ++index) {
    const std::string& id = ids.emplace_back(project_id(projects[index].project.name));
    auto cached = store.scans(id);
    for (const std::string& path : projects[index].project.sources) {
      auto entry = cached.extract(path);
      sources.push_back({.project = index,
                         .path = &path,
                         .cached = entry ? std::move(entry.mapped()) : CachedScan()});
    }
    for (auto& [unlisted, scan] : cached) {
      if (check_folder_access(root, parent_of(unlisted))) {
        store.remove_scan(id, unlisted);
      } else {
        sources.push_back({.project = index,
                           .path = &out_of_reach.emplace_back(unlisted),
                           .cached = std::move(scan)});
      }
    }
  }
  parallel_for(sources.size(), [&](std::size_t index) {
    refresh(sources[index], *projects[sources[index].project].ecosystem, root);
  });
  std::vector<std::vector<FileScan>> scans(projects.size());
  for (SourceFile& source : sources) {
    if (source.rescanned) {
      store.put_scan(ids[source.project], *source.path, std::move(source.cached));
    }
    if (!source.problem.empty()) {
      warnings.push_back(std::move(source.problem));
    }
    scans[source.project].push_back(std::move(source.scan));
  }
  return scans;
}

}  // namespace assay
