// OpenCover's XML, which Coverlet and AltCover write too.
#include <map>

#include "importers/formats.hpp"

namespace assay::readers {
namespace {

/// Compilers give this line to code that has none.
constexpr int k_hidden_line = 0xFEEFEE;

class OpenCoverReader {
 public:
  explicit OpenCoverReader(const Xml& xml) : m_xml(xml) {}

  Result<ImportedRun> read() {
    for (const pugi::xml_node module : m_xml.top().child("Modules").children("Module")) {
      if (const Result<> done = read_module(module); !done) {
        return fail(done.error());
      }
    }
    ImportedRun report{.is_coverage = true};
    for (auto& [path, regions] : m_by_path) {
      report.coverage.push_back({path, std::move(regions)});
    }
    return report;
  }

 private:
  Result<> read_module(const pugi::xml_node& module) {
    m_paths.clear();
    for (const pugi::xml_node file : module.child("Files").children("File")) {
      m_paths[file.attribute("uid").value()] = file.attribute("fullPath").value();
    }
    for (const pugi::xml_node type : module.child("Classes").children("Class")) {
      for (const pugi::xml_node method : type.child("Methods").children("Method")) {
        Result<> done =
            read_points(method, "SequencePoints", Region::Type::statement).and_then([&] {
              return read_points(method, "BranchPoints", Region::Type::branch);
            });
        if (!done) {
          return done;
        }
      }
    }
    return {};
  }

  Result<> read_points(const pugi::xml_node& method, const char* list, Region::Type type) {
    std::map<int, int> arms_on_line;
    bool is_first = type == Region::Type::statement;
    for (const pugi::xml_node point : method.child(list).children()) {
      const int line = point.attribute("sl").as_int();
      if (line < 1 || line == k_hidden_line) {
        continue;
      }
      const auto hits = hit_count(point.attribute("vc").value());
      const auto path = m_paths.find(
          point.attribute("fileid").as_string(method.child("FileRef").attribute("uid").value()));
      if (!hits || path == m_paths.end()) {
        return damage(m_xml.line_of(point),
                      "this <{}> needs its visits, and a file that its module lists", point.name());
      }
      Regions& regions = m_by_path[path->second];
      regions.push_back(Region::of_line(type, line, *hits));
      regions.back().arm = type == Region::Type::branch ? arms_on_line[line]++ : 0;
      if (std::exchange(is_first, false)) {
        regions.push_back(Region::of_line(Region::Type::function, line, *hits));
        regions.back().name = method.child_value("Name");
      }
    }
    return {};
  }

  const Xml& m_xml;
  /// Of the current module's files, by their ids.
  std::map<std::string, std::string> m_paths;
  std::map<std::string, Regions> m_by_path;
};

}  // namespace

Result<ImportedRun> read_opencover(const Xml& xml) {
  return OpenCoverReader(xml).read();
}

}  // namespace assay::readers
