#include "engine/affected/git.hpp"

#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
#include "base/process/process.hpp"

namespace assay {
namespace {

Result<std::string> answer_of(Captured answer) {
  if (!answer.ok()) {
    return fail("{}",
                answer.errors.empty() ? answer.failure("git") : std::string(trim(answer.errors)));
  }
  return std::move(answer.output);
}

Command git(std::string folder, Environment environment, Strings arguments) {
  arguments.insert(arguments.begin(), "git");
  return {std::move(arguments), std::move(folder), std::move(environment)};
}

Strings resolving(const std::string& revision) {
  return {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"};
}

Task<Result<std::string>> ask_outside_a_run(std::string folder, Environment environment,
                                            Strings arguments) {
  const Command command = git(std::move(folder), std::move(environment), std::move(arguments));
  Captured answer;
  const auto process =
      Process::start(command, {.output = [&](std::string_view bytes) { answer.output += bytes; },
                               .errors = [&](std::string_view bytes) { answer.errors += bytes; }});
  if (!process) {
    co_return fail(process.error());
  }
  answer.exit = co_await (*process)->wait();
  co_await (*process)->finish();
  co_return answer_of(std::move(answer));
}

}  // namespace

Task<Result<std::string>> ask_git(RunServices& services, std::string folder, Strings arguments,
                                  const Environment* overrides) {
  Environment environment = overrides == nullptr ? Environment() : *overrides;
  environment.insert(services.environment().begin(), services.environment().end());
  const Command command = git(std::move(folder), std::move(environment), std::move(arguments));
  co_return answer_of(co_await services.capture(command, Duration::zero()));
}

Task<Result<Commit>> find_commit(RunServices& services, std::string revision, std::string flag) {
  Strings arguments{"rev-parse", "--show-toplevel"};
  const Result<std::string> printed = co_await ask_git(services, services.root(), arguments);
  if (!printed) {
    co_return fail("{} needs git, and a repository around the workspace: {}", flag,
                   printed.error().message);
  }
  const std::string top(trim(*printed));
  arguments = resolving(revision);
  const Result<std::string> found = co_await ask_git(services, top, arguments);
  if (!found) {
    co_return fail("{}: git knows no commit '{}'. In a shallow clone, fetch it first", flag,
                   revision);
  }
  co_return Commit{top, std::string(trim(*found))};
}

Task<Result<>> export_commit(RunServices& services, Commit commit, std::string folder) {
  const Environment own_index{{"GIT_INDEX_FILE", services.scratch_path("index")}};
  const std::vector<Strings> steps{
      {"-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit.id},
      {"checkout-index", "--all", "--force", "--prefix=" + folder + "/"},
      {"ls-files", "--stage", "-z"}};
  Result<std::string> printed;
  for (const Strings& step : steps) {
    printed = co_await ask_git(services, commit.top, step, &own_index);
    if (!printed) {
      co_return fail(printed.error());
    }
  }
  for (std::string_view entry : split(*printed, '\0')) {
    const std::string_view path = entry.substr(entry.find('\t') + 1);
    if (!consume(entry, "160000 ")) {
      continue;
    }
    const Commit submodule{join_path(commit.top, path),
                           std::string(entry.substr(0, entry.find(' ')))};
    const std::string place = join_path(folder, path);
    if (status_of(join_path(submodule.top, ".git"))) {
      const Result<> exported = co_await export_commit(services, submodule, place);
      if (!exported) {
        co_return fail("the submodule {}: {}", path, exported.error().message);
      }
    }
  }
  co_return Result<>();
}

Task<Result<Strings>> tracked_files(std::string folder, Environment environment) {
  if (!Repository::around(folder)) {
    co_return Strings();
  }
  const Strings arguments{"ls-files", "-z"};
  const Result<std::string> listed = co_await ask_outside_a_run(folder, environment, arguments);
  co_return listed.map([](const std::string& printed) {
    const auto names = split(printed, '\0');
    return Strings(names.begin(), names.end());
  });
}

Task<Checkout> identify_checkout(std::string folder, Environment environment,
                                 std::string other_revision) {
  Checkout checkout;
  if (!Repository::around(folder)) {
    co_return checkout;
  }
  // Machines that each merge a pull request come to different commits, with one tree.
  Strings arguments{"rev-parse", "--show-toplevel", "HEAD^{tree}"};
  const Result<std::string> head = co_await ask_outside_a_run(folder, environment, arguments);
  arguments = {"diff", "--name-only", "--no-renames", "--no-relative", "-z", "HEAD", "--"};
  const Result<std::string> edited = co_await ask_outside_a_run(folder, environment, arguments);
  if (head && edited) {
    const auto lines = split_lines(*head);
    Hasher digest;
    digest.add(lines.back());
    for (const std::string_view name : split(*edited, '\0')) {
      digest.add(name).add(read_file(join_path(lines.front(), name)).value_or(""));
    }
    checkout.digest = to_hex(digest.value());
  }
  if (!other_revision.empty()) {
    arguments = resolving(other_revision);
    const Result<std::string> found = co_await ask_outside_a_run(folder, environment, arguments);
    checkout.other_commit = found.value_or("");
  }
  co_return checkout;
}

}  // namespace assay
