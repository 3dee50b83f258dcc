#include <algorithm>

#include "cli/commands.hpp"
#include "engine/workspace/doctor.hpp"
#include "report/tree/list_text.hpp"

namespace assay::cli {

Result<ExitCode> doctor_command(const Invocation& invocation) {
  const auto findings = examine(invocation.workspace);
  invocation.console.write(Stream::output,
                           findings_as_text(findings, invocation.style(Stream::output)));
  return std::ranges::count(findings, DoctorLine::Level::problem, &DoctorLine::level) > 0
             ? ExitCode::cannot_run
             : ExitCode::passed;
}

}  // namespace assay::cli
