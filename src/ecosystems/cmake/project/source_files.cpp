#include "ecosystems/cmake/project/source_files.hpp"

#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {
namespace {

bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
  return is_one_of(lowercase(ending_of(name)), endings);
}

/// The workspace's folders that a script's `..` paths lead to, from its own folder or from `top`.
Strings folders_named_in(FileIndex& files, const std::string& script, std::string_view top) {
  Strings folders;
  const Script parsed = parse_script(read_text(files.absolute(script)).value_or(""));
  for (const Call& call : parsed.calls) {
    for (std::string_view path : call.arguments) {
      if (!contains(path, "..") || contains(path, "BINARY_DIR")) {
        continue;
      }
      path.remove_prefix(path.find(".."));
      const std::string_view known = path.substr(0, path.find_first_of("$*;>"));
      for (const std::string_view base : {parent_of(script), top}) {
        const std::string target = normal_path(join_path(base, known));
        if (const auto status = status_of(files.absolute(target));
            status && !target.starts_with("..")) {
          folders.emplace_back(status->type == FileType::folder ? std::string_view(target)
                                                                : parent_of(target));
        }
      }
    }
  }
  return folders;
}

}  // namespace

bool is_cpp(std::string_view name) {
  return has_ending(name, {".cpp", ".cc", ".cxx", ".c++", ".cu", ".mm", ".h", ".hpp", ".hh", ".hxx",
                           ".inl", ".ipp", ".inc", ".tpp"});
}

bool is_build_folder(const std::string& folder, const FileIndex::FolderListing& listing) {
  return name_of(folder) == "CMakeFiles" ||
         (listing.has_file("CMakeCache.txt") && !listing.has_file(k_list_file));
}

bool is_compiled(std::string_view name) {
  return is_cpp(name) || has_ending(name, {".c", ".s", ".m", ".cppm", ".ixx"});
}

Strings build_inputs(FileIndex& files, const std::string& folder) {
  Strings inputs;
  std::set<std::string> seen;
  for (Strings pending{folder}; !pending.empty();) {
    const std::string inner = std::move(pending.back());
    pending.pop_back();
    const FileIndex::FolderListing& listing = files.list(inner);
    if (!seen.insert(inner).second || is_build_folder(inner, listing)) {
      continue;
    }
    for (const std::string& name : listing.files) {
      const bool is_script = name == k_list_file || has_ending(name, {".cmake"});
      if (is_script || is_compiled(name) || has_ending(name, {".def", ".in"})) {
        inputs.push_back(join_path(inner, name));
      }
      if (is_script) {
        append(pending, folders_named_in(files, inputs.back(), folder));
      }
    }
    for (const std::string& name : listing.folders) {
      pending.push_back(join_path(inner, name));
    }
  }
  return inputs;
}

}  // namespace assay::cmake
