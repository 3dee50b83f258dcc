#include "server/crasher_requests.hpp"

#include "base/fs/paths.hpp"
#include "engine/fuzz/triage.hpp"
#include "report/bench/crasher_report.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

/// Findings point into a run's trees, so `take` sees them before those go.
template <class Item>
Task<Result<RunOutcome>> take_findings(Task<Result<CrasherOutcome<Item>>> work,
                                       std::function<void(const Item&)> take) {
  const Result<CrasherOutcome<Item>> outcome = co_await work;
  co_return outcome.map([&](const CrasherOutcome<Item>& found) {
    std::ranges::for_each(found.findings, take);
    return RunOutcome{.interrupted = found.interrupted, .unmatched = found.unmatched};
  });
}

/// `findings` is filled as the work goes.
Task<Reply> work_on_crashers(const Request& request, Folder& folder, Json params,
                             Service::Work work, const JsonArray& findings) {
  Result<RunOrder> order = read_run_order(params, "run");
  if (!order) {
    co_return refuse(Code::invalid_params, order.error().message);
  }
  order->selection.purpose = Purpose::look;
  order->work = std::move(work);
  const Result<RunOutcome> outcome = co_await folder.run(*order, request.cancellation);
  if (!outcome) {
    co_return refuse(Code::request_failed, outcome.error().message);
  }
  co_return JsonObject()
      .raw("crashers", findings.json())
      .flag("interrupted", outcome->interrupted)
      .json();
}

}  // namespace

Task<Reply> serve_triage(const Request& request, Folder& folder, Json params) {
  JsonArray crashers;
  const Service::Work work = [&](WarmState& warm_state, const RunScope& run) {
    return take_findings<Crasher>(triage(warm_state, run), [&](const Crasher& crasher) {
      crashers.add(crasher_as_json(crasher));
    });
  };
  co_return co_await work_on_crashers(request, folder, params, work, crashers);
}

Task<Reply> serve_promotion(const Request& request, Folder& folder, Json params) {
  const IsUnsaved is_unsaved = [&](const std::string& file) {
    const auto text = folder.text_of(file);
    const std::string saved = read_file(join_path(folder.path(), file)).value_or("");
    return text &&
           replace_all(without_bom(*text), "\r", "") != replace_all(without_bom(saved), "\r", "");
  };
  JsonArray promotions;
  Location last_seed;
  const std::function take = [&](const Promotion& promotion) {
    promotions.add(promotion_as_json(promotion));
    last_seed = promotion.place.value_or(last_seed);
    if (!promotion.place) {
      request.client.show(Severity::error, promotion_as_text(promotion, {}));
    }
  };
  const Service::Work work = [&](WarmState& warm_state, const RunScope& run) {
    return take_findings<Promotion>(promote(warm_state, run, is_unsaved), take);
  };
  Reply reply = co_await work_on_crashers(request, folder, params, work, promotions);
  request.client.refresh_lenses();
  if (!last_seed.file.empty()) {
    const std::string uri = uri_of_path(join_path(folder.path(), last_seed.file));
    co_await request.client.reveal(uri, request.cancellation, last_seed.line);
  }
  co_return reply;
}

}  // namespace assay::server
