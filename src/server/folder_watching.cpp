#include "server/folder_watching.hpp"

#include "engine/watch/rerun_loop.hpp"

namespace assay::server {
namespace {

class EditorWatch final : public RerunLoop::Client {
 public:
  EditorWatch(server::Client& client, Folder& folder, RunOrder order)
      : m_client(client), m_folder(folder), m_order(std::move(order)) {}

  Task<std::optional<RunOutcome>> run(const Selection& selection, const RunOptions& options,
                                      Cancellation& cancellation) override {
    const RunOrder order{selection, options, m_order.name};
    const Result<RunOutcome> outcome = co_await m_folder.run(order, cancellation);
    if (!outcome) {
      tell(JsonObject().text("type", "end").text("error", outcome.error().message));
      co_return std::nullopt;
    }
    if (outcome->has_begun) {
      tell(conclusion_of(order, *outcome).text("type", "end"));
    }
    co_return *outcome;
  }

  void on_superseded(const std::string& /*file*/) override {}
  void on_waiting() override {}
  void on_warning(std::string_view message) override { m_client.show(Severity::warning, message); }

 private:
  void tell(const JsonObject& event) {
    m_client.notify(
        "assay/runEvents",
        JsonObject().raw("run", m_order.name).raw("events", JsonArray().add(event).json()));
  }

  server::Client& m_client;
  Folder& m_folder;
  RunOrder m_order;
};

}  // namespace

Task<> watch_folder(Client& client, Folder& folder, RunOrder order, bool awaits_change,
                    Cancellation& stop) {
  EditorWatch watch(client, folder, order);
  RerunLoop watcher(folder.path(), order.selection, order.options, watch);
  if (awaits_change) {
    watcher.skip_first_run();
  }
  const Lease kept = folder.stop_at_close(stop);
  co_await watcher.run(stop);
}

}  // namespace assay::server
