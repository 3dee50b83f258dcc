#pragma once

#include <deque>

#include "smoke/page/panel_files.hpp"
#include "smoke/runner/harness.hpp"

namespace assay::smoke {

/// Serves the page of `assay dev` (runtime/dev), and the panels in it.
///
/// The page is below a secret path. The panels have another secret as their host's name, so that
/// the package is the whole of their origin, as in the app, and they never learn the page's.
class DevPage {
 public:
  struct Callbacks {
    /// As a line of the terminal would give it.
    std::function<void(std::string_view)> order;
    /// A `PanelOrder`, as JSON.
    std::function<void(std::string)> panel_order;
    std::function<void(std::string_view)> problem;
  };

  DevPage(const Subject& subject, Callbacks callbacks);

  /// Gives its address.
  Result<std::string> open();
  /// Adds to its log. `kind` is that of a `line` in runtime/smoke/protocol.d.ts.
  void show(std::string_view kind, std::string_view text);
  /// A `PageEvent` of the extension's.
  void pass_on(const Json& event);

 private:
  HttpResponse answer(const HttpRequest& request);
  [[nodiscard]] HttpResponse take_post(std::string_view name, const std::string& body) const;
  [[nodiscard]] HttpResponse part_named(std::string_view name) const;

  Callbacks m_callbacks;
  std::string m_token = random_token();
  std::string m_panel_host = random_token() + ".localhost";
  bool m_has_panels;
  PanelFiles m_files;
  /// What a page that opens later is told first.
  std::string m_state;
  std::deque<std::string> m_lines;
  HttpServer m_server;
};

}  // namespace assay::smoke
