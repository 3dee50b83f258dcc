#include "vscode/profile.hpp"

#include "base/fs/paths.hpp"

namespace assay::vscode {
namespace {

/// Caches can take gigabytes, and locks belong to an editor that may be running.
bool is_worth_copying(std::string_view name) {
  return !contains(name, "Cache") && !name.starts_with("Singleton") && !name.ends_with(".sock") &&
         !is_one_of(name,
                    {"code.lock", "logs", "Crashpad", "Backups", "Service Worker", "WebStorage"});
}

Task<Result<>> copy_folder(Session& session, const Stage& stage, std::string from, std::string to,
                           bool is_user_data) {
  // A link would let the host write to the original.
  Command command{
      {"cp", "--recursive", "--dereference", "--reflink=auto", "--target-directory", to},
      session.folder(),
      stage.environment};
  const std::size_t own_words = command.arguments.size();
  for (const FolderEntry& entry : from.empty() ? std::vector<FolderEntry>() : list_folder(from)) {
    if (!is_user_data || is_worth_copying(entry.name)) {
      command.arguments.push_back(join_path(from, entry.name));
    }
  }
  if (Result<> made = make_folders(to); !made || command.arguments.size() == own_words) {
    co_return made;
  }
  const Captured copied = co_await session.capture(std::move(command));
  if (!copied.exit) {
    co_return fail("cannot copy the profile {}: {}", from, copied.failure("cp"));
  }
  if (!copied.ok()) {
    session.warn(fmt::format("a part of the profile {} could not be copied: {}", from,
                             split(trim(copied.errors), '\n').front()));
  }
  co_return Result<>();
}

}  // namespace

Task<Result<>> copy_profile(Session& session, const Stage& stage) {
  std::string user_data = stage.options.user_data;
  std::string extensions = stage.options.extensions_folder;
  if (stage.options.uses_machines_profile) {
    const bool is_insiders = stage.installation.is_insiders;
    const std::string home = value_of(stage.environment, "HOME");
    const std::string config = value_of(stage.environment, "XDG_CONFIG_HOME");
    if (user_data.empty()) {
      user_data = join_path(config.empty() ? home + "/.config" : config,
                            is_insiders ? "Code - Insiders" : "Code");
    }
    if (extensions.empty()) {
      extensions = fmt::format("{}/.vscode{}/extensions", home, is_insiders ? "-insiders" : "");
    }
  }
  const Result<> copied = co_await copy_folder(session, stage, user_data, stage.user_data, true);
  if (!copied) {
    co_return copied;
  }
  co_return co_await copy_folder(session, stage, extensions, stage.extensions_folder, false);
}

}  // namespace assay::vscode
