#include "ecosystems/dotnet/project/global_json.hpp"

#include <array>
#include <tuple>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/project/commented_json.hpp"
#include "ecosystems/dotnet/project/layout.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_patches_per_band = 100;

struct SdkVersion {
  /// Major, minor, feature band and patch.
  std::array<int, 4> numbers{};
  bool is_release = true;
  std::string label;

  auto operator<=>(const SdkVersion&) const = default;
};

std::optional<SdkVersion> sdk_version(std::string_view text) {
  static const Regex form(R"(^(\d{1,6})\.(\d{1,6})\.(\d{1,6})(-[^+]+)?(?:\+.+)?$)");
  const auto groups = form.find(text);
  if (!groups) {
    return std::nullopt;
  }
  const auto part = [&](std::size_t index) { return parse_int(groups->at(index)).value_or(0); };
  return SdkVersion{{part(1), part(2), part(3) / k_patches_per_band, part(3) % k_patches_per_band},
                    groups->at(4).empty(),
                    std::string(groups->at(4))};
}

Json global_json(const std::string& file) {
  return file.empty() ? Json() : read_commented_json(file).value_or(CommentedJson()).value;
}

}  // namespace

bool chooses_testing_platform(const std::string& project) {
  return lowercase(global_json(nearest_file(project, "global.json"))["test"]["runner"].text()) ==
         "microsoft.testing.platform";
}

bool accepts_sdk(const Json& sdk, std::string_view version) {
  const auto wanted = sdk_version(sdk["version"].text());
  const auto found = sdk_version(version);
  const std::string written = lowercase(sdk["rollForward"].text());
  std::string_view policy = written;
  consume(policy, "latest");
  // `dotnet` passes over a file that it cannot make sense of.
  const bool is_understood =
      is_one_of(policy, {"", "disable", "patch", "feature", "minor", "major"}) &&
      (wanted ? wanted->numbers[2] > 0 : !sdk["version"].exists());
  if (!found || !is_understood) {
    return found.has_value();
  }
  if (!found->is_release && sdk["allowPrerelease"].is_false() && (!wanted || wanted->is_release)) {
    return false;
  }
  if (!wanted || policy == "disable") {
    return !wanted || found == wanted;
  }
  // Each policy lets one more of the numbers differ.
  constexpr std::array<std::string_view, 3> k_loose{"major", "minor", "feature"};
  const auto fixed = std::ranges::find(k_loose, policy) - k_loose.begin();
  return found >= wanted && std::equal(found->numbers.begin(), found->numbers.begin() + fixed,
                                       wanted->numbers.begin());
}

Result<> check_pinned_sdk(const std::string& project, const Installation& installation,
                          const std::string& root) {
  const std::string file = nearest_file(project, "global.json");
  const Json sdk = global_json(file)["sdk"];
  const std::string home(parent_of(installation.program));
  // Nothing shows which SDKs a wrapper script leads to.
  if (!sdk.exists() || !is_folder(join_path(home, "sdk"))) {
    return {};
  }
  Strings installed;
  for (const std::string& place : sdk["paths"].exists() ? sdk["paths"].texts() : Strings{home}) {
    const std::string folder = place == "$host$" ? home : join_path(parent_of(file), place);
    for (const FolderEntry& entry : list_folder(join_path(folder, "sdk"))) {
      if (accepts_sdk(sdk, entry.name)) {
        return {};
      }
      installed.push_back(entry.name);
    }
  }
  return fail(
      "{} asks for the .NET SDK {}, and none that is installed will do ({}): install it, or change "
      "`version` or `rollForward` there",
      shorten_path(file, root), sdk["version"].text(),
      installed.empty() ? "none is in its `paths`" : join(installed, ", "));
}

}  // namespace assay::dotnet
