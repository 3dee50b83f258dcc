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

std::string_view as_json(Agreement agreement) {
  constexpr std::array<std::string_view, 3> k_values{"null", "true", "false"};
  return k_values.at(static_cast<std::size_t>(agreement));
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

std::string label_of(Agreement agreement, const Style& style) {
  if (agreement == Agreement::unclear) {
    return style.paint(Colour::yellow, "UNCLEAR");
  }
  return agreement == Agreement::agrees ? style.paint(Colour::green, "AGREE  ")
                                        : style.paint(Colour::red, "DIFFER ");
}

std::string what_was_compared(const CommandComparison& command) {
  if (!command.report_error.empty()) {
    return fmt::format("only the exit codes are compared, as its report cannot be read at {}",
                       printable(command.report_error));
  }
  if (!command.named_tests) {
    return "it reported no tests by name, so only the exit codes are compared";
  }
  std::string text = count_of(*command.named_tests, "test") + " compared by name";
  if (command.unreached_tests > 0) {
    text += fmt::format("; it gave up before {} more", command.unreached_tests);
  }
  return text;
}

std::string command_as_text(const CommandComparison& command, const Style& style) {
  std::string text = fmt::format("{} {}\n  in {}: exit code {} after {}; {}\n",
                                 label_of(command.agreement(), style), printable(command.command),
                                 style.path(command.folder), command.exit_code,
                                 format_duration(command.duration), what_was_compared(command));
  for (const Difference& difference : command.differences) {
    text += difference_line(difference, style);
  }
  // Nothing else says why it has failed, or has run no test.
  if (command.named_tests ? *command.named_tests == 0 : command.exit_code != 0) {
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
  const std::size_t unclear = verification.count(Agreement::unclear);
  return text + fmt::format("\nassay agrees with {} of {}{}. Without assay: {}. With assay: {}.\n",
                            verification.count(Agreement::agrees),
                            count_of(verification.commands.size(), "command"),
                            unclear == 0 ? "" : fmt::format(", and cannot tell for {}", unclear),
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
            .number("unreachedTests", command.unreached_tests)
            .text_or_null("reportError", command.report_error)
            .raw("agrees", as_json(command.agreement()))
            .raw("differences", differences.json())
            .line();
  }
  return lines + JsonObject()
                     .text("type", "verification")
                     .number("schemaVersion", k_schema_version)
                     .raw("agrees", as_json(verification.agreement()))
                     .milliseconds("nativeMs", native_duration(verification))
                     .milliseconds("assayMs", verification.duration)
                     .line();
}

}  // namespace assay
