# Run as a script. Writes OUTPUT, a C++ file that defines assay::runtime_files() with the text of
# each of FILES, by its path relative to ROOT, or to its runtime/.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${ROOT}/${path} text)
  string(REGEX REPLACE "^runtime/" "" path ${path})
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"sessions/runtime.hpp\"

std::span<const assay::RuntimeFile> assay::runtime_files() {
  static constexpr RuntimeFile files[] = {
${entries}  };
  return files;
}
")
