#include "engine/affected/input_hasher.hpp"

#include <algorithm>
#include <atomic>

#include "base/async/parallel.hpp"
#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// A larger file goes by its stamp.
constexpr std::uint64_t k_max_hashed_size = std::uint64_t{64} << 20;

/// Visits the files of an input, and the folders in which one could appear.
template <class Visit>
class Walker {
 public:
  Walker(const std::string& state_folder, Visit visit)
      : m_state_folder(state_folder), m_visit(std::move(visit)) {}

  void walk(const std::string& path, const Input& input) {
    if (input.shape == Input::Shape::path) {
      walk_below(path);
    } else if (input.shape == Input::Shape::pattern) {
      std::ranges::for_each(expand_pattern(path, input.filter),
                            [&](const std::string& match) { walk_below(match); });
    } else if (const auto folder = status_of(path)) {
      m_visit(path, *folder);
      for (const auto& [name, status] : status_of_files(path, name_filter(input))) {
        m_visit(join_path(path, name), status);
      }
      if (input.shape == Input::Shape::files_below) {
        walk_folders_in(path, input);
      }
    }
  }

 private:
  void walk_folders_in(const std::string& path, const Input& input) {
    for (const FolderEntry& entry : list_folder(path)) {
      if (entry.type == FileType::folder && enters_folder(input, entry.name) &&
          join_path(path, entry.name) != m_state_folder) {
        walk(join_path(path, entry.name), input);
      }
    }
  }

  void walk_below(const std::string& path) {
    const auto status = status_of(path);
    if (!status || path == m_state_folder || name_of(path) == ".git") {
      return;
    }
    m_visit(path, *status);
    if (status->type == FileType::folder) {
      for (const FolderEntry& entry : list_folder(path)) {
        if (entry.type != FileType::other) {
          walk_below(join_path(path, entry.name));
        }
      }
    }
  }

  const std::string& m_state_folder;
  Visit m_visit;
};

}  // namespace

InputHasher::Survey InputHasher::survey(const Input& input, Strings* files) const {
  Survey result{.taken = WallClock::now()};
  Hasher stamp;
  Walker(m_state_folder, [&](const std::string& path, const FileStatus& status) {
    result.changed = std::max(result.changed, status.changed);
    if (status.type == FileType::file) {
      stamp.add(path).add(status.stamp);
      if (files != nullptr) {
        files->push_back(path);
      }
    }
  }).walk(join_path(m_root, input.path), input);
  result.stamp = stamp.value();
  return result;
}

InputHasher::Survey InputHasher::remembered_survey(const Input& input, WallTime not_before) {
  {
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_surveys.find(input);
        known != m_surveys.end() && known->second.taken >= not_before) {
      return known->second;
    }
  }
  const Survey fresh = survey(input);
  const std::lock_guard lock(m_mutex);
  return m_surveys[input] = fresh;
}

Hash InputHasher::content_of(const Input& input, const Survey& surveyed) {
  {
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_contents.find(surveyed.stamp); known != m_contents.end()) {
      return known->second;
    }
  }
  Strings files;
  const Hash stamp = survey(input, &files).stamp;
  Hasher content;
  for (const std::string& file : files) {
    content.add(shorten_path(file, m_root));
    if (const auto status = status_of(file); status && status->size > k_max_hashed_size) {
      content.add(status->stamp);
      continue;
    }
    if (is_program(file)) {
      content.add("executable");
    }
    const auto read = read_pieces(file, [&](std::string_view piece) {
      content.add(piece);
      return true;
    });
    content.add(read ? 1 : 0);
  }
  const std::lock_guard lock(m_mutex);
  return m_contents[stamp] = content.value();
}

void InputHasher::survey_ahead(const InputRecord& record) {
  parallel_for(record.inputs.size(), [&](std::size_t index) {
    remembered_survey(record.inputs[index].input, WallTime());
  });
}

bool InputHasher::is_current(const HashedInput& recorded) {
  const Survey now = remembered_survey(recorded.input, WallTime());
  return recorded.content != k_no_hash &&
         (now.stamp == recorded.stamp || content_of(recorded.input, now) == recorded.content);
}

bool InputHasher::is_current(const InputRecord& record) {
  std::atomic<bool> current = true;
  parallel_for(record.inputs.size(), [&](std::size_t index) {
    if (current && !is_current(record.inputs[index])) {
      current = false;
    }
  });
  return current;
}

bool InputHasher::confirm(InputRecord& record) {
  if (!is_current(record)) {
    return false;
  }
  for (HashedInput& recorded : record.inputs) {
    recorded.stamp = remembered_survey(recorded.input, WallTime()).stamp;
  }
  return true;
}

Strings InputHasher::files_of(const Input& input) const {
  Strings files;
  survey(input, &files);
  for (std::string& file : files) {
    file = shorten_path(file, m_root);
  }
  return files;
}

std::set<std::string> InputHasher::folders_of(const Input& input) const {
  std::set<std::string> folders;
  const std::string top = join_path(m_root, input.path);
  if (input.shape == Input::Shape::files_in) {
    return {top};
  }
  Walker(m_state_folder, [&](const std::string& path, const FileStatus& status) {
    if (status.type == FileType::folder || path != top) {
      folders.emplace(status.type == FileType::folder ? path : parent_of(path));
    }
  }).walk(top, input);
  return folders;
}

InputRecord InputHasher::fingerprint(std::vector<Input> inputs, WallTime since,
                                     const InputRecord& earlier) {
  for (Input& input : inputs) {
    input.path = shorten_path(input.path, m_root);
  }
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  InputRecord record{std::vector<HashedInput>(inputs.size())};
  parallel_for(inputs.size(), [&](std::size_t index) {
    Input& input = inputs[index];
    const Survey now = remembered_survey(input, since);
    const auto known = std::ranges::lower_bound(earlier.inputs, input, {}, &HashedInput::input);
    const bool unchanged =
        known != earlier.inputs.end() && known->stamp == now.stamp && known->content != k_no_hash;
    Hash content = k_no_hash;
    if (now.changed <= since || unchanged) {
      content = unchanged ? known->content : content_of(input, now);
    }
    record.inputs[index] = {std::move(input), content, now.stamp};
  });
  return record;
}

void InputHasher::recheck(InputRecord& record) const {
  parallel_for(record.inputs.size(), [&](std::size_t index) {
    HashedInput& recorded = record.inputs[index];
    if (survey(recorded.input).stamp != recorded.stamp) {
      recorded.content = k_no_hash;
    }
  });
}

}  // namespace assay
