#include "engine/fuzz/corpus_files.hpp"

#include <set>

#include "base/fs/paths.hpp"
#include "engine/affected/git.hpp"

namespace assay {

Strings corpus_files(const std::string& root, const Corpus& corpus, const Node& target) {
  const std::string folder = corpus.folder_of(target);
  Strings files;
  for (const FolderEntry& entry : list_folder(join_path(root, folder))) {
    if (entry.type == FileType::file) {
      files.push_back(join_path(folder, entry.name));
    }
  }
  return files;
}

Task<Result<std::vector<Crasher>>> crashers_of(std::string root, const Corpus& corpus,
                                               const Node& target, Environment environment) {
  std::vector<Crasher> crashers;
  const Strings files = corpus_files(root, corpus, target);
  if (files.empty()) {
    co_return crashers;
  }
  const std::string folder = corpus.folder_of(target);
  const std::string absolute = join_path(root, folder);
  const Result<Strings> names = co_await tracked_files(absolute, environment);
  if (!names) {
    co_return fail("git cannot tell which files of {} are committed: {}", folder,
                   names.error().message);
  }
  const std::set<std::string_view> tracked(names->begin(), names->end());
  crashers.reserve(files.size());
  for (const std::string& file : files) {
    crashers.push_back({&target, file, !tracked.contains(name_of(file))});
  }
  co_return crashers;
}

}  // namespace assay
