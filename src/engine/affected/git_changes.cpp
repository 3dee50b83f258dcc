#include "engine/affected/git_changes.hpp"

#include "base/fs/paths.hpp"
#include "engine/affected/git.hpp"

namespace assay {
namespace {

/// Each costs a process. The rest go by the dependency graph.
constexpr std::size_t k_max_earlier_texts = 200;

/// git names only the folder of a submodule that has changed, so all its files count.
Task<> add_nested_files(RunServices& services, std::string folder, Strings& files) {
  if (!status_of(join_path(folder, ".git"))) {
    co_return;
  }
  const Strings arguments{"ls-files", "--cached", "--others", "--exclude-standard", "-z"};
  const Result<std::string> names = co_await ask_git(services, folder, arguments);
  const std::string listed = names.value_or("");
  for (const std::string_view name : split(listed, '\0')) {
    if (!name.empty()) {
      files.push_back(shorten_path(join_path(folder, name), services.root()));
      co_await add_nested_files(services, join_path(folder, name), files);
    }
  }
}

}  // namespace

Task<Result<GitChanges>> read_git_changes(
    RunServices& services, const std::string& revision,
    const std::function<bool(const std::string&)>& needs_text) {
  const std::string flag = "--since";
  const Result<Commit> found = co_await find_commit(services, revision, flag);
  if (!found) {
    co_return fail(found.error());
  }
  const auto& [top, commit] = *found;
  const auto diff = [&](const char* filter) {
    return Strings{"diff", "--name-only", "--no-renames", "--ignore-submodules=none",
                   filter, "-z",          commit,         "--"};
  };
  GitChanges changes;
  std::set<std::string> added_or_removed;
  const std::vector<std::pair<Strings, std::set<std::string>*>> queries{
      {diff("--diff-filter=M"), &changes.edited},
      {diff("--diff-filter=m"), &added_or_removed},
      {{"ls-files", "--others", "--exclude-standard", "-z"}, &changes.untracked}};
  for (const auto& [query, kind] : queries) {
    const Result<std::string> names = co_await ask_git(services, top, query);
    if (!names) {
      co_return fail("--since: {}", names.error().message);
    }
    for (const std::string_view name : split(*names, '\0')) {
      if (name.empty()) {
        continue;
      }
      const std::string file = shorten_path(normal_path(join_path(top, name)), services.root());
      changes.files.push_back(file);
      kind->insert(file);
      co_await add_nested_files(services, normal_path(join_path(top, name)), changes.files);
      if (kind == &changes.edited && changes.earlier_texts.size() < k_max_earlier_texts &&
          needs_text(file)) {
        const Strings arguments{"cat-file", "blob", fmt::format("{}:{}", commit, name)};
        if (Result<std::string> text = co_await ask_git(services, top, arguments)) {
          changes.earlier_texts[file] = std::move(*text);
        }
      }
    }
  }
  co_return changes;
}

}  // namespace assay
