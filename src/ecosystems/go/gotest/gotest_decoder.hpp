#pragma once

#include <map>

#include "ecosystems/go/run/output_decoder.hpp"

namespace assay::go {

/// gotest speaks as `go test -json` does. This turns that back into what the test binary said.
class GotestDecoder {
 public:
  explicit GotestDecoder(std::function<void(const Event&)> emit);
  GotestDecoder(const GotestDecoder&) = delete;
  GotestDecoder& operator=(const GotestDecoder&) = delete;
  ~GotestDecoder() = default;

  void feed(std::string_view bytes);
  void finish();

  [[nodiscard]] bool saw_test() const { return m_saw_test; }
  [[nodiscard]] bool saw_panic() const { return m_saw_panic; }
  /// What it said outside any test.
  [[nodiscard]] std::string remarks() const { return std::string(trim(m_remarks.text())); }

 private:
  void frame(std::string_view start, std::string_view test, std::string_view end = "");
  void take_output(const std::string& test, std::string_view text);
  void take_line(const std::string& line);

  OutputDecoder m_decoder;
  std::string m_line;
  Duration m_elapsed{};
  Excerpt m_remarks{k_max_message};
  bool m_saw_test = false;
  bool m_saw_panic = false;
};

/// What `gotest fuzz triage` has decoded, by `TARGET/FILE`.
std::map<std::string, std::string> inputs_in_triage(std::string_view output);

}  // namespace assay::go
