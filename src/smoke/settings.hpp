// The section `smoke` of assay.toml.
#pragma once

#include <vector>

#include "model/settings.hpp"
#include "smoke/records.hpp"

namespace assay::smoke {

constexpr std::string_view k_settings_section = "smoke";

std::vector<SettingSpec> setting_specs();
/// Fills in what the options leave out, but for the profile.
Result<> complete_from(const Settings& settings, SmokeOptions& options);
/// A bare number is of milliseconds. An error is a clause.
Result<Duration> parse_call_limit(std::string_view text);

}  // namespace assay::smoke
