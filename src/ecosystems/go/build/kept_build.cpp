#include "ecosystems/go/build/kept_build.hpp"

#include <algorithm>
#include <functional>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "model/packing.hpp"

namespace assay::go {

// The linker keeps a function, and its name, only if something can call it.
bool can_nest_tests(const std::string& binary) {
  constexpr std::string_view k_name = "testing.RunTests";
  const std::boyer_moore_horspool_searcher searcher(k_name.begin(), k_name.end());
  bool is_found = false;
  std::string seam;
  static_cast<void>(read_pieces(binary, [&](std::string_view piece) {
    seam.append(piece.substr(0, k_name.size()));
    is_found =
        contains(seam, k_name) || std::search(piece.begin(), piece.end(), searcher) != piece.end();
    seam = piece.substr(piece.size() - std::min(piece.size(), k_name.size()));
    return !is_found;
  }));
  return is_found;
}

void KeptBuild::keep(const std::string& built, const std::string& folder) {
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.type == FileType::file) {
      remove_all(join_path(folder, entry.name));
    }
  }
  const std::string name = to_hex(Hasher().add(built).value()) + ".test";
  if (make_folders(folder) && link_file(built, join_path(folder, name))) {
    binary = name;
    size = status_of(built).value_or(FileStatus()).size;
  }
}

std::string KeptBuild::encode() const {
  Packer out;
  out.text(binary).number(size).texts(flags).text(facts.goroot).texts(facts.ignored_files);
  out.number(facts.is_reusable ? 1 : 0).number(facts.shape).number(facts.has_includes ? 1 : 0);
  out.number(facts.allows_short_build ? 1 : 0);
  return out.number(harness).number(needs_no_binary ? 1 : 0).number(nests_tests ? 1 : 0).bytes();
}

KeptBuild KeptBuild::decode(std::string_view notes) {
  Unpacker in(notes);
  const KeptBuild build{
      in.text(),
      in.number(),
      in.texts(),
      {in.text(), in.texts(), in.number<bool>(), in.number(), in.number<bool>(), in.number<bool>()},
      in.number(),
      in.number<bool>(),
      in.number<bool>()};
  return in.ok() ? build : KeptBuild();
}

}  // namespace assay::go
