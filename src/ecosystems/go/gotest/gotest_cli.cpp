#include "ecosystems/go/gotest/gotest_cli.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_gotest_command = "github.com/mvrahden/go-test/cmd/gotest";

Error too_old(std::string_view what, const Version& version) {
  return {fmt::format("{} v{}, and assay needs v{} or later to run suites through it: run `go {}`",
                      what, version.text(), k_least_gotest.text(),
                      join(tool_declaration("latest"), " "))};
}

}  // namespace

std::optional<Version> GotestUse::version() const {
  const auto parsed = Version::parse(pin);
  return parsed == Version() ? std::nullopt : parsed;
}

GotestUse gotest_use(const std::string& folder, const Environment& environment) {
  const std::string work_file = work_file_of(folder, environment);
  GotestUse use{.folder = folder};
  use.is_replaced = std::ranges::count(read_manifest(work_file).replaced, k_gotest_module) > 0;
  use.is_vendored =
      is_file(join_path(work_file.empty() ? folder : parent_of(work_file), "vendor/modules.txt"));
  for (const std::string& module : work_file.empty() ? Strings{folder} : used_folders(work_file)) {
    const Manifest manifest = read_manifest(join_path(module, "go.mod"));
    use.is_gotest_itself = use.is_gotest_itself || manifest.module == k_gotest_module;
    use.declares_tool =
        use.declares_tool || std::ranges::count(manifest.tools, k_gotest_command) > 0;
    use.is_replaced = use.is_replaced || std::ranges::count(manifest.replaced, k_gotest_module) > 0;
    const auto pin = manifest.requirements.find(k_gotest_module);
    if (pin != manifest.requirements.end() &&
        Version::parse(pin->second) > Version::parse(use.pin)) {
      use.pin = pin->second;
      use.folder = module;
    }
  }
  return use;
}

Result<GotestCli> choose_gotest(const GotestUse& use, const std::string& go,
                                const std::string& setting) {
  const std::string package(k_gotest_command);
  if (!setting.empty()) {
    return GotestCli{{setting}, "the one that the setting `gotest` names", true};
  }
  if (use.is_gotest_itself) {
    return GotestCli{{go, "run", package}, "this workspace's own"};
  }
  if (use.declares_tool) {
    return GotestCli{{go, "tool", package}, "the tool that go.mod declares", true};
  }
  if (use.is_replaced) {
    return GotestCli{{go, "run", package}, "the one that a replace directive names", true};
  }
  if (use.pin.empty()) {
    return GotestCli{{go, "run", package + "@latest"}, "the latest, as no module requires one"};
  }
  if (const Version version = use.version().value_or(Version()); version < k_least_gotest) {
    return fail(too_old("go.mod pins gotest at", version));
  }
  return GotestCli{.command = {go, "run", package + "@" + use.pin},
                   .origin = "the version that go.mod pins",
                   .could_be_tool = !use.is_vendored};
}

Result<> check_gotest_version(const GotestCli& cli, std::string_view printed) {
  // One that was built from a folder has no number.
  static const Regex form(R"((?m)^gotest (v\d+\.\d+\.\d+)?)");
  const auto groups = form.find(printed);
  if (!groups) {
    return fail("`{} version` does not answer as gotest does: {}", join(cli.command, " "),
                trim(printed));
  }
  const auto version = Version::parse(groups->at(1));
  if (version && version != Version() && version < k_least_gotest) {
    return fail(too_old(fmt::format("gotest, {}, is", cli.origin), *version));
  }
  return {};
}

Strings tool_declaration(std::string_view version) {
  return {"get", "-tool", fmt::format("{}@{}", k_gotest_command, version)};
}

}  // namespace assay::go
