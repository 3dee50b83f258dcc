#include "engine/affected/file_survey.hpp"

#include <algorithm>

#include "base/async/parallel.hpp"
#include "base/fs/paths.hpp"
#include "base/linux/own_outputs.hpp"

namespace assay {
namespace {

using Author = WrittenFile::Author;

/// Ends the name in an item of a list, where a value follows. No name can have it.
constexpr char k_name_end = '\0';

std::string item_of(const std::string& name, const std::string& value) {
  return name + k_name_end + value;
}

std::string name_in(const std::string& item) {
  return item.substr(0, item.find(k_name_end));
}

FileSurvey::List list_of(Strings items) {
  Hasher digest;
  for (const std::string& item : items) {
    digest.add(item);
  }
  return {std::move(items), digest.value()};
}

WrittenFiles own_outputs_in(const std::string& root, const RepositoryFiles& repository) {
  WrittenFiles files;
  for (const std::string& path : own_outputs()) {
    if (repository.holds(path)) {
      files[shorten_path(path, root)] = {Author::assay};
    }
  }
  return files;
}

}  // namespace

FileSurvey::FileSurvey(Workspace& workspace)
    : m_workspace(workspace),
      m_hasher(workspace.root(), workspace.state_folder()),
      m_repository(workspace.root(), workspace.environment(), options_of(workspace)) {}

RepositoryFiles::Options FileSurvey::options_of(const Workspace& workspace) {
  return {workspace.config().exclude, workspace.config().affects_nothing, workspace.state_folder()};
}

const RepositoryFiles::Listing& FileSurvey::listing() {
  const std::lock_guard lock(m_mutex);
  return m_listing ? *m_listing : m_listing.emplace(m_repository.list());
}

bool FileSurvey::is_listed(const std::string& file) {
  return std::ranges::binary_search(listing().files, file);
}

const WrittenFiles& FileSurvey::written() {
  const std::lock_guard lock(m_mutex);
  if (m_written) {
    return *m_written;
  }
  // `tee` starts beside assay. If its file is in the listing, it has that open by now.
  listing();
  m_own_outputs = own_outputs_in(m_workspace.root(), m_repository);
  WrittenFiles& files = m_written.emplace(m_own_outputs);
  for (const auto& [file, written] : m_workspace.store().written_files()) {
    const auto status = status_of(join_path(m_workspace.root(), file));
    if (status && (written.author == Author::assay || status->stamp == written.stamp)) {
      files.emplace(file, written);
    }
  }
  return files;
}

Author FileSurvey::author_of(const std::string& file) {
  const auto found = written().find(file);
  return found == written().end() ? Author::unknown : found->second.author;
}

bool FileSurvey::is_own_output(const std::string& file) {
  written();
  return m_own_outputs.contains(file);
}

bool FileSurvey::is_output(const std::string& file) {
  return author_of(file) != Author::unknown;
}

const FileSurvey::List& FileSurvey::names() {
  const std::lock_guard lock(m_mutex);
  if (m_names) {
    return *m_names;
  }
  Strings items;
  for (const std::string& file : listing().files) {
    if (!is_output(file)) {
      const auto link = listing().links.find(file);
      items.push_back(link == listing().links.end() ? file : item_of(file, link->second));
    }
  }
  return m_names.emplace(list_of(std::move(items)));
}

const FileSurvey::List& FileSurvey::variables() {
  const std::lock_guard lock(m_mutex);
  if (m_variables) {
    return *m_variables;
  }
  Strings items;
  for (const auto& [name, value] : m_workspace.environment()) {
    if (!is_incidental_variable(name)) {
      items.push_back(item_of(name, to_hex(Hasher().add(name).add(value).value())));
    }
  }
  return m_variables.emplace(list_of(std::move(items)));
}

const Strings* FileSurvey::changes_since(Hash list, const Strings& now,
                                         const std::function<bool(const std::string&)>& is_news) {
  const std::lock_guard lock(m_mutex);
  const auto [entry, is_new] = m_changes.try_emplace(list);
  std::optional<Strings>& changes = entry->second;
  if (const auto earlier = is_new ? m_workspace.store().list(list) : std::nullopt) {
    Strings items;
    std::ranges::set_symmetric_difference(*earlier, now, std::back_inserter(items));
    Strings& names = changes.emplace();
    std::ranges::transform(items, std::back_inserter(names), name_in);
    names.erase(std::ranges::unique(names).begin(), names.end());
    std::erase_if(names, std::not_fn(is_news));
  }
  return changes ? &*changes : nullptr;
}

const Strings* FileSurvey::names_changed_since(Hash list) {
  static const Strings none;
  // A file that has turned out to be an output is still there.
  return list == names().digest ? &none
                                : changes_since(list, names().items, [&](const std::string& file) {
                                    return !is_output(file) && !m_repository.leaves_out(file);
                                  });
}

const Strings* FileSurvey::variables_changed_since(Hash list) {
  static const Strings none;
  return list == variables().digest
             ? &none
             : changes_since(list, variables().items, [](const std::string&) { return true; });
}

const std::vector<FileSurvey::Stamped>& FileSurvey::stamps() {
  const std::lock_guard lock(m_mutex);
  if (m_stamps) {
    return *m_stamps;
  }
  std::vector<Stamped>& stamps = m_stamps.emplace();
  for (const std::string& file : listing().files) {
    if (!is_output(file)) {
      stamps.push_back({file});
    }
  }
  // Whoever asks may have missed a write after the start, so such a file equals no later state.
  const std::string salt = random_token();
  parallel_for(stamps.size(), [&](std::size_t index) {
    Stamped& each = stamps[index];
    const auto status = status_of(join_path(m_workspace.root(), each.file)).value_or(FileStatus());
    const bool is_file = status.type == FileType::file;
    each.changed = is_file ? status.changed : WallTime();
    each.state = Hasher()
                     .add(each.file)
                     .add(is_file ? status.stamp : k_no_hash)
                     .add(each.changed > m_start ? salt : "")
                     .value();
  });
  return stamps;
}

Strings FileSurvey::changed_after(WallTime moment) {
  Strings files;
  for (const Stamped& each : stamps()) {
    if (each.changed > moment) {
      files.emplace_back(each.file);
    }
  }
  return files;
}

Hash FileSurvey::other_files(const InputRecord& inputs, const std::set<std::string>& new_outputs) {
  const std::vector<Stamped>& all = stamps();
  std::vector<bool> is_input(all.size());
  for (const HashedInput& each : inputs.inputs) {
    const Input& input = each.input;
    const std::string_view prefix = input.path == "." ? std::string_view() : input.path;
    for (auto at = std::ranges::lower_bound(all, prefix, {}, &Stamped::file);
         at != all.end() && at->file.starts_with(prefix); ++at) {
      if (covers(input, at->file)) {
        is_input[at - all.begin()] = true;
      }
    }
  }
  Hasher state;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (!is_input[index] &&
        (new_outputs.empty() || !new_outputs.contains(std::string(all[index].file)))) {
      state.add(all[index].state);
    }
  }
  const WrittenFiles& outputs = written();
  for (const std::string& file : listing().ignored) {
    if (!outputs.contains(file) && !new_outputs.contains(file) && !is_editors_own(name_of(file))) {
      state.add(file);
    }
  }
  for (const auto& [link, target] : listing().links) {
    state.add(link).add(target);
  }
  return state.value();
}

