#include "server/folder.hpp"

#include "base/fs/paths.hpp"
#include "engine/fuzz/corpus_files.hpp"
#include "engine/workspace/source_edits.hpp"
#include "model/run/picking.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

/// Lets a request for lenses, which follows each keystroke, go first.
constexpr Duration k_typing_pause = std::chrono::milliseconds(40);

}  // namespace

Folder::Folder(Client& client, std::string uri, std::string path)
    : m_client(client),
      m_uri(std::move(uri)),
      m_path(std::move(path)),
      m_feed(client, m_uri),
      m_runs(client, m_uri, m_path),
      m_offers(client),
      m_watch(m_path, std::bind_front(&Folder::take, this)) {}

void Folder::take(const Result<std::shared_ptr<const Snapshot>>& snapshot) {
  const std::string problem = snapshot ? "" : snapshot.error().message;
  if (std::exchange(m_problem, problem) != problem && !problem.empty()) {
    m_client.show(Severity::error, problem);
  }
  if (snapshot) {
    for (const std::string& warning : (*snapshot)->warnings) {
      if (m_warned.insert(warning).second) {
        m_client.show(Severity::warning, warning);
      }
    }
    if (const std::int64_t revision = (*snapshot)->import_revision;
        std::exchange(m_import_revision, revision) != revision) {
      m_feed.note_news();
    }
    if (m_tree.adopt(**snapshot) && !m_texts.empty()) {
      m_client.refresh_lenses();
    }
  }
  publish();
}

void Folder::set_text(const std::string& file, std::string_view text) {
  // It may be new on the disk, with the news of that still on its way.
  if (!m_texts.contains(file)) {
    m_watch.note_change();
  }
  m_texts[file] = text;
  m_tree.set_text(file, text);
  m_publishing.start(publish_soon());
}

void Folder::drop_text(const std::string& file) {
  m_texts.erase(file);
  m_tree.drop_text(file);
  m_publishing.start(publish_soon());
}

std::optional<std::string_view> Folder::text_of(const std::string& file) const {
  const auto open = m_texts.find(file);
  return open == m_texts.end() ? std::nullopt : std::optional(open->second);
}

Task<> Folder::publish_soon() {
  if (!std::exchange(m_will_publish, true)) {
    co_await delay(k_typing_pause);
    m_will_publish = false;
    publish();
  }
}

void Folder::publish() {
  if (m_is_closed) {
    return;
  }
  for (const auto& [file, text] : m_texts) {
    if (const LiveProject* project = m_tree.project_of(file)) {
      m_feed.follow(project->tree->root().id);
    }
  }
  m_feed.sync(m_tree.projects(), m_problem);
  publish_diagnostics(m_tree.projects());
}

void Folder::publish_diagnostics(const LiveTree::Projects& projects) {
  for (const std::string& file : m_diagnostics.sync(projects)) {
    m_client.notify("textDocument/publishDiagnostics",
                    JsonObject()
                        .text("uri", uri_of_path(join_path(m_path, file)))
                        .raw("diagnostics", m_diagnostics.of(file, text_of(file))));
  }
}

Task<const LiveProject*> Folder::project_of(std::string file) {
  if (m_tree.project_of(file) == nullptr) {
    co_await m_watch.settle();
  }
  co_return m_tree.project_of(file);
}

Task<std::map<std::string, std::size_t>> Folder::pending_crashers(std::string file) {
  std::map<std::string, std::size_t> counts;
  const LiveProject* project = co_await project_of(file);
  // git heeds the workspace's own configuration, which can name programs.
  const Corpus* corpus = project == nullptr || !m_client.is_trusted()
                             ? nullptr
                             : project->saved.ecosystem->corpus.get();
  if (corpus == nullptr) {
    co_return counts;
  }
  const std::shared_ptr<const Tree> tree = project->tree;
  const std::vector<Pick> whole{{&tree->root(), Intent::implied}};
  for (const Pick& pick : runnable(whole, Purpose::fuzz)) {
    if (pick.node->location.file == file) {
      const Environment environment = own_environment();
      const auto crashers = co_await crashers_of(m_path, *corpus, *pick.node, environment);
      counts[pick.node->id] = crashers ? std::ranges::count_if(*crashers, &Crasher::is_pending) : 0;
    }
  }
  co_return counts;
}

