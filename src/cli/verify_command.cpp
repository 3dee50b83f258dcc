#include "cli/commands.hpp"
#include "engine/verify/verify.hpp"
#include "report/verify/verify_report.hpp"

namespace assay::cli {
namespace {

class Remarks final : public RunObserver {
 public:
  explicit Remarks(const Invocation& invocation) : m_invocation(invocation) {}

  void on_notice(std::string_view message) override { complain(m_invocation.console, message); }
  /// A rerun would give each of them again.
  void on_warning(std::string_view message) override {
    if (m_given.emplace(message).second) {
      m_invocation.warn(message);
    }
  }

 private:
  const Invocation& m_invocation;
  std::set<std::string> m_given;
};

}  // namespace

Result<ExitCode> verify_command(const Invocation& invocation) {
  Result<LoadedRun> loaded = load_now(invocation.request());
  if (!loaded) {
    return fail(loaded.error());
  }
  Verification verification;
  Remarks remarks(invocation);
  const Service::Work verify = std::bind_front(verify_tests, std::ref(verification));
  return invocation.run(*loaded, remarks, verify).map([&](const RunOutcome& outcome) {
    if (outcome.interrupted) {
      return ExitCode::interrupted;
    }
    if (outcome.has_mismatch()) {
      invocation.explain_no_match(outcome.unmatched, outcome.has_projects);
      return ExitCode::no_match;
    }
    invocation.console.write(
        Stream::output, invocation.arguments.json
                            ? verification_as_json(verification)
                            : verification_as_text(verification, invocation.style(Stream::output)));
    if (verification.agreement() == Agreement::unclear) {
      return ExitCode::no_match;
    }
    return verification.agreement() == Agreement::agrees ? ExitCode::passed : ExitCode::failed;
  });
}

}  // namespace assay::cli
