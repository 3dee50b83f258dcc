#include "smoke/commands/developer_mode.hpp"

#include "base/fs/paths.hpp"
#include "smoke/runner/log_format.hpp"

namespace assay {
namespace {

/// A bundler's truncation and its write come closer together than this.
constexpr Duration k_settling_time = std::chrono::milliseconds(15);

}  // namespace

DeveloperMode::DeveloperMode(smoke::Subject subject, Listener& listener)
    : m_subject(subject),
      m_live_subject(std::move(subject)),
      m_listener(listener),
      m_watch(std::bind_front(&DeveloperMode::take_event, this)) {
  m_live_subject.options.includes_values = true;
  reload();
}

void DeveloperMode::invoke(std::string hook, std::string value) {
  m_orders.put({Order::Kind::invoke, std::move(hook), std::move(value)});
}

void DeveloperMode::abort() {
  m_is_aborted = true;
  m_smoke_stop->request();
  if (m_sandbox) {
    m_sandbox->stop();
  }
  quit();
}

/// Folders are watched, not files, which a bundler replaces. It may also remove its whole folder.
Hash DeveloperMode::follow_files() {
  const smoke::AppProfile& profile = m_subject.profile;
  m_files = profile.entries_in(profile.manifest_in(m_subject.folder));
  m_files.push_back(profile.manifest_file());
  append(m_files, m_suspect_files);
  std::set<std::string> folders;
  for (std::string& file : m_files) {
    file = normal_path(join_path(m_subject.folder, file));
    for (std::string_view above = file; above != m_subject.folder;) {
      above = parent_of(above);
      if (is_folder(std::string(above))) {
        folders.emplace(above);
      }
    }
  }
  if (const Result<bool> watched = m_watch.watch({folders.begin(), folders.end()}); !watched) {
    m_listener.on_problem(watched.error().message);
  }
  Hasher contents;
  for (const std::string& file : m_files) {
    contents.add(file).add(read_file(file).value_or("(missing)"));
  }
  return contents.value();
}

void DeveloperMode::take_event(const std::string& path) {
  if (std::ranges::any_of(m_files,
                          [&](const std::string& file) { return is_within(file, path); })) {
    m_quiet.emplace(k_settling_time, [this] { m_orders.put({Order::Kind::change}); });
  }
}

Task<> DeveloperMode::run() {
  for (;;) {
    std::optional<Order> order = co_await m_orders.take();
    if (!order || m_is_aborted) {
      break;
    }
    co_await obey(std::move(*order));
  }
  m_smoke_stop->request();
  co_await m_smoking.join();
  co_await unload();
}

Task<> DeveloperMode::call(Order order) {
  if (!m_sandbox || !m_sandbox->is_active()) {
    m_listener.on_problem("the extension is not active: mend it, or reload it");
    co_return;
  }
  const bool is_from_panel = order.kind == Order::Kind::panel;
  Task<Result<SmokeRecord>> calling = is_from_panel ? m_sandbox->hear_panel(order.value)
                                                    : m_sandbox->invoke(order.hook, order.value);
  Result<SmokeRecord> record = co_await std::move(calling);
  if (!record) {
    m_listener.on_problem(record.error().message);
  } else if (!is_from_panel || record->verdict != Verdict::passed) {
    record->hook = order.hook;
    m_listener.on_record(*record);
  }
}

Task<> DeveloperMode::obey(Order order) {
  if (order.kind == Order::Kind::invoke || order.kind == Order::Kind::panel) {
    co_await call(std::move(order));
    co_return;
  }
  if (order.kind == Order::Kind::approve) {
    std::optional<Strings>& granted = m_subject.options.granted;
    if (m_unapproved.empty() || !granted) {
      m_listener.on_notice("No permission waits for approval.");
      co_return;
    }
    m_listener.on_notice("Approved: " + join(m_unapproved, ", "));
    append(*granted, std::exchange(m_unapproved, {}));
  }
  if (order.kind == Order::Kind::change) {
    m_quiet.reset();
  }
  const Hash contents = follow_files();
  if (std::exchange(m_loaded, contents) != contents || order.kind != Order::Kind::change) {
    m_smoke_stop->request();
    co_await unload();
    co_await m_smoking.join();
    co_await load();
  }
}

Task<> DeveloperMode::unload() {
  if (m_sandbox) {
    const std::optional<std::string> kept = co_await m_sandbox->close();
    m_kept = kept.value_or(m_kept);
    m_sandbox.reset();
  }
}

/// To start is to approve what the manifest asks for then.
void DeveloperMode::grant(const smoke::Inspection& inspection) {
  std::optional<Strings>& granted = m_subject.options.granted;
  if (!granted) {
    granted = inspection.permissions;
    if (!granted->empty()) {
      m_listener.on_notice("Granted: " + join(*granted, ", "));
    }
  }
  m_live_subject.options.granted = granted;
  m_unapproved = inspection.permissions;
  std::erase_if(m_unapproved,
                [&](const std::string& each) { return std::ranges::count(*granted, each) > 0; });
  if (!m_unapproved.empty()) {
    m_listener.on_notice(
        fmt::format("Not granted until you approve: {}", join(m_unapproved, ", ")));
  }
}

Task<> DeveloperMode::load() {
  if (m_is_aborted) {
    co_return;
  }
  const auto problem = std::bind_front(&Listener::on_problem, &m_listener);
  const smoke::Harness::Callbacks callbacks{
      [this](std::string_view text) { m_listener.on_log(smoke::log_lines(m_id, text)); }, problem,
      std::bind_front(&Listener::on_page_event, &m_listener)};
  m_sandbox = std::make_unique<smoke::LiveSandbox>(
      m_live_subject, callbacks, std::bind_front(&Listener::on_record, &m_listener));
  const Result<smoke::Inspection> inspection = co_await m_sandbox->open();
  if (Strings suspects = inspection ? Strings() : m_sandbox->inspected_files();
      std::exchange(m_suspect_files, suspects) != suspects) {
    m_loaded = follow_files();
  }
  Result<SmokeRecord> record = inspection.map([](const auto&) { return SmokeRecord(); });
  if (inspection) {
    m_id = inspection->id;
    std::ranges::for_each(inspection->warnings, problem);
    grant(*inspection);
    record = co_await m_sandbox->activate(m_kept);
  }
  if (m_is_aborted) {
    co_return;
  }
  if (!record) {
    problem(record.error().message);
    co_return;
  }
  record->hook = k_activation;
  m_listener.on_record(*record);
  if (m_sandbox->is_active()) {
    m_smoke_stop = std::make_shared<Cancellation>();
    m_smoking.start(smoke(m_smoke_stop));
  }
}

/// In a realm of its own, so that the live one keeps its state, and its log stays readable.
Task<> DeveloperMode::smoke(std::shared_ptr<Cancellation> cancellation) {
  const ByteSink ignore = [](std::string_view) {};
  const SmokeListener silent{ignore, ignore, ignore};
  const smoke::Subject subject = m_subject;
  const Result<SmokeReport> report = co_await smoke_once(subject, silent, *cancellation);
  if (!cancellation->is_requested()) {
    report ? m_listener.on_smoked(*report) : m_listener.on_problem(report.error().message);
  }
}

}  // namespace assay
