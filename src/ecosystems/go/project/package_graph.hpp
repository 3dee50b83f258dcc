#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text/text.hpp"
#include "model/changes/inputs.hpp"

namespace assay::go {

/// Every kind of file that the go command builds from: see `go help filetype`. Files that
/// constraints leave out count too, because an edit can bring them in.
constexpr std::string_view k_source_endings =
    ".go .s .S .sx .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .swig .swigcxx .syso .pgo";

constexpr std::string_view k_listed_fields =
    "ImportPath,Dir,Imports,ForTest,Module,IgnoredGoFiles,EmbedPatterns,TestEmbedPatterns,"
    "XTestEmbedPatterns,Standard,CgoLDFLAGS,CgoPkgConfig,CgoCFLAGS,CgoCPPFLAGS,CgoCXXFLAGS,"
    "CgoFiles,CFiles,CXXFiles,MFiles,HFiles,SFiles,SwigFiles,SwigCXXFiles";

/// The output of `go list -e -test -deps -json`.
class PackageGraph {
 public:
  /// Reads the C and assembly of the packages that can be edited. `compiler_flags` are for all of
  /// them.
  static std::optional<PackageGraph> parse(std::string_view json,
                                           const Strings& compiler_flags = {});

  /// False for an unknown package, and if cgo links in libraries from a place of their own.
  [[nodiscard]] bool knows_all_inputs(const std::string& folder) const;
  /// What the test binary of the package in a folder is built from.
  [[nodiscard]] std::vector<Input> test_inputs(const std::string& folder) const;
  /// What the packages in a test binary include from other folders, by their import paths.
  [[nodiscard]] std::map<std::string, std::vector<Input>> includes(const std::string& folder) const;
  /// Whether an edit to its C or assembly could bring in another file.
  [[nodiscard]] bool can_include(const std::string& folder) const;
  /// Whether its tests import another package that imports it in turn.
  [[nodiscard]] bool is_imported_back(const std::string& folder) const;
  /// The names of the files in a folder that build constraints leave out.
  [[nodiscard]] Strings ignored_files(const std::string& folder) const;

 private:
  struct Package {
    std::string folder;
    Strings imports;
    Strings manifests;
    Strings ignored_files;
    Strings embeds;
    Strings test_embeds;
    bool links_own_libraries = false;
    bool can_include = false;
    std::vector<Input> includes;
  };

  /// The package in a folder, and all that its test binary imports.
  [[nodiscard]] std::vector<const Package*> closure(const std::string& folder) const;

  /// By import path. A test's variants have their own: `p.test`, `p [p.test]`.
  std::unordered_map<std::string, Package> m_packages;
  /// The plain import path of each folder.
  std::unordered_map<std::string, std::string> m_import_paths;
};

}  // namespace assay::go
