// A benchmark's numbers and a search's progress, for people. All of it is printable.
#pragma once

#include <string>
#include <vector>

#include "model/bench/measurement.hpp"
#include "model/run/verdict.hpp"

namespace assay {

/// To three figures: "1.24µs".
std::string time_text(double nanoseconds);
/// "1.24µs/op ± 2% · 480 B/op · 3 allocs/op".
std::string numbers_text(const Samples& samples);
/// "+12.3% vs baseline". Empty unless it is significant.
std::string change_text(const std::optional<Delta>& delta);
/// The same with its p, or why there is no change to show.
std::string delta_text(const Delta& delta);
/// "1.3µs ▃▁█ 2.1µs". Empty for fewer than two.
std::string sparkline(const std::vector<PastMeasurement>& trend);
/// "2m ago".
std::string age_text(Duration age);

/// "1,204 execs, 400/s".
std::string search_text(const FuzzProgress& search);

}  // namespace assay
