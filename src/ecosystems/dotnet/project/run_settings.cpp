#include "ecosystems/dotnet/project/run_settings.hpp"

#include <climits>
#include <pugixml.hpp>
#include <sstream>

#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"

namespace assay::dotnet {
namespace {

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw | pugi::format_no_declaration);
  return xml.str();
}

pugi::xml_node child_or_new(pugi::xml_node parent, const char* name) {
  const pugi::xml_node child = parent.child(name);
  return child.empty() ? parent.append_child(name) : child;
}

/// VSTest gets the settings as text, so it cannot know where their paths start.
void anchor_paths(pugi::xml_node element, std::string_view folder) {
  Strings paths;
  for (const std::string_view written : split(element.child_value(), ';')) {
    const std::string path = replace_all(trim(written), "\\", "/");
    paths.push_back(path.starts_with('%') ? path : join_path(folder, path));
  }
  element.text().set(join(paths, ";").c_str());
}

Result<> load_document(const std::string& file, pugi::xml_document& document) {
  return read_manifest_file(file).and_then([&](const std::string& text) -> Result<> {
    if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
      return fail("{} is not XML: {} at byte {}", file, parsed.description(), parsed.offset);
    }
    if (document.child("RunSettings").empty()) {
      return fail("{} has no <RunSettings> element at its top", file);
    }
    return {};
  });
}

}  // namespace

Result<RunSettings> load_run_settings(const std::string& file, const std::string& results) {
  pugi::xml_document document;
  if (const Result<> loaded = file.empty() ? Result<>() : load_document(file, document); !loaded) {
    return fail(loaded.error());
  }
  const pugi::xml_node top = child_or_new(document, "RunSettings");
  const pugi::xml_node run = child_or_new(top, "RunConfiguration");
  RunSettings settings{.file = file,
                       .filter = std::string(trim(run.child_value("TestCaseFilter"))),
                       .names_adapters = !run.child("TestAdaptersPaths").empty()};
  for (const pugi::xml_node variable : run.child("EnvironmentVariables").children()) {
    settings.variables[variable.name()] = variable.child_value();
  }
  anchor_paths(run.child("TestAdaptersPaths"), parent_of(file));
  anchor_paths(run.child("ResultsDirectory"), parent_of(file));
  if (run.child("ResultsDirectory").empty()) {
    child_or_new(run, "ResultsDirectory").text().set(results.c_str());
  }
  // Past this limit, NUnit runs the whole assembly.
  child_or_new(child_or_new(top, "NUnit"), "AssemblySelectLimit").text().set(INT_MAX);
  settings.xml = text_of(document);
  return settings;
}

void RunSettings::collect_coverage(const std::string& collector, const std::string& results) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node top = document.child("RunSettings");
  const pugi::xml_node run = top.child("RunConfiguration");
  const pugi::xml_node paths = child_or_new(run, "TestAdaptersPaths");
  paths.text().set(
      fmt::format("{}{}{}", paths.child_value(), names_adapters ? ";" : "", collector).c_str());
  child_or_new(run, "ResultsDirectory").text().set(results.c_str());

  constexpr const char* k_name = "XPlat code coverage";
  pugi::xml_node collectors =
      child_or_new(child_or_new(top, "DataCollectionRunSettings"), "DataCollectors");
  // The user's entry keeps its filters.
  pugi::xml_node entry = collectors.find_child([&](const pugi::xml_node& each) {
    return lowercase(each.attribute("friendlyName").value()) == lowercase(k_name);
  });
  if (entry.empty()) {
    entry = collectors.append_child("DataCollector");
    entry.append_attribute("friendlyName") = k_name;
  }
  entry.remove_attribute("enabled");
  child_or_new(child_or_new(entry, "Configuration"), "Format").text().set("cobertura");

  // Without this half, which `dotnet test` adds too, a test host that is slow to end loses its
  // counts.
  pugi::xml_node inner =
      child_or_new(child_or_new(top, "InProcDataCollectionRunSettings"), "InProcDataCollectors");
  if (inner.first_child().empty()) {
    inner = inner.append_child("InProcDataCollector");
    inner.append_attribute("friendlyName") = k_name;
    inner.append_attribute("assemblyQualifiedName") =
        "Coverlet.Collector.DataCollection.CoverletInProcDataCollector, coverlet.collector, "
        "Version=1.0.0.0, Culture=neutral, PublicKeyToken=null";
    inner.append_attribute("codebase") = join_path(collector, "coverlet.collector.dll").c_str();
  }
  xml = text_of(document);
}

std::string RunSettings::xml_for(Purpose purpose) const {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  pugi::xml_node run = document.child("RunSettings").child("RunConfiguration");
  child_or_new(run, "BatchSize").text().set(purpose.batches ? k_batch_size : 1);
  // In design mode, NUnit ignores a filter.
  child_or_new(run, "DesignMode").text().set(!purpose.applies_filter);
  if (!purpose.applies_filter) {
    run.remove_child("TestCaseFilter");
  }
  return text_of(document);
}

}  // namespace assay::dotnet
