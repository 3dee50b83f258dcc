#include "ecosystems/go/fuzz/corpus.hpp"

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/fuzz/corpus_file.hpp"
#include "ecosystems/go/fuzz/seeding.hpp"
#include "ecosystems/go/gotest/gotest_decoder.hpp"
#include "ecosystems/go/gotest/gotest_finder.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

Result<ModuleSetup> setup_of(const CorpusOwner& owner) {
  const RunServices& services = owner.services;
  return find_toolchain(services.environment()).map([&](const Toolchain& toolchain) {
    return ModuleSetup(toolchain, join_path(services.root(), owner.project.manifest),
                       services.environment(), owner.settings, services.run_options());
  });
}

std::string package_folder_of(const CorpusOwner& owner) {
  return join_path(owner.services.root(), owner.project.name.folder);
}

Result<Strings> input_of(const std::string& path, const std::optional<Strings>& wanted) {
  const auto values = read_file(path).and_then(parse_corpus_file);
  if (!values) {
    return fail(values.error());
  }
  Strings types;
  Strings sources;
  for (const auto& [type, source] : *values) {
    types.push_back(type);
    sources.push_back(source);
  }
  if (wanted && wanted != types) {
    return fail("it holds ({}), but the target takes ({})", join(types, ", "), join(*wanted, ", "));
  }
  return sources;
}

/// The inputs that `gotest fuzz triage` shows, by their target's name and their own.
Task<Result<std::map<std::string, std::string>>> ask_gotest_for_inputs(const CorpusOwner& owner) {
  const Result<ModuleSetup> setup = setup_of(owner);
  if (!setup) {
    co_return fail(setup.error());
  }
  const Result<GotestCli> cli = co_await find_gotest(owner.services, *setup, owner.settings);
  if (!cli) {
    co_return fail(cli.error());
  }
  Strings program = cli->command;
  append(program, {"fuzz", "triage"});
  const Command command = setup->gotest_command(std::move(program), package_folder_of(owner));
  const Captured printed = co_await owner.services.capture(command, Duration::zero());
  const auto inputs = inputs_in_triage(printed.output);
  if (inputs.empty() && !printed.ok()) {
    co_return fail("{}\n{}", printed.failure("gotest fuzz triage"),
                   trim(printed.output + printed.errors));
  }
  co_return inputs;
}

}  // namespace

std::string GoCorpus::folder_of(const Node& target) const {
  return join_path(parent_of(target.location.file), "testdata/fuzz/" + go_name(target));
}

Task<> GoCorpus::decode(const CorpusOwner& owner, std::span<Crasher> crashers) const {
  const TargetSource source(owner.text, owner.target);
  const bool is_encoded =
      owner.target.parent != &owner.target.root() && !source.site().takes_plain_inputs();
  for (Crasher& crasher : crashers) {
    crasher.input = input_of(join_path(owner.services.root(), crasher.file),
                             is_encoded ? std::nullopt : source.site().types);
  }
  if (!is_encoded) {
    co_return;
  }
  const auto inputs = co_await ask_gotest_for_inputs(owner);
  for (Crasher& crasher : crashers) {
    const std::string name = join_path(go_name(owner.target), name_of(crasher.file));
    crasher.input = crasher.input.and_then([&](const Strings&) -> Result<Strings> {
      if (!inputs || !inputs->contains(name)) {
        return fail("only gotest can decode it, and {}",
                    inputs ? "`gotest fuzz triage` leaves it out" : inputs.error().message);
      }
      return Strings{inputs->at(name)};
    });
  }
}

/// The heading is left to `parse_corpus_file`, which unlike Go takes a byte order mark.
std::string GoCorpus::objection_to(const Crasher& crasher, std::string_view output) const {
  const std::string mark =
      fmt::format("/{}/{}\": ", go_name(*crasher.target), name_of(crasher.file));
  for (const std::string_view line : split_lines(output)) {
    if (contains(line, mark) && !contains(line, "encoding version")) {
      return std::string(line.substr(line.find(mark) + mark.size()));
    }
  }
  return "";
}

Result<SeedEdits> GoCorpus::add_seeds(const CorpusOwner& owner,
                                      std::span<const Crasher> crashers) const {
  std::vector<Strings> seeds;
  for (const Crasher& crasher : crashers) {
    seeds.push_back(*crasher.input);
  }
  return TargetSource(owner.text, owner.target).add_seeds(seeds);
}

Task<Result<>> GoCorpus::check(const CorpusOwner& owner, std::string text) const {
  const std::string& file = owner.target.location.file;
  const std::string work_folder = owner.services.scratch_path("seeds");
  const std::string path = join_path(owner.services.root(), file);
  const Result<Command> command = setup_of(owner).and_then([&](const ModuleSetup& setup) {
    return make_folders(work_folder)
        .and_then([&] { return setup.write_overlay({{path, text}}, work_folder, Json()); })
        .map([&](const Strings& overlay) {
          return setup.compile_command(package_folder_of(owner), work_folder, overlay);
        });
  });
  if (!command) {
    co_return fail(command.error());
  }
  const Captured built = co_await owner.services.capture(*command, Duration::zero());
  if (built.ok()) {
    co_return Result<>();
  }
  // The compiler names the copy that stands in for the file.
  static const Regex copy(R"((\S*/[0-9a-f]{16}\.go):)");
  std::string said = built.output + built.errors;
  if (const auto name = copy.find(said)) {
    said = replace_all(said, name->at(1), file);
  }
  co_return fail("{} would not compile with the seed, so it is left as it is:\n{}", file,
                 said.empty() ? built.failure("go test") : excerpt_of(trim(said), k_max_message));
}

}  // namespace assay::go
