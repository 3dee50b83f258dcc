// What assay and a program that has stopped before `main` say to each other, on the program's
// standard input. See preload/main.cpp.
#pragma once

#include <cstddef>
#include <string_view>

namespace assay::forks {

/// A request is one packet: the arguments, each ended by a zero. They are as many as at the start.
constexpr std::size_t k_max_request = std::size_t{128} << 10;
/// The reply is a reaper's line about the exit. This line comes first if it takes another request.
constexpr std::string_view k_ready = "ready";

}  // namespace assay::forks
