#include "ecosystems/dotnet/project/run_command.hpp"

#include "base/fs/files.hpp"
#include "ecosystems/dotnet/project/commented_json.hpp"

namespace assay::dotnet {
namespace {

/// `%NAME%` stays if no such variable is set.
std::string with_variables(std::string_view text, const Environment& environment) {
  std::string expanded;
  while (!text.empty()) {
    const std::size_t next = std::min(text.find('%', 1), text.size());
    const auto variable = text.front() == '%' && next < text.size()
                              ? environment.find(text.substr(1, next - 1))
                              : environment.end();
    const bool is_set = variable != environment.end();
    expanded += is_set ? variable->second : text.substr(0, next);
    text.remove_prefix(next + (is_set ? 1 : 0));
  }
  return expanded;
}

Json first_profile(const CommentedJson& settings) {
  for (const std::string& name : settings.inner_names) {
    Json profile = settings.value["profiles"][name];
    if (is_one_of(profile["commandName"].text(), {"Project", "Executable"})) {
      return profile;
    }
  }
  return {};
}

}  // namespace

Strings split_command_line(std::string_view line) {
  Strings words;
  bool is_in_word = false;
  bool is_quoted = false;
  while (!line.empty()) {
    if (!is_quoted && trim(line.substr(0, 1)).empty()) {
      is_in_word = false;
      line.remove_prefix(1);
      continue;
    }
    std::string& word = std::exchange(is_in_word, true) ? words.back() : words.emplace_back();
    const std::size_t slashes = std::min(line.find_first_not_of('\\'), line.size());
    if (slashes > 0) {
      // Only before a quote do backslashes escape: each other, and then the quote.
      line.remove_prefix(slashes);
      word.append(line.starts_with('"') ? slashes / 2 : slashes, '\\');
      word += slashes % 2 == 1 && consume(line, "\"") ? "\"" : "";
    } else if (is_quoted && consume(line, "\"\"")) {
      word += '"';
    } else if (consume(line, "\"")) {
      is_quoted = !is_quoted;
    } else {
      word += line.front();
      line.remove_prefix(1);
    }
  }
  return words;
}

RunCommand run_command_of(const BuildReport& report, const std::string& dotnet) {
  const RunProperties& run = report.run;
  RunCommand command{.start = {run.command == "dotnet" ? dotnet : run.command},
                     .arguments = split_command_line(run.arguments),
                     .folder = run.folder};
  Strings& words = command.arguments;
  if (run.command.empty()) {
    command.start = {dotnet, report.assembly};
  } else if (const auto own = std::ranges::find(words, report.assembly); own != words.end()) {
    command.start.insert(command.start.end(), words.begin(), own + 1);
    words.erase(words.begin(), own + 1);
  }
  // Older versions of the platform do not add them to the others.
  if (report.is_platform_application && !contains(run.arguments, run.platform_arguments)) {
    append(words, split_command_line(run.platform_arguments));
  }
  return command;
}

Result<> apply_launch_profile(RunCommand& command, const RunProperties& properties,
                              const Environment& environment) {
  const auto file = std::ranges::find_if(properties.launch_settings, is_file);
  if (file == properties.launch_settings.end()) {
    return {};
  }
  const Result<CommentedJson> settings = read_commented_json(*file);
  if (!settings) {
    return fail("{} is not applied, as it cannot be read: {}", *file, settings.error().message);
  }
  if (const Json profile = first_profile(*settings); profile["commandName"].text() == "Project") {
    append(command.arguments,
           split_command_line(with_variables(profile["commandLineArgs"].text(), environment)));
    for (const auto& [name, value] : profile["environmentVariables"].members()) {
      command.variables[name] = with_variables(value.text(), environment);
    }
  }
  return {};
}

}  // namespace assay::dotnet
