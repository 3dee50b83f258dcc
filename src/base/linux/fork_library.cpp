#include "base/linux/fork_library.hpp"

#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <algorithm>
#include <cstring>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay {
namespace {

/// Linkers put the name of the loader right after the headers.
constexpr std::size_t k_headers_size = 4096;

template <class Part>
std::optional<Part> part_at(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Part)) {
    return std::nullopt;
  }
  Part part;
  std::memcpy(&part, bytes.data() + offset, sizeof part);
  return part;
}

/// Empty for anything but a dynamically linked program.
std::string loader_of(const std::string& program) {
  const std::string bytes = read_start(program, k_headers_size).value_or("");
  const auto header = bytes.starts_with(ELFMAG) ? part_at<ElfW(Ehdr)>(bytes, 0) : std::nullopt;
  for (std::size_t index = 0; header && index < header->e_phnum; ++index) {
    const auto segment = part_at<ElfW(Phdr)>(bytes, header->e_phoff + index * sizeof(ElfW(Phdr)));
    if (segment && segment->p_type == PT_INTERP && segment->p_offset < bytes.size()) {
      return bytes.data() + segment->p_offset;
    }
  }
  return "";
}

/// The library needs glibc 2.34, which is sure to be there if the program needs it too.
/// AddressSanitizer ends a program in which it is not the first library.
bool takes_library(const std::string& program) {
  static const Regex runtime(R"(lib(?:\w+san|clang_rt\.[\w.-]+)\.so|__sanitizer_|Sanitizer:)");
  const Result<std::string> bytes = read_file(program);
  return bytes && contains(*bytes, "GLIBC_2.34") && !runtime.found_in(*bytes);
}

/// A file in memory leaves nothing behind, and no mount can forbid running it.
std::string unpack_fork_library() {
  const int file = memfd_create("forks", MFD_CLOEXEC);
  const auto bytes = fork_library_bytes();
  const std::string path = fmt::format("/proc/{}/fd/{}", own_process(), file);
  const bool is_written =
      write_all(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return is_written && is_file(path) ? path : "";
}

}  // namespace

std::optional<std::string> fork_library_for(const Command& command) {
  static const std::string system_loader = loader_of("/bin/sh");
  const std::string& program = command.arguments.front();
  const bool steers_loader = std::ranges::any_of(command.environment, [](const auto& variable) {
    return variable.first.starts_with("LD_") && variable.first != "LD_LIBRARY_PATH";
  });
  struct stat status{};
  if (steers_loader || !is_absolute(program) || stat(program.c_str(), &status) != 0 ||
      (status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
      !is_same_file(loader_of(program), system_loader) || !takes_library(program)) {
    return std::nullopt;
  }
  static const std::string library = unpack_fork_library();
  return library.empty() ? std::nullopt : std::optional(library);
}

}  // namespace assay
