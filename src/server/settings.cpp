#include "server/settings.hpp"

#include "interfaces/ecosystem.hpp"

namespace assay::server {
namespace {

/// `buildFlags` for `build_flags`.
std::string camel_case(std::string_view name) {
  std::string camel;
  for (const std::string_view word : split(name, '_')) {
    camel += camel.empty() ? std::string(word) : capitalised(word);
  }
  return camel;
}

Result<> read_setting(const Json& section, const Ecosystem& ecosystem, const SettingSpec& spec,
                      Settings& settings) {
  const std::string name(spec.name);
  const Json value = section[ecosystem.name][camel_case(name)];
  const auto wrong = [&](std::string_view wanted) {
    return fail("the setting assay.{}.{} must be {}", ecosystem.name, camel_case(name), wanted);
  };
  if (is_one_of(value.dump(), {"null", "[]", R"("")"})) {
    return {};
  }
  if (spec.type == SettingSpec::Type::flag) {
    settings.values[name] = value.is_true();
    return value.is_true() || value.is_false() ? Result<>() : wrong("true or false");
  }
  if (spec.type == SettingSpec::Type::text) {
    settings.values[name] = value.text();
    return value.is_text() ? Result<>() : wrong("a string");
  }
  settings.values[name] = value.texts();
  return value.is_text() || (value.is_array() && std::ranges::all_of(value.items(), &Json::is_text))
             ? Result<>()
             : wrong("a list of strings");
}

Result<> read_count(const Json& section, std::string_view name, int least, int most,
                    std::optional<int>& count) {
  const Json value = section[name];
  if (value.is_null()) {
    return {};
  }
  count = value.integer();
  return value.is_number() && value.number() == *count && *count >= least && *count <= most
             ? Result<>()
             : fail("the setting assay.{} must be a whole number from {} to {}", name, least, most);
}

}  // namespace

Result<> read_duration(const Json& value, std::string_view name,
                       std::optional<Duration>& duration) {
  if (value.is_null() || (value.is_text() && value.text().empty())) {
    return {};
  }
  const Result<Duration> read = parse_duration(value.is_text() ? value.text() : value.dump());
  if (!read) {
    return fail("{}: {}", name, read.error().message);
  }
  duration = *read;
  return {};
}

Result<EditorSettings> read_settings(const Json& section) {
  EditorSettings settings;
  for (const auto& [name, value] : section["env"].members()) {
    if (!value.is_text()) {
      return fail("the setting assay.env.{} must be a string, in quotes", name);
    }
    settings.overrides.environment[name] = value.text();
  }
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    Settings& own = settings.overrides.ecosystems[std::string(ecosystem.name)];
    for (const SettingSpec& spec : ecosystem.settings) {
      if (const Result<> read = read_setting(section, ecosystem, spec, own); !read) {
        return fail(read.error());
      }
    }
  }
  Config& overrides = settings.overrides;
  std::optional<Duration> idle_limit;
  return read_duration(section["idleTimeout"], "the setting assay.idleTimeout", idle_limit)
      .and_then([&] {
        return read_duration(section["fuzz"]["for"], "the setting assay.fuzz.for",
                             settings.fuzz_budget);
      })
      .and_then([&] {
        return read_duration(section["timeout"], "the setting assay.timeout", overrides.timeout);
      })
      .and_then([&] { return read_count(section, "retries", 0, k_max_retries, overrides.retries); })
      .and_then([&] { return read_count(section, "jobs", 1, k_max_jobs, overrides.jobs); })
      .map([&] {
        settings.idle_limit = idle_limit.value_or(settings.idle_limit);
        return settings;
      });
}

}  // namespace assay::server
