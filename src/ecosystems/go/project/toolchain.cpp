#include "ecosystems/go/project/toolchain.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay::go {
namespace {

/// The first version whose test binaries take all the flags that assay gives them.
constexpr int k_oldest_minor = 21;

}  // namespace

Result<Toolchain> find_toolchain(const Environment& environment) {
  const std::string goroot = value_of(environment, "GOROOT");
  auto go =
      goroot.empty() ? std::nullopt : find_program("go", {{"PATH", join_path(goroot, "bin")}});
  if (!go) {
    go = find_program("go", environment);
  }
  if (!go) {
    return fail("Go tests need the go command, which is not on PATH: install Go 1.{} or later",
                k_oldest_minor);
  }
  const std::string real = real_path(*go).value_or(*go);
  const std::string version =
      read_file(join_path(parent_of(parent_of(real)), "VERSION")).value_or("");
  std::string_view rest = version;
  if (!consume(rest, "go1.")) {
    return Toolchain{.go = *go, .is_wrapper = true};
  }
  const std::string_view minor =
      rest.substr(0, std::ranges::find_if_not(rest, is_digit) - rest.begin());
  if (parse_int(minor) < k_oldest_minor) {
    return fail("{} is Go 1.{}, and assay needs Go 1.{} or later: put a newer one first on PATH",
                *go, minor, k_oldest_minor);
  }
  return Toolchain{.go = *go};
}

}  // namespace assay::go
