#include "sessions/runtime.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {

std::string_view runtime_text(std::string_view path) {
  return std::ranges::find(runtime_files(), path, &RuntimeFile::path)->text;
}

bool is_embedded_or_file(const std::string& path) {
  return is_absolute(path) ? is_file(path)
                           : std::ranges::count(runtime_files(), path, &RuntimeFile::path) > 0;
}

Result<std::string> read_embedded_or_file(const std::string& path) {
  if (is_absolute(path)) {
    return read_file(path);
  }
  return is_embedded_or_file(path) ? Result<std::string>(runtime_text(path))
                                   : fail("assay has no file {}", path);
}

Result<std::string> unpack_runtime(std::string_view name, const std::string& parent) {
  for (const RuntimeFile& file : runtime_files()) {
    const std::string path = join_path(parent, file.path);
    // After a loss of power, a new file can be there and be empty.
    if (!is_within(file.path, name) ||
        status_of(path).value_or(FileStatus()).size == file.text.size()) {
      continue;
    }
    const Result<> written = make_folders(std::string(parent_of(path))).and_then([&] {
      return write_file(path, file.text);
    });
    if (!written) {
      return fail(written.error());
    }
  }
  return join_path(parent, name);
}

Result<std::string> cache_runtime(std::string_view name, const std::string& cache) {
  Hasher version;
  for (const RuntimeFile& file : runtime_files()) {
    version.add(file.path).add(is_within(file.path, name) ? file.text : "");
  }
  return unpack_runtime(name, join_path(cache, "runtime-" + to_hex(version.value())));
}

}  // namespace assay
