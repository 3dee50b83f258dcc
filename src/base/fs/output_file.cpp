#include "base/fs/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <cerrno>
#include <system_error>

#include "base/fs/paths.hpp"
#include "base/linux/own_outputs.hpp"
#include "base/linux/proc_files.hpp"

namespace assay {

OutputFile::OutputFile(std::string option, std::string path, std::string name, OutputFormat format)
    : m_option(std::move(option)),
      m_path(std::move(path)),
      m_name(std::move(name)),
      m_format(std::move(format)) {}

Result<OutputFile> OutputFile::claim(std::string option, const std::string& folder,
                                     std::string name, OutputFormat format, const Strings& inputs) {
  if (name.empty()) {
    return fail("{} is empty: give the name of a file", option);
  }
  std::string path = join_path(folder, name);
  OutputFile file(std::move(option), std::move(path), std::move(name), std::move(format));
  for (const std::string& input : inputs) {
    if (is_file(file.m_path) && is_same_file(file.m_path, join_path(folder, input))) {
      return fail("{} would overwrite {}, which this command reads: name another file",
                  file.m_option, file.m_name);
    }
  }
  return file.check_content()
      .and_then([&] { return file.check_place(); })
      .map([&] {
        note_own_output(normal_path(file.m_path));
        return file;
      })
      .map_error([&](const Error& error) { return file.with_option(error); });
}

std::optional<int> OutputFile::descriptor() const {
  const std::string path = normal_path(m_path);
  if (is_one_of(path, {"/dev/stdout", "/dev/stderr"})) {
    return path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
  }
  return is_one_of(parent_of(path), {"/dev/fd", k_own_descriptors}) ? parse_int(name_of(path))
                                                                    : std::nullopt;
}

bool OutputFile::holds_content() const {
  return !descriptor() && is_file(m_path);
}

std::string OutputFile::content() const {
  return holds_content() ? read_file(m_path).value_or("") : "";
}

Result<> OutputFile::check_content() const {
  if (is_folder(m_path) || m_name.ends_with('/')) {
    return fail("{} is a folder: give the name of a file", m_name);
  }
  if (!holds_content()) {
    return {};
  }
  if (is_read_only(m_path)) {
    return fail("{} is read-only, so it is left as it is: name another file", m_name);
  }
  return read_start(m_path, m_format.telling_size).and_then([&](const std::string& text) {
    const bool is_blank = text.size() < m_format.telling_size && trim(without_bom(text)).empty();
    return is_blank || m_format.recognises(text)
               ? Result<>()
               : fail("{} is not {}, so it is left as it is: name another file, or remove it",
                      m_name, m_format.name);
  });
}

/// A file is replaced by way of a draft beside it, so that is what is tried.
Result<> OutputFile::check_place() const {
  if (const std::optional<int> number = descriptor()) {
    // One that closes on exec is none that the caller passed, but one of assay's own files.
    const bool can_be_written =
        fcntl(*number, F_GETFD) == 0 && (fcntl(*number, F_GETFL) & O_ACCMODE) != O_RDONLY;
    return can_be_written ? Result<>() : fail("{} is not open for writing", m_name);
  }
  if (status_of(m_path) && !is_file(m_path)) {
    return {};
  }
  const std::string draft = draft_path(real_path(m_path).value_or(m_path));
  const Result<> made = make_folders(std::string(parent_of(draft))).and_then([&] {
    return write_new_file(draft, "");
  });
  if (!made) {
    return fail("{}. Choose another path", replace_all(made.error().message, draft, m_name));
  }
  remove_all(draft);
  return {};
}

Result<> OutputFile::write(std::string_view text) const {
  // The work has taken its time, in which the file may have become something else.
  const Result<> written = check_content().and_then([&]() -> Result<> {
    if (holds_content() || (!descriptor() && !status_of(m_path) && !is_link(m_path))) {
      return write_file(real_path(m_path).value_or(m_path), text);
    }
    return open_to_append().and_then([&](const Descriptor& stream) {
      return write_all(stream.get(), text)
                 ? Result<>()
                 : fail("cannot write {}: {}", m_name, std::generic_category().message(errno));
    });
  });
  return written.map_error([&](const Error& error) { return with_option(error); });
}

Result<Descriptor> OutputFile::open_to_append() const {
  // Opened again, it would have a position of its own, and write over what goes through the first.
  if (const std::optional<int> number = descriptor()) {
    return Descriptor(fcntl(*number, F_DUPFD_CLOEXEC, 0));
  }
  return append_to_file(m_path);
}

Error OutputFile::with_option(const Error& error) const {
  return {fmt::format("{}: {}", m_option, error.message)};
}

}  // namespace assay
