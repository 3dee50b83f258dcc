# Run as a script. Writes OUTPUT, a C++ file that defines assay::fork_library_bytes() with those of FILE.
file(READ ${FILE} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(WRITE ${OUTPUT} "#include \"base/linux/fork_library.hpp\"

std::span<const unsigned char> assay::fork_library_bytes() {
  static constexpr unsigned char bytes[] = {${bytes}};
  return bytes;
}
")