Hash FileSurvey::names_in(const std::string& folder) {
  Hasher names;
  for (const FolderEntry& entry : list_folder(join_path(m_workspace.root(), folder))) {
    const std::string path = shorten_path(join_path(folder, entry.name), m_workspace.root());
    if (!m_repository.leaves_out(path) && author_of(path) != Author::assay &&
        !is_editors_own(entry.name)) {
      names.add(entry.name);
    }
  }
  return names.value();
}

const SourceHints& FileSurvey::hints(const SourceRules& rules, const std::string& file) {
  std::unique_lock lock(m_mutex);
  if (const auto known = m_hints.find({&rules, file}); known != m_hints.end()) {
    return known->second;
  }
  lock.unlock();
  SourceHints found = rules.hints(join_path(m_workspace.root(), file));
  lock.lock();
  return m_hints.try_emplace({&rules, file}, std::move(found)).first->second;
}

bool is_current(const BuildAccess& access, const InputRecord& inputs, FileSurvey& survey) {
  const auto is_as_listed = [&](const auto& each) {
    return survey.names_in(each.first) == each.second;
  };
  return access.other_files == survey.other_files(inputs) &&
         std::ranges::all_of(access.listings, is_as_listed) &&
         survey.hasher().is_current(access.read) && survey.hasher().is_current(access.written);
}

void remember_own_outputs(Workspace& workspace) {
  // Looking must not leave a store behind.
  if (!is_file(join_path(workspace.state_folder(), Store::k_file_name))) {
    return;
  }
  const RepositoryFiles repository(workspace.root(), workspace.environment(), {});
  if (WrittenFiles files = own_outputs_in(workspace.root(), repository); !files.empty()) {
    workspace.store().put_written_files(std::move(files), {});
  }
}

}  // namespace assay
