#include "ecosystems/go/build/short_build.hpp"

#include <algorithm>
#include <deque>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/scan/top_level_scan.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

/// Adds what the go command makes the main package of: the headings of tests, and whole examples.
void add_entry_points(std::string_view source, Hasher& hash) {
  for (const Item& item : outline_of(source).items) {
    const auto begins = [&](std::string_view prefix) { return item.name.starts_with(prefix); };
    if (begins("Example")) {
      hash.add(item.text);
    } else if (begins("Test") || begins("Benchmark") || begins("Fuzz")) {
      hash.add(item.text.substr(0, item.text.size() - item.last_block.size()));
    }
  }
}

}  // namespace

ShortBuild::ShortBuild(ProjectContext& context, std::string folder)
    : m_context(context),
      m_folder(std::move(folder)),
      m_kept_folder(join_path(context.state_folder(), "steps")) {
  const std::string bytes = read_file(join_path(m_kept_folder, "script")).value_or("");
  Unpacker in(bytes);
  m_frame = in.number();
  m_flags = in.texts();
  m_script = BuildScript::decode(in.text()).value_or(BuildScript());
}

void ShortBuild::read_sources(const InputRecord& inputs, Hash basis) {
  Hasher rest;
  rest.add(basis);
  m_contents.clear();
  for (const auto& [input, content, stamp] : inputs.inputs) {
    if (input.shape != Input::Shape::files_in ||
        normal_path(join_path(m_context.services().root(), input.path)) != m_folder) {
      rest.add(content);
      continue;
    }
    for (const auto& [name, status] : status_of_files(m_folder, name_filter(input))) {
      const std::string path = join_path(m_folder, name);
      const std::string source = read_file(path).value_or("");
      m_contents[path] = Hasher().add(source).value();
      if (name.ends_with("_test.go")) {
        add_entry_points(without_bom(source), rest.add(name));
      }
    }
  }
  m_rest = rest.value();
}

Hash ShortBuild::frame_of(const BuildScript& script) const {
  auto others = m_contents;
  for (const PackageCalls& package : script.packages) {
    for (const std::string& source : package.sources()) {
      if (others.erase(source) == 0) {
        return k_no_hash;
      }
    }
  }
  Hasher frame;
  frame.add(m_rest);
  for (const auto& [path, content] : others) {
    frame.add(path).add(content);
  }
  return frame.value();
}

std::vector<std::map<std::string, std::string>> ShortBuild::products() const {
  std::vector<std::map<std::string, std::string>> all(m_script.packages.size() - 1);
  Hasher state;
  state.add(m_frame);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const PackageCalls& package = m_script.packages[index];
    for (const std::string& source : package.sources()) {
      state.add(source).add(m_contents.at(source));
    }
    const std::string archive = placed(package.compile.value_of("-o"));
    const std::string kept = join_path(m_kept_folder, to_hex(state.value()));
    all[index] = {{archive, kept + ".a"},
                  {join_path(parent_of(archive), "vet.out"), kept + ".vetx"}};
  }
  return all;
}

std::string ShortBuild::placed(std::string_view text) const {
  return replace_all(text, k_work, m_work);
}

bool ShortBuild::write_files() const {
  return std::ranges::all_of(m_script.files, [&](const auto& file) {
    const std::string path = placed(file.first);
    return make_folders(std::string(parent_of(path))) && write_file(path, placed(file.second));
  });
}

Task<> ShortBuild::run(const ToolCall& call) {
  if (m_has_failed) {
    co_return;
  }
  Command command{{}, call.folder, m_environment};
  command.environment["PWD"] = call.folder;
  for (const std::string& variable : call.variables) {
    const auto sign = variable.find('=');
    command.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  for (const std::string& argument : call.arguments) {
    command.arguments.push_back(placed(argument));
  }
  const Captured outcome = co_await m_context.services().capture(command, Duration::zero());
  m_has_failed = m_has_failed || !outcome.ok();
}

/// Vet reads what it found in the package before.
Task<> ShortBuild::vet(const ToolCall& call, Latch& earlier, Latch& done) {
  co_await earlier.wait();
  co_await run(call);
  done.open();
}

Task<std::optional<BuiltBinary>> ShortBuild::repeat(std::string work_folder,
                                                    Environment environment) {
  m_work = join_path(work_folder, "short");
  m_environment = std::move(environment);
  m_has_failed = !write_files();
  const auto kept = products();
  TaskGroup vets;
  std::deque<Latch> vetted(1);
  vetted.back().open();
  bool is_changed = false;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    const auto take = [](const auto& file) {
      return link_file(file.second, file.first).has_value();
    };
    is_changed = is_changed || !std::ranges::all_of(kept[index], take);
    if (is_changed) {
      // A tool would write through a link into the kept file.
      std::ranges::for_each(kept[index], [](const auto& file) { remove_all(file.first); });
      co_await run(m_script.packages[index].compile);
      Latch& earlier = vetted.back();
      vets.start(vet(m_script.packages[index].vet, earlier, vetted.emplace_back()));
    }
  }
  co_await run(m_script.packages.back().compile);
  co_await run(m_script.link);
  co_await vets.join();
  if (m_has_failed) {
    m_work.clear();
    co_return std::nullopt;
  }
  co_return BuiltBinary{shorten_path(placed(m_script.link.value_of("-o")), work_folder), m_flags};
}

void ShortBuild::record(BuildScript script, const BuiltBinary& binary,
                        const std::string& work_folder) {
  if (const Hash frame = frame_of(script); frame != k_no_hash) {
    m_frame = frame;
    m_script = std::move(script);
    m_flags = binary.flags;
    m_work = work_folder;
  }
}

void ShortBuild::keep() const {
  if (m_work.empty()) {
    return;
  }
  // Whatever is missing here only makes the next build longer.
  remove_all(m_kept_folder);
  static_cast<void>(make_folders(m_kept_folder));
  for (const auto& package : products()) {
    for (const auto& [made, kept] : package) {
      static_cast<void>(link_file(made, kept));
    }
  }
  Packer out;
  out.number(m_frame).texts(m_flags).text(m_script.encode());
  static_cast<void>(write_file(join_path(m_kept_folder, "script"), out.bytes()));
}

}  // namespace assay::go