/// A benchmark's lens says how old its result is.
void Folder::refresh_ages() {
  if (std::ranges::any_of(m_texts, [this](const auto& open) {
        const LiveProject* project = m_tree.project_of(open.first);
        return project != nullptr && !project->saved.trends->empty();
      })) {
    m_client.refresh_lenses();
  }
}

Task<Result<>> Folder::show_profile(Profile profile, Cancellation& cancellation) {
  const Result<std::string> address = co_await m_viewer.open(std::move(profile), cancellation);
  if (address) {
    co_await m_client.browse(*address, cancellation);
  }
  co_return address.map([](const std::string&) {});
}

Task<> Folder::catch_up() {
  m_watch.note_change();
  co_await m_watch.settle();
}

Task<> Folder::follow(Strings projects, bool awaits_verdicts) {
  if (projects.empty() && !awaits_verdicts) {
    co_await m_watch.await_sketch();
  } else {
    co_await m_watch.settle();
  }
  m_feed.start();
  for (const std::string& id : projects) {
    m_feed.follow(id);
  }
  publish();
}

Task<Result<std::string>> Folder::report(SpecFormat format) {
  co_await catch_up();
  publish();
  if (!m_problem.empty()) {
    co_return fail("{}", m_problem);
  }
  // Its trees are shared, so the copy keeps them whatever is typed meanwhile.
  const LiveTree::Projects projects = m_tree.projects();
  std::string text;
  co_await offload([&] {
    Spec spec;
    for (const auto& [id, project] : projects) {
      spec.add({&project.tree->root()}, project.statuses(), *project.saved.failures);
    }
    text = write_spec(spec, format, {});
  });
  co_return text;
}

Task<Result<RunOutcome>> Folder::run(RunOrder order, Cancellation& cancellation) {
  if (order.options.debugging) {
    order.options.debugging->named_root = m_path;
  }
  ++m_unsettled_runs;
  RunFeed feed(m_client, order,
               {[this](const Node& node) { m_feed.pin(node, m_tree.projects()); },
                [this] { m_feed.flush(); }},
               m_offers, cancellation);
  Result<RunOutcome> outcome = co_await m_runs.run(order, feed, cancellation);
  co_await catch_up();
  if (--m_unsettled_runs == 0) {
    m_feed.unpin();
  }
  publish();
  if (const std::optional<Profile>& profile = feed.profile(); profile && outcome) {
    const Result<> shown = co_await show_profile(*profile, cancellation);
    co_return shown.and_then([&] { return outcome; });
  }
  co_return outcome;
}

Lease Folder::stop_at_close(Cancellation& stop) {
  m_stops.insert(&stop);
  return {nullptr, [this, &stop](void*) { m_stops.erase(&stop); }};
}

Task<Result<>> Folder::clear(Result<> (Workspace::*forget)()) {
  Result<> cleared;
  co_await offload([&] {
    cleared = Workspace::open(m_path).and_then(
        [&](const std::unique_ptr<Workspace>& workspace) { return (*workspace.*forget)(); });
  });
  co_await catch_up();
  co_return cleared;
}

Task<Result<std::string>> Folder::scaffold(std::string target) {
  Result<std::string> file;
  co_await offload([&] {
    file = Workspace::open(m_path).and_then([&](const std::unique_ptr<Workspace>& workspace) {
      return write_scaffold(workspace->files(), target);
    });
  });
  co_await catch_up();
  co_return file;
}

Task<> Folder::close() {
  m_is_closed = true;
  std::ranges::for_each(std::exchange(m_stops, {}), &Cancellation::request);
  publish_diagnostics({});
  for (const auto& [file, text] : std::exchange(m_texts, {})) {
    m_tree.drop_text(file);
  }
  co_await m_watch.close();
  co_await m_runs.close();
  co_await m_offers.close();
  co_await m_viewer.close();
  co_await m_publishing.join();
}

}  // namespace assay::server
