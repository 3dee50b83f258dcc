#include "engine/run_folders.hpp"

#include "base/paths.hpp"

namespace assay {
namespace {

/// Removes the entries of a folder that have reached an age and that no live run holds.
void sweep(const std::string& folder, Duration age) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    const auto status = status_of(path);
    if (!status || status->modified + age > WallClock::now()) {
      continue;
    }
    if (const auto lock = try_lock(path); lock && *lock) {
      remove_all(path);
    }
  }
}

}  // namespace

Result<std::unique_ptr<RunFolders>> RunFolders::make(const std::string& state_folder,
                                                     const Environment& environment) {
  using namespace std::chrono_literals;
  const std::string runs = join_path(state_folder, "runs");
  sweep(runs, 1min);
  sweep(join_path(state_folder, "output"), 1h);
  if (auto scratch = make_folders(runs).and_then([&] { return make_unique_folder(runs + "/"); })) {
    return std::unique_ptr<RunFolders>(new RunFolders(state_folder, std::move(*scratch)));
  }
  const auto scratch = make_unique_folder(join_path(temporary_folder(environment), "assay-"));
  if (!scratch) {
    return fail("{}, nor in {}: set ASSAY_STATE_DIR to a folder that can be written",
                scratch.error().message, state_folder);
  }
  // The two are locked apart.
  const std::string state = join_path(*scratch, "state");
  return make_folders(state).map(
      [&] { return std::unique_ptr<RunFolders>(new RunFolders(state, *scratch)); });
}

RunFolders::RunFolders(std::string state, std::string scratch)
    : m_state(std::move(state)),
      m_scratch(std::move(scratch)),
      m_lock(try_lock(m_scratch).value_or(Descriptor())) {}

RunFolders::~RunFolders() {
  remove_all(m_scratch);
}

std::string RunFolders::scratch_path(std::string_view name) {
  return fmt::format("{}/{}-{}", m_scratch, ++m_paths_given, name);
}

std::string RunFolders::profile_path(std::string_view id, std::string_view kind) const {
  const std::string folder = join_path(m_state, "profiles");
  static_cast<void>(make_folders(folder));  // Without it, the benchmark says what it cannot write.
  return fmt::format("{}/{}.{}.pprof", folder, to_hex(Hasher().add(id).value()), kind);
}

std::string RunFolders::output_path(std::string_view id) const {
  const std::string folder = join_path(m_state, "output");
  static_cast<void>(make_folders(folder));  // Without it, the output is only an excerpt.
  return fmt::format("{}/{}.log", folder, to_hex(Hasher().add(id).value()));
}

}  // namespace assay
