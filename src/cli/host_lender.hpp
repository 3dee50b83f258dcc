#pragma once

#include "base/async/loop.hpp"
#include "base/fs/files.hpp"

namespace assay {

/// Lends warm Extension Hosts to another program, until that closes the socket or the work is
/// cancelled. The messages are those of packages/vitest-vscode/src/borrower.js.
Task<> lend_hosts(Descriptor socket, Cancellation& cancellation);

}  // namespace assay
