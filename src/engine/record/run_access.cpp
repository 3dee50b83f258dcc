#include "engine/record/run_access.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

using Author = WrittenFile::Author;
using Span = RunAccess::Span;

/// Joins those that overlap, so that no period is read twice.
RunAccess::Spans merged(RunAccess::Spans spans) {
  std::ranges::sort(spans, {}, &Span::first);
  RunAccess::Spans joined;
  for (const Span& span : spans) {
    if (joined.empty() || span.first > joined.back().end) {
      joined.push_back(span);
    }
    joined.back().end = std::max(joined.back().end, span.end);
  }
  return joined;
}

bool is_any_source(const std::string& file) {
  return std::ranges::any_of(
      all_ecosystems(), [&](const Ecosystem& each) { return each.source_rules->is_source(file); });
}

bool is_any_built(const std::string& root, const std::string& file) {
  return std::ranges::any_of(all_ecosystems(), [&](const Ecosystem& each) {
    return each.source_rules->is_built(root, file);
  });
}

}  // namespace

RunAccess::RunAccess(FileSurvey& survey)
    : m_survey(survey), m_log([&survey](const std::string& folder) {
        return survey.repository().leaves_out(shorten_path(folder, survey.workspace().root()));
      }) {}

Task<> RunAccess::start() {
  if (!std::exchange(m_is_starting, true)) {
    co_await offload([this] {
      m_survey.written();
      m_log.start(m_survey.listing().folders, m_survey.listing().unlisted);
    });
    m_started.open();
  }
  co_await m_started.wait();
}

Task<Lease> RunAccess::observe(Spans& spans, Spans& all) {
  co_await start();
  ++m_observers;
  const AccessLog::Period first = m_log.advance(true);
  co_return Lease(nullptr, [this, first, &spans, &all](void*) {
    spans.push_back({first, m_log.advance(--m_observers > 0)});
    all.push_back(spans.back());
  });
}

Task<Lease> RunAccess::observe_tests(Spans& spans) {
  return observe(spans, m_tests);
}

Task<Lease> RunAccess::observe_build(Spans& spans) {
  return observe(spans, m_builds);
}

RunAccess::Accesses RunAccess::named(const Accesses& absolute) const {
  Accesses found;
  for (const auto& [path, access] : absolute) {
    if (std::string file = shorten_path(path, m_survey.workspace().root());
        !m_survey.repository().leaves_out(file) && !m_survey.is_own_output(file)) {
      found.emplace(std::move(file), access);
    }
  }
  return found;
}

RunAccess::Accesses RunAccess::read_in(const Spans& spans) const {
  Accesses found;
  for (const Span& span : merged(spans)) {
    found.merge(m_log.read_between(span.first, span.end));
  }
  return named(found);
}

RunAccess::Accesses RunAccess::written_in(const Spans& spans) const {
  Accesses found;
  for (const Span& span : merged(spans)) {
    found.merge(m_log.written_between(span.first, span.end));
  }

  return named(found);
}

bool RunAccess::were_alone(const Spans& spans) const {
  const auto is_foreign_and_near = [&](const Span& other) {
    return std::ranges::count(spans, other.first, &Span::first) == 0 &&
           std::ranges::any_of(spans, [&](const Span& own) {
             return own.first < other.end && other.first < own.end;
           });
  };
  return std::ranges::none_of(m_tests, is_foreign_and_near) &&
         std::ranges::none_of(m_builds, is_foreign_and_near);
}

void RunAccess::note_open_build(const Spans& spans) {
  const std::lock_guard lock(m_mutex);
  m_open_builds.insert(m_open_builds.end(), spans.begin(), spans.end());
}

/// Whether files with its ending lay beside it before the run.
bool RunAccess::has_relatives(const std::string& file) {
  const Strings& files = m_survey.listing().files;
  const std::string prefix = file.substr(0, file.size() - name_of(file).size());
  for (auto at = std::ranges::lower_bound(files, prefix);
       at != files.end() && at->starts_with(prefix); ++at) {
    if (parent_of(*at) == parent_of(file) && ending_of(*at) == ending_of(file) &&
        !m_survey.is_output(*at)) {
      return true;
    }
  }
  return false;
}

// Nothing tells who wrote a file. A person rarely saves one in two runs that both reach their ends,
// or makes one in a run unless it joins others of its kind.
bool RunAccess::is_made_by_run(const std::string& file, const AccessLog::Access& access,
                               bool is_of_build, bool was_cut_short) {
  const bool is_again =
      m_survey.is_output(file) || (!was_cut_short && m_survey.written().contains(file));
  if (!m_survey.repository().shows(file, false)) {
    return is_again || access.is_new || !access.is_written_after_read;
  }
  const bool is_built = is_any_built(m_survey.workspace().root(), file);
  if (is_built && (is_of_build ? !access.is_written_after_read : !is_any_source(file))) {
    return true;
  }
  if (is_of_build && access.is_new && !m_survey.is_listed(file)) {
    return true;
  }
  // People save sources often enough to hit any rule, unless it is loaded only after each write.
  if (!is_built && is_any_source(file)) {
    return is_again && access.is_read && !access.is_written_after_read;
  }
  return is_again || (!m_survey.is_listed(file) && !has_relatives(file));
}

std::optional<Error> RunAccess::stop(bool was_cut_short) {
  m_end = WallClock::now();
  m_log.stop();
  const Accesses by_builds = written_in(m_open_builds);
  const Accesses by_tests = written_in(m_tests);
  const Accesses all = written_in({{0, m_log.advance(false)}});
  const Accesses read = all.empty() ? Accesses() : read_in(m_tests);
  Workspace& workspace = m_survey.workspace();
  for (const auto& [file, access] : all) {
    if (access.is_folder) {
      continue;
    }
    const bool is_of_build = by_builds.contains(file);
    const bool is_of_run = is_of_build || by_tests.contains(file);
    const bool is_made = is_of_run && is_made_by_run(file, access, is_of_build, was_cut_short);
    if (!is_made && access.is_written_after_read) {
      m_in_doubt.insert(file);
    }
    const auto status = status_of(join_path(workspace.root(), file));
    if (is_of_run && status &&
        (read.contains(file) || m_survey.repository().shows(std::string(parent_of(file)), true))) {
      const Author author = is_of_build ? Author::build : Author::tests;
      m_written[file] = {is_made ? author : Author::unknown, status->stamp};
    }
  }
  Strings outdated;
  for (const auto& [file, written] : workspace.store().written_files()) {
    const auto status = status_of(join_path(workspace.root(), file));
    if (!status || (written.author != Author::assay && status->stamp != written.stamp)) {
      outdated.push_back(file);
    }
  }
  WrittenFiles changed = m_written;
  std::ranges::copy_if(m_survey.written(), std::inserter(changed, changed.end()),
                       [](const auto& each) { return each.second.author == Author::assay; });
  if (!changed.empty() || !outdated.empty()) {
    workspace.store().put_written_files(std::move(changed), std::move(outdated));
  }
  return m_log.problem();
}

Author RunAccess::author_of(const std::string& file) const {
  const auto found = m_written.find(file);
  return found == m_written.end() ? m_survey.author_of(file) : found->second.author;
}

}  // namespace assay
