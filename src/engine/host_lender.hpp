#pragma once

#include "base/files.hpp"
#include "base/loop.hpp"

namespace assay {

/// Lends warm Extension Hosts to another program, until that closes the socket or the work is
/// cancelled. The messages are those of packages/vitest-vscode/src/borrower.js.
Task<> lend_hosts(Descriptor socket, Cancellation& cancellation);

}  // namespace assay
