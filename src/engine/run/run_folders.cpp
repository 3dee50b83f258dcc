#include "engine/run/run_folders.hpp"

#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// It is hidden, so that no tool takes what a killed run has left for sources.
constexpr std::string_view k_scratch_prefix = ".assay-";
constexpr std::string_view k_output_ending = ".log";

/// Removes those of a folder's entries that assay made, that have reached an age, and that no live
/// run holds.
void sweep(const std::string& folder, Duration age, bool (*is_ours)(std::string_view)) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    const auto status = status_of(path);
    if (!is_ours(entry.name) || is_link(path) || !status ||
        status->modified + age > WallClock::now()) {
      continue;
    }
    if (const auto lock = try_lock(path); lock && *lock) {
      remove_all(path);
    }
  }
}

bool has_link(const std::string& path, int depth) {
  return is_link(path) ||
         (depth > 0 && std::ranges::any_of(list_folder(path), [&](const FolderEntry& entry) {
            return has_link(join_path(path, entry.name), depth - 1);
          }));
}

Result<std::string> make_scratch_in(const std::string& state) {
  using namespace std::chrono_literals;
  const std::string runs = join_path(state, "runs");
  sweep(runs, 1min, [](std::string_view name) { return name.starts_with(k_scratch_prefix); });
  sweep(join_path(state, "output"), 1h,
        [](std::string_view name) { return is_hash_name(name, k_output_ending); });
  return make_folders(runs).and_then(
      [&] { return make_unique_folder(join_path(runs, k_scratch_prefix)); });
}

}  // namespace

Result<std::unique_ptr<RunFolders>> RunFolders::make(const StateFolder& state,
                                                     const Environment& environment) {
  const auto with = [&](const std::string& folder, const std::string& scratch) {
    return std::unique_ptr<RunFolders>(new RunFolders(state, environment, folder, scratch));
  };
  if (const auto scratch = state.make().and_then([&] { return make_scratch_in(state.path()); })) {
    return with(state.path(), *scratch);
  }
  const auto scratch = make_unique_folder(join_path(temporary_folder(environment), "assay-"));
  if (!scratch) {
    return fail("{}, nor in {}: set ASSAY_STATE_DIR to a folder that can be written",
                scratch.error().message, state.path());
  }
  // The two are locked apart.
  const std::string folder = join_path(*scratch, "state");
  return make_folders(folder).map([&] { return with(folder, *scratch); });
}

RunFolders::RunFolders(const StateFolder& lasting, const Environment& environment,
                       std::string state, std::string scratch)
    : m_lasting(lasting),
      m_environment(environment),
      m_state(std::move(state)),
      m_scratch(std::move(scratch)),
      m_lock(try_lock(m_scratch).value_or(Descriptor())) {}

RunFolders::~RunFolders() {
  remove_all(m_scratch);
}

std::string RunFolders::scratch_path(std::string_view name) {
  return fmt::format("{}/{}-{}", m_scratch, ++m_paths_given, name);
}

const std::string& RunFolders::cache() {
  if (m_cache.empty()) {
    const std::string passing = join_path(m_scratch, "cache");
    m_cache = m_state == m_lasting.path() ? m_lasting.cache_folder(m_environment).value_or(passing)
                                          : passing;
    m_cache_lock = try_lock(m_cache, Sharing::shared).value_or(Descriptor());
  }
  return m_cache;
}

std::string RunFolders::without_links(const std::string& top, std::string path, int depth) const {
  bool is_linked = has_link(path, depth);
  for (std::string above(parent_of(path)); above.size() > top.size();
       above = std::string(parent_of(above))) {
    is_linked = is_linked || is_link(above);
  }
  return is_linked ? fmt::format("{}/{}", m_scratch, to_hex(Hasher().add(path).value()))
                   : std::move(path);
}

std::string RunFolders::project_state(std::string_view project) {
  constexpr int k_deepest_file = 3;
  return without_links(m_state, project_folder(m_state, project), k_deepest_file);
}

/// Further down, builds and checkouts have links of their own.
std::string RunFolders::project_cache(std::string_view project) {
  return without_links(cache(), project_folder(cache(), project), 1);
}

std::string RunFolders::revision_cache() {
  return without_links(cache(), join_path(cache(), "revision"), 1);
}

std::string RunFolders::profile_path(std::string_view id, std::string_view kind) const {
  const std::string folder = join_path(m_state, "profiles");
  static_cast<void>(make_folders(folder));  // Without it, the benchmark says what it cannot write.
  return without_links(
      m_state, fmt::format("{}/{}.{}.pprof", folder, to_hex(Hasher().add(id).value()), kind));
}

std::string RunFolders::output_path(std::string_view id) {
  const std::string folder = join_path(m_state, "output");
  static_cast<void>(make_folders(folder));  // Without it, the output is only an excerpt.
  const int attempt = ++m_outputs_given[std::string(id)];
  return join_path(folder, to_hex(Hasher().add(id).add(attempt).value())).append(k_output_ending);
}

}  // namespace assay
