#include "base/git/repository.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/git/git_index.hpp"
#include "base/text/regex.hpp"

namespace assay {
namespace {

/// The folder that a file such as `commondir` names, seen from that file.
std::string folder_named_in(const std::string& file, std::string_view lead) {
  const std::string text = read_file(file).value_or("");
  std::string_view path = trim(text);
  consume(path, lead);
  return join_path(parent_of(file), path.empty() ? "." : path);
}

}  // namespace

Repository::Repository(std::string top)
    : m_top(std::move(top)), m_own_folder(join_path(m_top, ".git")) {
  if (is_file(m_own_folder)) {
    m_own_folder = folder_named_in(m_own_folder, "gitdir: ");
  }
  m_common_folder = folder_named_in(join_path(m_own_folder, "commondir"), "");
}

std::optional<Repository> Repository::around(std::string_view path) {
  for (;; path = parent_of(path)) {
    if (status_of(join_path(path, ".git"))) {
      return Repository(std::string(path));
    }
    if (path == parent_of(path)) {
      return std::nullopt;
    }
  }
}

bool Repository::tracks(std::string_view path) const {
  const std::string settings =
      lowercase(read_file(join_path(m_common_folder, "config")).value_or(""));
  const std::size_t hash_size = contains(settings, "objectformat = sha256") ? 32 : 20;
  // A split index keeps most of its entries in one of the others.
  const auto indexes = status_of_files(m_own_folder, [](std::string_view name) {
    return name == "index" || name.starts_with("sharedindex.");
  });
  return std::ranges::any_of(indexes, [&](const auto& index) {
    GitIndexSearch search(shorten_path(path, m_top), hash_size);
    static_cast<void>(read_pieces(join_path(m_own_folder, index.first),
                                  std::bind_front(&GitIndexSearch::feed, &search)));
    return search.has_found();
  });
}

std::string Repository::commit() const {
  const std::string head = read_file(join_path(m_own_folder, "HEAD")).value_or("");
  std::string_view branch = trim(head);
  if (!consume(branch, "ref: ")) {
    return std::string(branch);
  }
  if (const Result<std::string> loose = read_file(join_path(m_common_folder, branch))) {
    return std::string(trim(*loose));
  }
  const std::string packed = read_file(join_path(m_common_folder, "packed-refs")).value_or("");
  const std::size_t end = packed.find(fmt::format(" {}\n", branch));
  const std::size_t start = packed.rfind('\n', end) + 1;
  return end == std::string::npos ? "" : packed.substr(start, end - start);
}

Hash Repository::state_of_references() const {
  const std::string head = read_file(join_path(m_own_folder, "HEAD")).value_or("");
  std::string_view branch = trim(head);
  Hasher state;
  state.add(head).add(
      consume(branch, "ref: ") ? read_file(join_path(m_common_folder, branch)).value_or("") : "");
  for (const char* name : {"packed-refs", "refs/tags", "reftable"}) {
    state.add(stamp_of(join_path(m_common_folder, name)));
  }
  return state.value();
}

Strings Repository::exclude_files(const Environment& environment) const {
  static const Regex setting(R"((?im)^\s*excludesfile\s*=\s*"?([^"#;\r\n]*))");
  const std::string home = value_of(environment, "HOME");
  std::string settings_folder = value_of(environment, "XDG_CONFIG_HOME");
  settings_folder = settings_folder.empty() ? home + "/.config/git" : settings_folder + "/git";
  std::string users = settings_folder + "/ignore";
  for (const std::string& file :
       {settings_folder + "/config", home + "/.gitconfig", m_common_folder + "/config"}) {
    const std::string text = read_file(file).value_or("");
    if (const auto match = setting.find(text)) {
      std::string_view named = trim(match->at(1));
      const bool is_at_home = consume(named, "~/");
      users = join_path(is_at_home ? home : m_top, named);
    }
  }
  return {users, join_path(m_common_folder, "info/exclude")};
}

}  // namespace assay
