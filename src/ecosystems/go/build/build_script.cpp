#include "ecosystems/go/build/build_script.hpp"

#include <algorithm>
#include <utility>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/json.hpp"
#include "base/text/regex.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

/// The go command prints a word as a Go string if it has a space or the like.
std::optional<ToolCall> parse_call(std::string_view line) {
  static const Regex variable(R"(^(\w+)='([^']*)' )");
  static const Regex word(R"(^("(?:[^"\\]|\\.)*"|[^" ]+)(?: |$))");
  ToolCall call;
  while (const auto groups = variable.find(line)) {
    call.variables.push_back(fmt::format("{}={}", (*groups)[1], (*groups)[2]));
    line.remove_prefix(groups->front().size());
  }
  while (const auto groups = line.empty() ? std::nullopt : word.find(line)) {
    const std::string_view text = (*groups)[1];
    if (!text.starts_with('"')) {
      call.arguments.emplace_back(text);
    } else if (const auto unquoted = Json::parse(text)) {
      call.arguments.push_back(unquoted->text());
    } else {
      return std::nullopt;
    }
    line.remove_prefix(groups->front().size());
  }
  return line.empty() && !call.arguments.empty() ? std::optional(call) : std::nullopt;
}

/// Lines that only tell of the go command's folders and cache.
bool is_housekeeping(std::string_view line) {
  return line.starts_with("mkdir -p ") || line.starts_with("WORK=") ||
         ((line.starts_with("go tool buildid ") || line.starts_with("cp ") ||
           line.starts_with("echo ")) &&
          line.ends_with(" # internal"));
}

/// Adds the files of the work folder that a call reads. Returns whether all could be had.
bool add_files(const ToolCall& call, const std::string& work_folder, BuildScript& script) {
  for (const std::string& argument : call.arguments) {
    if (!argument.starts_with(k_work) || argument == call.value_of("-o") ||
        argument == call.value_of("-trimpath")) {
      continue;
    }
    const auto text = read_file(work_folder + argument.substr(k_work.size()));
    const std::string& movable = script.files[argument] =
        replace_all(text.value_or(""), work_folder, k_work);
    // In JSON, the folder may be spelled with escapes.
    if (!text || contains(*text, k_work) || contains(movable, name_of(work_folder))) {
      return false;
    }
  }
  return true;
}

void pack(const ToolCall& call, Packer& out) {
  out.text(call.folder).texts(call.variables).texts(call.arguments);
}

ToolCall unpack_call(Unpacker& in) {
  return {in.text(), in.texts(), in.texts()};
}

}  // namespace

std::string ToolCall::value_of(std::string_view flag) const {
  const auto at = std::ranges::find(arguments, flag);
  return arguments.end() - at > 1 ? *(at + 1) : "";
}

Strings PackageCalls::sources() const {
  Strings paths;
  for (const std::string& argument : compile.arguments) {
    if (argument.ends_with(".go") && !argument.starts_with(k_work)) {
      paths.push_back(normal_path(join_path(compile.folder, argument)));
    }
  }
  return paths;
}

std::string BuildScript::encode() const {
  Packer out;
  out.number(packages.size());
  for (const PackageCalls& package : packages) {
    pack(package.compile, out);
    pack(package.vet, out);
  }
  pack(link, out);
  for (const auto& [path, text] : files) {
    out.text(path).text(text);
  }
  return out.bytes();
}

std::optional<BuildScript> BuildScript::decode(std::string_view bytes) {
  Unpacker in(bytes);
  BuildScript script;
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    script.packages.push_back({unpack_call(in), unpack_call(in)});
  }
  script.link = unpack_call(in);
  while (!in.at_end()) {
    const std::string path = in.text();
    script.files[path] = in.text();
  }
  return in.ok() ? std::optional(std::move(script)) : std::nullopt;
}

void ScriptReader::take(const std::string& package, std::string_view line) {
  Printed& printed = m_printed[package];
  if (printed.is_in_file) {
    printed.is_in_file = line != "EOF";
  } else if (printed.is_in_message || line.starts_with("# ")) {
    if (!std::exchange(printed.is_in_message, true)) {
      printed.message.clear();
    }
    printed.message.append(line).push_back('\n');
  } else if (line.starts_with("cat >")) {
    printed.is_in_file = true;
  } else if (consume(line, "cd ")) {
    m_folder = normal_path(join_path(m_module_folder, line));
  } else if (!is_housekeeping(line) && !line.starts_with("printf ")) {
    take_command(package, line);
  }
}

void ScriptReader::take_command(const std::string& package, std::string_view line) {
  ToolCall call = parse_call(line).value_or(ToolCall{.arguments = {""}});
  call.folder = m_folder;
  const std::string tool(name_of(call.arguments.front()));
  if (tool == "compile") {
    m_compiled.push_back(package);
    m_printed[package].calls.compile = std::move(call);
  } else if (tool == "vet") {
    m_printed[package].calls.vet = std::move(call);
  } else if (tool == "link") {
    m_link = std::move(call);
  } else {
    m_printed[package].message = line;
  }
}

std::optional<BuildScript> ScriptReader::script(const std::string& import_path,
                                                const std::string& work_folder) const {
  const std::string main = import_path + ".test";
  const std::string external = import_path + "_test";
  BuildScript script{.link = m_link};
  Strings names;
  for (const std::string& package : m_compiled) {
    names.emplace_back(split(package, ' ').front());
    script.packages.push_back(m_printed.at(package).calls);
  }
  const auto is_whole = [&](const auto& entry) {
    const auto& [compile, vet] = entry.second.calls;
    return entry.second.message.empty() &&
           (entry.first == main || compile.arguments.empty() == vet.arguments.empty()) &&
           add_files(compile, work_folder, script) && add_files(vet, work_folder, script);
  };
  if (m_link.arguments.empty() || !add_files(m_link, work_folder, script) ||
      !std::ranges::all_of(m_printed, is_whole)) {
    return std::nullopt;
  }
  const bool has_external =
      contains(script.files[m_link.value_of("-importcfg")], "packagefile " + external + "=");
  const bool is_expected = has_external ? names == Strings{import_path, external, main} ||
                                              names == Strings{external, main}
                                        : names == Strings{import_path, main};
  return is_expected ? std::optional(std::move(script)) : std::nullopt;
}

}  // namespace assay::go
