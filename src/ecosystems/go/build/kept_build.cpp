#include "ecosystems/go/build/kept_build.hpp"

#include "model/packing.hpp"

namespace assay::go {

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
