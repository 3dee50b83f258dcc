#include "ecosystems/go/gotest/gotest_settings.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "base/fs/paths.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_settings_file = ".gotest.yml";
constexpr std::size_t k_max_settings_size = std::size_t{1} << 20;

/// A key that is missing or has no value reads as null.
YAML::Node yaml_member(const YAML::Node& map, const char* key) {
  return map.IsNull() || !map[key] ? YAML::Node() : map[key];
}

Result<GotestSettings> settings_in(const YAML::Node& top, const std::string& folder) {
  const YAML::Node bench = top.IsMap() ? yaml_member(top, "bench") : top;
  if (!bench.IsNull() && !bench.IsMap()) {
    return fail("it, and its `bench`, must hold keys with values");
  }
  GotestSettings settings{.tags = replace_all(yaml_member(top, "tags").Scalar(), " ", "")};
  if (const YAML::Node baseline = yaml_member(bench, "baseline"); !baseline.IsNull()) {
    if (!baseline.IsScalar()) {
      return fail("bench.baseline must be the name of a file");
    }
    settings.bench.baseline = baseline.Scalar().empty() ? "" : join_path(folder, baseline.Scalar());
  }
  if (const YAML::Node gate = yaml_member(bench, "gate"); !gate.IsNull()) {
    const double percent = parse_real(gate.Scalar()).value_or(-1);
    if (percent < 0) {
      return fail("bench.gate must be a number of percent, or 0 for no gate");
    }
    settings.bench.gate = percent == 0 ? std::nullopt : std::optional(percent);
  }
  return settings;
}

Result<GotestSettings> parse_settings(const std::string& text, const std::string& folder) {
  if (text.size() > k_max_settings_size) {
    return fail("it is larger than 1 MiB");
  }
  try {
    return settings_in(YAML::Load(text), folder);
  } catch (const YAML::DeepRecursion& error) {
    return fail("line {} is nested too deeply", error.mark.line + 1);
  } catch (const YAML::Exception& error) {
    return fail("line {} is not valid YAML ({})", error.mark.line + 1, error.msg);
  }
}

}  // namespace

Result<GotestSettings> read_gotest_settings(std::string folder, const std::string& module_folder) {
  for (; is_within(folder, module_folder); folder = std::string(parent_of(folder))) {
    if (const std::string path = join_path(folder, k_settings_file); is_file(path)) {
      return read_file(path)
          .and_then([&](const std::string& text) { return parse_settings(text, folder); })
          .map_error([&](const Error& error) { return Error{path + ": " + error.message}; });
    }
    if (folder == module_folder) {
      break;
    }
  }
  return GotestSettings();
}

}  // namespace assay::go
