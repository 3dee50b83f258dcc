#include "fuzz/target.hpp"

#include <stdexcept>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/process/environment.hpp"

namespace assay::fuzz {
namespace {

struct Scratch {
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { remove_all(path); }

  std::string path = make_unique_folder(temporary_folder(own_environment()) + "/assay-fuzz-")
                         .and_then(real_path)
                         .value();
};

}  // namespace

Strings Target::seeds(const std::string& checkout) const {
  Strings all = texts;
  for (const std::string& pattern : files) {
    const Strings paths = expand_pattern(checkout, pattern);
    require(!paths.empty(), "a file matches " + pattern);
    for (const std::string& path : paths) {
      all.push_back(read_file(path).value());
    }
  }
  return all;
}

Targets all_targets() {
  Targets all;
  for (const auto family :
       {source_targets, output_targets, file_targets, value_targets, record_targets}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  return all;
}

void require(bool holds, std::string_view rule) {
  if (!holds) {
    throw std::logic_error(fmt::format("this does not hold: {}", rule));
  }
}

const std::string& scratch_folder() {
  static const Scratch scratch;
  return scratch.path;
}

std::string scratch_file(std::string_view name, std::string_view content) {
  std::string path = join_path(scratch_folder(), name);
  require(write_all(create_file(path).value().get(), content), "the input can be saved");
  return path;
}

void require_same_with_crlf(std::string_view text,
                            const std::function<std::string(std::string_view)>& account_of) {
  const std::string account = account_of(text);
  if (!contains(text, "\r")) {
    const std::string other = account_of(replace_all(text, "\n", "\r\n"));
    require(other == account, fmt::format("CRLF changes nothing:\n{}\n{}", account, other));
  }
}

}  // namespace assay::fuzz
