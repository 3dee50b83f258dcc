#include "engine/bench/baseline_checkout.hpp"

#include "base/fs/paths.hpp"
#include "engine/affected/git.hpp"
#include "engine/run/participation.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

/// Sub-benchmarks are only learned by running, so the other tree has to be told of them.
const Node* twin_in(Tree& tree, const Node& node) {
  if (const Node* known = tree.find(node.id);
      known != nullptr || node.parent->kind != Kind::bench) {
    return known;
  }
  const Node* parent = twin_in(tree, *node.parent);
  return parent == nullptr ? nullptr : &tree.confirm(*parent, {.key = node.key, .kind = node.kind});
}

}  // namespace

void BaselineCheckout::on_result(const Node& /*node*/, const TestResult& result, bool /*counted*/) {
  if (m_build_error.empty() && is_bad(result.verdict)) {
    m_build_error = result.message;
  }
}

/// Where the revision has a path of the repository. Empty for any other text.
std::string BaselineCheckout::copy_of(const std::string& path) const {
  return is_absolute(path) && is_within(path, m_top) ? join_path(m_files, shorten_path(path, m_top))
                                                     : "";
}

/// Gives the folder that stands for the workspace.
Task<Result<std::string>> BaselineCheckout::check_out(std::string revision, std::string folder) {
  const std::string flag = "--against-ref";
  const Result<Commit> commit = co_await find_commit(m_context, revision, flag);
  if (!commit) {
    co_return fail(commit.error());
  }
  const std::string& files = m_files = join_path(folder, "files");
  m_top = commit->top;
  const std::string mark = join_path(folder, "commit");
  if (read_file(mark).value_or("") != commit->id || !is_folder(files)) {
    co_await offload([&] {
      for (const char* name : {"commit", "files", "state"}) {
        remove_all(join_path(folder, name));
      }
    });
    const Result<> exported = co_await export_commit(m_context, *commit, files);
    if (const Result<> marked = exported.and_then([&] { return write_file(mark, commit->id); });
        !marked) {
      co_return fail("--against-ref: {}", marked.error().message);
    }
  }
  const std::string root = join_path(files, shorten_path(m_context.root(), commit->top));
  co_return make_folders(root).and_then([&] { return real_path(root); });
}

Task<Result<>> BaselineCheckout::build(std::string revision, const Jobs& jobs) {
  const std::string folder = m_context.folders.revision_cache();
  if (const Result<> made = make_folders(folder); !made) {
    co_return made;
  }
  m_lock = co_await m_context.lock(folder);
  const Result<std::string> root = co_await check_out(revision, folder);
  if (!root) {
    co_return fail(root.error());
  }
  for (const ProjectJob& job : jobs) {
    if (!job.benchmarks().empty()) {
      m_selection.selectors.push_back({.text = job.root().id});
    }
  }
  m_workspace = m_context.workspace.copy_at(*root, join_path(folder, "state"));
  for (const auto& [name, value] : m_context.environment()) {
    if (const std::string copy = copy_of(value); is_file(copy)) {
      m_workspace->set_variable(name, copy);
    }
  }
  co_await offload([this] { m_projects = m_workspace->load(m_selection); });
  auto folders = RunFolders::make(m_workspace->state(), m_context.environment());
  if (!folders) {
    co_return fail(folders.error());
  }
  m_folders = std::move(*folders);
  RunObserver& listener = *this;

  RunContext& aside =
      m_aside.emplace(m_survey.emplace(*m_workspace), m_context, m_selection, *m_folders, listener);
  for (LoadedProject& project : m_projects) {
    if (takes_part(project, m_selection, {.nodes = {{&project.tree->root(), Intent::implied}}})) {
      m_jobs.emplace_back(aside, project, std::nullopt);
    }
  }
  co_await run_jobs(aside, m_jobs);
  for (ProjectJob& job : m_jobs) {
    job.due().publish_refusals();
  }
  if (!m_build_error.empty()) {
    co_return fail("--against-ref: {} does not build, so there is nothing to compare with:\n{}",
                   revision, m_build_error);
  }
  co_await offload([this] { m_workspace->flush(); });
  for (ProjectJob& job : m_jobs) {
    const BuildRecord record = co_await job.last_build();
    for (const HashedInput& each : record.inputs.inputs) {
      // Tools look for their files in the folders above, where today's lie.
      const std::string& path = each.input.path;
      if (status_of(copy_of(path)) && !(is_file(path) && is_within(m_files, parent_of(path)))) {
        co_return fail(
            "--against-ref: {} is built with today's {}, which it names by an absolute path: "
            "make that path relative",
            revision, path);
      }
    }
  }
  co_return Result<>();
}

std::optional<DeferredBenchmark> BaselineCheckout::counterpart_of(
    const DeferredBenchmark& current) {
  for (ProjectJob& job : m_jobs) {
    for (DeferredBenchmark old : job.benchmarks()) {
      if (old.function->id != current.function->id) {
        continue;
      }
      old.unit.tests.clear();
      for (const Node* benchmark : current.unit.tests) {
        if (const Node* twin = twin_in(job.tree(), *benchmark)) {
          old.unit.tests.push_back(twin);
        }
      }
      return old;
    }
  }
  return std::nullopt;
}

}  // namespace assay
