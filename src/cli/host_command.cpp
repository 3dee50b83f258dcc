#include "cli/commands.hpp"
#include "cli/host_lender.hpp"

namespace assay::cli {

Result<ExitCode> host_command() {
  constexpr int k_socket = 3;
  if (value_of(own_environment(), "ASSAY_HOST_PROTOCOL") != "1") {
    return fail(
        "`assay host` is for the Vitest plugin alone. If the plugin started it, update assay");
  }
  Cancellation cancellation;
  const InterruptWatch signals([&] { cancellation.request(); });
  run_loop(lend_hosts(Descriptor(k_socket), cancellation));
  return ExitCode::passed;
}

}  // namespace assay::cli
