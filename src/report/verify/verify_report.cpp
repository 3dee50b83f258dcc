#include "report/verify/verify_report.hpp"

#include <array>

#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "report/run/json_report.hpp"

namespace assay {
namespace {

std::string_view name_of_type(Difference::Type type) {
  constexpr std::array<std::string_view, 4> k_names{"exit-code", "missing", "extra", "different"};
  return k_names.at(static_cast<std::size_t>(type));
}

Duration native_duration(const Verification& verification) {
  Duration sum{};
  for (const CommandComparison& command : verification.commands) {
    sum += command.duration;
  }
  return sum;
}

std::string difference_line(const Difference& difference, const Style& style) {
  const auto word = [](std::optional<Verdict> verdict) {
    return verdict ? name_of(*verdict) : "absent";
  };
  const std::string_view label = difference.is_flaky ? "flaky" : name_of_type(difference.type);
  return fmt::format(
      "  {} {}: {} there, {} in assay\n",
      style.paint(difference.is_flaky ? Colour::yellow : Colour::red, fmt::format("{:9}", label)),
      printable(join(difference.path, " > ")), word(difference.native), word(difference.own));
}

std::string label_of(const CommandComparison& command, const Style& style) {
  if (command.is_empty()) {
    return style.paint(Colour::yellow, "EMPTY ");
  }
  return command.agrees() ? style.paint(Colour::green, "AGREE ")
                          : style.paint(Colour::red, "DIFFER");
}

std::string command_as_text(const CommandComparison& command, const Style& style) {
  std::string text = fmt::format(
      "{} {}\n  in {}: exit code {} after {}; {}\n", label_of(command, style),
      printable(command.command), style.path(command.folder), command.exit_code,
      format_duration(command.duration),
      command.named_tests ? count_of(*command.named_tests, "test") + " compared by name"
                          : "it reported no tests by name, so only the exit codes are compared");
  for (const Difference& difference : command.differences) {
    text += difference_line(difference, style);
  }
  // Without a report, nothing else says why it has failed.
  if (command.exit_code != 0 && command.named_tests.value_or(0) == 0) {
    for (const std::string_view line : split_lines(trim(command.output))) {
      text += style.paint(Colour::dim, "    " + printable(line)) + "\n";
    }
  }
  return text;
}

}  // namespace

std::string verification_as_text(const Verification& verification, const Style& style) {
  std::string text;
  for (const CommandComparison& command : verification.commands) {
    text += command_as_text(command, style);
  }
  const auto empty = std::ranges::count_if(verification.commands, &CommandComparison::is_empty);
  const auto agreeing = std::ranges::count_if(verification.commands, &CommandComparison::agrees);
  return text + fmt::format("\nassay agrees with {} of {}{}. Without assay: {}. With assay: {}.\n",
                            agreeing - empty, count_of(verification.commands.size(), "command"),
                            empty == 0 ? "" : fmt::format(", and {} ran no test", empty),
                            format_duration(native_duration(verification)),
                            format_duration(verification.duration));
}

std::string verification_as_json(const Verification& verification) {
  const auto word = [](std::optional<Verdict> verdict) { return verdict ? name_of(*verdict) : ""; };
  std::string lines;
  for (const CommandComparison& command : verification.commands) {
    JsonArray differences;
    for (const Difference& difference : command.differences) {
      differences.add(JsonObject()
                          .text("kind", name_of_type(difference.type))
                          .text("id", difference.id)
                          .texts("path", difference.path)
                          .text_or_null("native", word(difference.native))
                          .text_or_null("assay", word(difference.own))
                          .flag("flaky", difference.is_flaky));
    }
    lines +=
        JsonObject()
            .text("type", "comparison")
            .text("command", command.command)
            .text("folder", command.folder)
            .number("exitCode", command.exit_code)
            .milliseconds("durationMs", command.duration)
            .raw("namedTests", command.named_tests ? std::to_string(*command.named_tests) : "null")
            .flag("agrees", command.agrees())
            .raw("differences", differences.json())
            .line();
  }
  return lines + JsonObject()
                     .text("type", "verification")
                     .number("schemaVersion", k_schema_version)
                     .flag("agrees", verification.agrees())
                     .milliseconds("nativeMs", native_duration(verification))
                     .milliseconds("assayMs", verification.duration)
                     .line();
}

}  // namespace assay
