about: >
  assay's own build folder lies where the project's globs do not find it, as it holds a source with a
  second main(). No variable's value is kept in the state folder or beside the build.
needs: [cmake]
framework: ctest
env: { CMAKE_UPLOAD_TOKEN: s3cret-value }
steps:
  - assay: run
    exit: 0
    files: { .assay: { lacks: s3cret-value }, ../cache/assay: { lacks: s3cret-value } }
  - edit: { file: CMakeLists.txt, from: "# More", to: "add_test(NAME again COMMAND program)" }
  - assay: run
    native:
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      command: ctest --test-dir ../build
    exit: 0
    verdicts: { "cmake:.::runs": passed, "cmake:.::again": passed }
