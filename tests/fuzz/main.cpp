// libFuzzer's entry points. It leaves alone the arguments that start with `--`.
//
//   fuzzer                                 names the targets
//   fuzzer --target=NAME CORPUS [-flag...] adds the seeds to CORPUS, and fuzzes from it
//   fuzzer --target=NAME FILE              replays a finding
//
// It is started in the checkout, where the seeds are.

#include <cstdint>
#include <cstdlib>
#include <span>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "fuzz/target.hpp"

namespace {

void (*chosen_check)(std::string_view) = nullptr;

void plant_seeds(const assay::fuzz::Target& target, const std::string& corpus) {
  for (int number = 0; const std::string& seed : target.seeds(assay::real_path(".").value())) {
    assay::fuzz::require(
        assay::write_file(fmt::format("{}/seed-{}", corpus, ++number), seed).has_value(),
        "the corpus can be written");
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  const std::span arguments(*values + 1, *count - 1);
  const assay::fuzz::Targets targets = assay::fuzz::all_targets();
  for (const assay::fuzz::Target& target : targets) {
    if (!arguments.empty() && arguments[0] == fmt::format("--target={}", target.name)) {
      chosen_check = target.check;
      if (arguments.size() > 1 && assay::is_folder(arguments[1])) {
        plant_seeds(target, arguments[1]);
      }
      return 0;
    }
  }
  for (const assay::fuzz::Target& target : targets) {
    fmt::print("{}\n", target.name);
  }
  std::exit(arguments.empty() ? 0 : 2);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen_check({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
