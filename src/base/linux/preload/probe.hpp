// Finds out whether a program's static initialisers can run once for many forks.
//
// They can if they have no effect outside the process and learn nothing that changes. So two
// throwaway copies run them first, and die at any system call that could do either, or at a look at
// the clock. Both must reach `main` with the same memory, which rules out a random seed too.
#pragma once

namespace assay::preload {

/// To be called before any initialiser. It also returns in each copy, for which `is_probe` holds.
bool initialisers_can_be_shared(char** argv);
bool is_probe();
/// For a copy that has reached `main`.
[[noreturn]] void end_probe();

}  // namespace assay::preload
