#include "support/sandbox.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/process/environment.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;

std::size_t offset_of(const std::string& content, std::string_view text) {
  const auto offset = content.find(text);
  if (offset == std::string::npos) {
    throw std::logic_error(fmt::format("the file does not hold '{}'", text));
  }
  return offset;
}

}  // namespace

std::string source_path(std::string_view path) {
  return join_path(real_path(ASSAY_SOURCE_DIR).value(), path);
}

std::string binary_path(std::string_view path) {
  return join_path(ASSAY_BINARY_DIR, path);
}

bool is_full_run() {
  return own_environment().contains("ASSAY_TEST_FULL");
}

Sandbox::Sandbox()
    : m_root(make_unique_folder(temporary_folder(own_environment()) + "/assay tést ")
                 .and_then(real_path)
                 .value()) {}

Sandbox::Sandbox(const Sandbox& outer, std::string_view name) : m_root(outer.path(name)) {
  fs::create_directory(m_root);
}

Sandbox::~Sandbox() {
  remove_all(m_root);
}

std::string Sandbox::path(std::string_view file) const {
  return join_path(m_root, file);
}

void Sandbox::copy(std::string_view folder, std::string_view to) const {
  fs::copy(source_path(folder), path(to), fs::copy_options::recursive);
  remove(".assay");
}

void Sandbox::write(std::string_view file, std::string_view text) const {
  fs::create_directories(path(parent_of(file)));
  write_all(create_file(path(file)).value().get(), text);
}

void Sandbox::write_script(std::string_view file, std::string_view body) const {
  write(file, fmt::format("#!/bin/sh\n{}\n", body));
  fs::permissions(path(file), fs::perms::owner_all);
}

std::string Sandbox::read(std::string_view file) const {
  return read_file(path(file)).value();
}

void Sandbox::edit(std::string_view file, std::string_view from, std::string_view to) const {
  std::string content = read(file);
  write(file, content.replace(offset_of(content, from), from.size(), to));
}

void Sandbox::edit_covertly(std::string_view file, std::string_view from,
                            std::string_view to) const {
  const auto modified = fs::last_write_time(path(file));
  edit(file, from, to);
  fs::last_write_time(path(file), modified);
}

void Sandbox::remove(std::string_view file) const {
  remove_all(path(file));
}

bool Sandbox::exists(std::string_view file) const {
  return status_of(path(file)).has_value();
}

int Sandbox::line_of(std::string_view file, std::string_view text) const {
  const std::string content = read(file);
  return 1 +
         static_cast<int>(std::ranges::count(content.substr(0, offset_of(content, text)), '\n'));
}

std::string Sandbox::place_of(std::string_view file, std::string_view text) const {
  return fmt::format("{}:{}", file, line_of(file, text));
}

}  // namespace assay::test
