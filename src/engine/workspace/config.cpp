#include "engine/workspace/config.hpp"

#include <algorithm>

#include "engine/workspace/toml.hpp"
#include "interfaces/ecosystem.hpp"

namespace assay {
namespace {

constexpr std::size_t k_max_config_size = std::size_t{1} << 20;
/// toml++ limits nested values, but recurses once for each part of a dotted key.
constexpr std::ptrdiff_t k_max_config_dots = 10'000;

/// Reads values and keeps the first complaint.
class Reader {
 public:
  /// `option` has given the values, if no file has.
  explicit Reader(std::string_view option) : m_option(option) {}

  [[nodiscard]] const Result<>& status() const { return m_status; }

  void complain(const toml::node& node, std::string_view complaint) {
    if (m_status) {
      m_status = m_option.empty()
                     ? fail("{}:{}: {}", k_config_file, node.source().begin.line, complaint)
                     : fail("{}: {}", m_option, complaint);
    }
  }

  void unknown(const toml::node& node, std::string_view name, const Strings& known) {
    complain(node, fmt::format("unknown key '{}': use one of {}", name, join(known, ", ")));
  }

  std::string text(const toml::node& node, std::string_view name) {
    if (!node.is_string()) {
      complain(node, fmt::format("{} must be a string, in quotes", name));
    }
    return node.value_or("");
  }

  bool flag(const toml::node& node, std::string_view name) {
    if (!node.is_boolean()) {
      complain(node, fmt::format("{} must be true or false", name));
    }
    return node.value_or(false);
  }

  int number(const toml::node& node, std::string_view name, int low, int high) {
    const auto value = node.value_exact<std::int64_t>().value_or(low - 1);
    if (value < low || value > high) {
      complain(node, fmt::format("{} must be a whole number from {} to {}", name, low, high));
    }
    return static_cast<int>(value);
  }

  Strings list(const toml::node& node, std::string_view name) {
    const toml::array* array = node.as_array();
    if (array == nullptr || (!array->empty() && !array->is_homogeneous<std::string>())) {
      complain(node, fmt::format(R"({} must be a list of strings, such as ["a", "b"])", name));
      return {};
    }
    Strings items;
    for (const toml::node& item : *array) {
      items.emplace_back(item.value_or(""));
    }
    return items;
  }

  double percentage(const toml::node& node, std::string_view name) {
    const double value = node.is_number() ? node.value_or(-1.0) : -1;
    if (!is_percentage(value)) {
      complain(node, fmt::format("{} must be a number from 0 to 100", name));
    }
    return value;
  }

  Duration duration(const toml::node& node, std::string_view name) {
    if (!node.is_string()) {
      complain(node, fmt::format(R"({} must be a duration in quotes, such as "30s")", name));
    }
    const auto value = parse_duration(node.value_or("0"));
    if (!value) {
      complain(node, value.error().message);
    }
    return value.value_or(Duration());
  }

  const toml::table& section(const toml::node& node, std::string_view name) {
    if (!node.is_table()) {
      complain(node, fmt::format("{0} must be a section: put its keys under [{0}]", name));
    }
    return node.is_table() ? *node.as_table() : m_empty;
  }

