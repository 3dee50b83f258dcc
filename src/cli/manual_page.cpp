#include "cli/manual_page.hpp"

#include "base/result.hpp"

namespace assay::cli {
namespace {

/// Text that roff neither obeys nor makes typographic, so that a command can be pasted.
std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '\'' ? "\\(aq"
               : c == '`'  ? "\\(ga"
               : c == '~'  ? "\\(ti"
               : c == '^'  ? "\\(ha"
               : c == '|'  ? "|\\:"
                           : std::string(1, c);
  }
  return escaped;
}

std::string roff_bold(std::string_view text) {
  return "\\fB" + roff_text(text) + "\\fR";
}

std::string roff_italic(std::string_view text) {
  return "\\fI" + roff_text(text) + "\\fR";
}

std::string roff_entry(const std::string& term, std::string_view meaning) {
  return fmt::format(".TP\n{}\n{}\n", term, meaning.empty() ? "\\&" : roff_text(meaning));
}

std::string roff_prose(std::string_view text) {
  std::string roff;
  bool is_in_paragraph = false;
  for (std::string_view line : split_lines(text)) {
    if (consume(line, "  ")) {
      const std::size_t gap = std::min(line.find("  "), line.size());
      roff += roff_entry(roff_bold(line.substr(0, gap)), trim(line.substr(gap)));
      is_in_paragraph = false;
    } else if (line.empty()) {
      is_in_paragraph = false;
    } else {
      roff += (is_in_paragraph || roff.empty() ? "" : ".PP\n") + roff_text(line) + "\n";
      is_in_paragraph = true;
    }
  }
  return roff;
}

std::string roff_options(const CommandOutline& command) {
  std::string roff;
  for (const OptionOutline& option : command.options) {
    const std::string value =
        option.placeholder.empty() ? "" : " " + roff_italic(option.placeholder);
    roff += roff_entry(roff_bold(join(option.names, ", ")) + value, option.help);
  }
  return roff;
}

std::string roff_command(const CommandOutline& command, const CommandOutline& parent) {
  std::string roff = ".SS " + roff_text(command.name);
  std::string operand_entry;
  if (const auto& operand = command.operand) {
    const std::string usage = operand->placeholder + (operand->takes_many ? "..." : "");
    roff += " " + roff_text(operand->is_required ? usage : "[" + usage + "]");
    operand_entry = roff_entry(roff_italic(operand->placeholder), operand->help);
  }
  roff += "\n" + roff_text(command.summary) + ".\n" + operand_entry + roff_options(command);
  if (!command.notes.empty() && command.notes != parent.notes) {
    roff += ".PP\n" + roff_prose(command.notes);
  }
  for (const CommandOutline& child : command.commands) {
    roff += roff_command(child, command);
  }
  return roff;
}

}  // namespace

std::string write_manual_page(const CommandOutline& program, const ManualProse& prose) {
  std::string_view summary = program.summary;
  consume(summary, program.name + " ");
  std::string_view examples = program.notes;
  consume(examples, "Examples:\n");
  std::string roff = fmt::format(
      R"(.TH ASSAY 1 "" "assay {version}" "User Commands"
.nh
.ad l
.SH NAME
assay \- {summary}
.SH SYNOPSIS
\fBassay\fR [\fB\-C\fR \fIDIR\fR] \fICOMMAND\fR [\fISELECTION\fR] [\fIOPTIONS\fR]
.SH DESCRIPTION
{description}.SH OPTIONS
{options}.SH EXAMPLES
{examples}.SH COMMANDS
)",
      fmt::arg("version", prose.version), fmt::arg("summary", roff_text(summary)),
      fmt::arg("description", roff_prose(prose.description)),
      fmt::arg("options", roff_options(program)), fmt::arg("examples", roff_prose(examples)));
  for (const CommandOutline& command : program.commands) {
    roff += roff_command(command, program);
  }
  for (const ManualProse::Section& section : prose.sections) {
    roff += fmt::format(".SH {}\n{}", section.title, roff_prose(section.text));
  }
  return roff;
}

}  // namespace assay::cli
