#include "base/fs/zip.hpp"

#include <minizip/unzip.h>
#include <sys/stat.h>
#include <array>
#include <memory>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

constexpr std::uint64_t k_max_zip_entries = 100'000;
constexpr std::uint64_t k_max_unpacked_size = std::uint64_t{1} << 30;

/// The library stops at the stated size, and checks the sum.
Result<> unpack_entry(unzFile zip, const std::string& path, bool is_program) {
  const Result<Descriptor> file =
      make_folders(std::string(parent_of(path))).and_then([&] { return create_file(path); });
  if (!file) {
    return fail(file.error());
  }
  std::array<char, std::size_t{64} << 10> bytes;
  int size = unzOpenCurrentFile(zip) == UNZ_OK ? 1 : -1;
  while (size > 0 && (size = unzReadCurrentFile(zip, bytes.data(), bytes.size())) > 0) {
    if (!write_all(file->get(), {bytes.data(), static_cast<std::size_t>(size)})) {
      return fail("{} cannot be written", path);
    }
  }
  if (size < 0 || unzCloseCurrentFile(zip) != UNZ_OK) {
    return fail("{} is damaged or encrypted", name_of(path));
  }
  if (is_program) {
    fchmod(file->get(), S_IRWXU);
  }
  return {};
}

}  // namespace

Result<> unpack_zip(const std::string& archive, const std::string& folder) {
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen64(archive.c_str()), unzClose);
  if (!zip) {
    return fail("it is not a zip archive, or it is cut short");
  }
  std::uint64_t entries = 0;
  std::uint64_t room = k_max_unpacked_size;
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    unz_file_info64 entry{};
    std::array<char, 4096> stored{};
    unzGetCurrentFileInfo64(zip.get(), &entry, stored.data(), stored.size() - 1, nullptr, 0,
                            nullptr, 0);
    const std::string name = with_slashes(stored.data());
    const std::string path = normal_path(join_path(folder, name));
    if (!is_within(path, folder)) {
      return fail("its entry {} would lie outside the package", name);
    }
    // minizip 1.1 leaves this mark where the true size should be.
    if (entry.uncompressed_size == UINT32_MAX) {
      return fail("it has Zip64 sizes, which assay cannot read: zip it again without them");
    }
    if (++entries > k_max_zip_entries || entry.uncompressed_size > room) {
      return fail("it holds more than 100,000 files, or more than 1 GiB");
    }
    room -= entry.uncompressed_size;
    const bool is_program = ((entry.external_fa >> 16) & S_IXUSR) != 0;
    if (Result<> made =
            name.ends_with('/') ? make_folders(path) : unpack_entry(zip.get(), path, is_program);
        !made) {
      return made;
    }
  }
  return status == UNZ_END_OF_LIST_OF_FILE ? Result<>() : fail("its list of files is damaged");
}

}  // namespace assay