 private:
  std::string_view m_option;
  Result<> m_status;
  toml::table m_empty;
};

Settings read_settings(Reader& reader, const toml::table& section, const Ecosystem& ecosystem) {
  const auto specs = ecosystem.settings;
  Settings settings;
  for (const auto& [key, node] : section) {
    const std::string name = fmt::format("{}.{}", ecosystem.name, key.str());
    const auto spec = std::ranges::find(specs, key.str(), &SettingSpec::name);
    if (spec == specs.end()) {
      Strings known;
      for (const SettingSpec& each : specs) {
        known.emplace_back(each.name);
      }
      reader.unknown(node, name, known);
    } else if (spec->type == SettingSpec::Type::text) {
      settings.values.emplace(key.str(), reader.text(node, name));
    } else if (spec->type == SettingSpec::Type::list) {
      settings.values.emplace(key.str(), reader.list(node, name));
    } else {
      settings.values.emplace(key.str(), reader.flag(node, name));
    }
  }
  return settings;
}

Quarantine read_quarantine(Reader& reader, const toml::table& section) {
  Quarantine quarantine;
  for (const auto& [id, node] : section) {
    const std::string reason = node.value_or("");
    if (!project_of(id.str()) || trim(reason).empty()) {
      reader.complain(node, fmt::format(R"(write "ID" = "the reason" for '{}', with an id from )"
                                        "`assay list --ids`",
                                        id.str()));
    }
    quarantine.reasons.emplace(id.str(), reason);
  }
  return quarantine;
}

Result<Config> read_config(const toml::table& table, std::string_view option = "") {
  Config config;
  Reader reader(option);
  Strings known{"exclude", "affects_nothing", "timeout", "retries",
                "jobs",    "min_coverage",    "[env]",   "[quarantine]"};
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    const toml::node* node = table.get(ecosystem.name);
    config.ecosystems.emplace(
        ecosystem.name,
        node == nullptr ? Settings()
                        : read_settings(reader, reader.section(*node, ecosystem.name), ecosystem));
    known.push_back(fmt::format("[{}]", ecosystem.name));
  }
  for (const auto& [key, node] : table) {
    const std::string_view name = key.str();
    if (name == "exclude") {
      config.exclude = reader.list(node, name);
    } else if (name == "affects_nothing") {
      config.affects_nothing = reader.list(node, name);
    } else if (name == "timeout") {
      config.timeout = reader.duration(node, name);
    } else if (name == "retries") {
      config.retries = reader.number(node, name, 0, k_max_retries);
    } else if (name == "jobs") {
      config.jobs = reader.number(node, name, 1, k_max_jobs);
    } else if (name == "min_coverage") {
      config.min_coverage = reader.percentage(node, name);
    } else if (name == "quarantine") {
      config.quarantine = read_quarantine(reader, reader.section(node, name));
    } else if (name == "env") {
      for (const auto& [variable, value] : reader.section(node, name)) {
        if (variable.empty() || contains(variable.str(), "=")) {
          reader.complain(value, fmt::format("'{}' cannot name a variable: write NAME = \"value\"",
                                             variable.str()));
        }
        config.environment.emplace(variable.str(),
                                   reader.text(value, fmt::format("env.{}", variable.str())));
      }
    } else if (!config.ecosystems.contains(name)) {
      reader.unknown(node, name, known);
    }
  }
  if (!reader.status()) {
    return fail(reader.status().error());
  }
  return config;
}

/// Numbers and keys that are not known count as flags here, since TOML has to read their values.
SettingSpec::Type type_of(std::string_view section, std::string_view key) {
  using enum SettingSpec::Type;
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    const auto spec = std::ranges::find(ecosystem.settings, key, &SettingSpec::name);
    if (ecosystem.name == section && spec != ecosystem.settings.end()) {
      return spec->type;
    }
  }
  if (!section.empty() || key == "timeout") {
    return text;
  }
  return is_one_of(key, {"exclude", "affects_nothing"}) ? list : flag;
}

void assign(toml::table& table, std::string_view key, SettingSpec::Type type,
            const std::string& value) {
  using enum SettingSpec::Type;
  if (type == list && !value.starts_with('[')) {
    table.insert(key, toml::array{value});
    return;
  }
  table.insert_or_assign(key, value);
  try {
    if (type != text && !contains(value, "\n")) {
      table.insert_or_assign(key, *toml::parse("value = " + value).get("value"));
    }
  } catch (const toml::parse_error&) {
    // Reading the table names the type that is wanted.
    return;
  }
}

}  // namespace

Result<Config> parse_assignments(const Strings& assignments) {
  Config config;
  for (const std::string& assignment : assignments) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string::npos) {
      return fail("--set takes KEY=VALUE, such as go.flags=-short, not '{}'", assignment);
    }
    const std::string name = assignment.substr(0, sign);
    const std::size_t dot = name.find('.');
    const std::string section = dot == std::string::npos ? "" : name.substr(0, dot);
    const std::string key = name.substr(dot + 1);
    const std::string value = assignment.substr(sign + 1);
    toml::table own;
    assign(own, key, type_of(section, key), value);
    Result<Config> read = read_config(section.empty() ? own : toml::table{{section, own}}, "--set");
    if (!read) {
      return read;
    }
    config.take(*read, !value.starts_with('['));
  }
  return config;
}

void Config::take(const Config& overrides, bool extends_lists) {
  for (Strings Config::* list : {&Config::exclude, &Config::affects_nothing}) {
    if (!(overrides.*list).empty()) {
      (this->*list).resize(extends_lists ? (this->*list).size() : 0);
      append(this->*list, overrides.*list);
    }
  }
  for (const auto& [id, reason] : overrides.quarantine.reasons) {
    quarantine.reasons[id] = reason;
  }
  min_coverage = overrides.min_coverage ? overrides.min_coverage : min_coverage;
  timeout = overrides.timeout ? overrides.timeout : timeout;
  retries = overrides.retries ? overrides.retries : retries;
  jobs = overrides.jobs ? overrides.jobs : jobs;
  for (const auto& [name, value] : overrides.environment) {
    environment[name] = value;
  }
  for (const auto& [ecosystem, settings] : overrides.ecosystems) {
    ecosystems[ecosystem].take(settings, extends_lists);
  }
}

Result<Config> parse_config(std::string_view text) {
  if (text.size() > k_max_config_size) {
    return fail("{} is larger than 1 MiB: is it the right file?", k_config_file);
  }
  if (std::ranges::count(text, '.') > k_max_config_dots) {
    return fail(
        "{} has more than 10,000 dots, so its keys could nest too deeply: is it the right file?",
        k_config_file);
  }
  try {
    return read_config(toml::parse(text));
  } catch (const toml::parse_error& error) {
    return fail("{}:{}: this is not valid TOML ({}). Correct the line, or remove the file",
                k_config_file, error.source().begin.line, error.description());
  }
}

}  // namespace assay
