about: >
  A project that assay runs hides no other tests below it, and what only has the name of a test
  raises no alarm.
steps:
  - write:
      c/CMakeLists.txt: "project(c NONE)\nenable_testing()\nadd_test(NAME fine COMMAND true)\nadd_subdirectory(run)"
      c/python/test_a.py: &python "def test_a(): assert False"
      c/run/CMakeLists.txt: "add_test(NAME script COMMAND python3 -m pytest)"
      c/run/test_a.py: *python
      meson/tests/sum.cpp: "TEST(Sum, Adds) {}"
      java/pom.xml: ""
      java/src/test/java/external/ATest.java: ""
      loose/a_test.go: "package loose"
      Cargo.toml: "[package]"
      src/lib.rs: &rust "#[test] fn a() {}"
      tests/a.rs: *rust
      js/unit/a.test.js: "it('a', () => {});"
      js/src/b.test.js: "test('b', () => require('assert').ok(0));"
      bare/package.json: '{"scripts": {"test": "node test.js"}, "devDependencies": {"absent": "*"}}'
      bare/test.js: "process.exit(1);"
      scripts/load_test.py: "print('load')"
      cgo/test_helper.c: "int helper(void) { return 0; }"
      tool/package.json: '{"scripts": {"test": "go test ./..."}}'
      tool/test/data/in.js: ""
  - assay: run --grep fine
    exit: 0
    summary:
      leftOut:
        - { path: bare, what: npm test }
        - { path: c/python/test_a.py, what: Python }
        - { path: java, what: Java }
        - { path: js/src/b.test.js, what: Jest }
        - { path: loose/a_test.go, what: Go without a module }
        - { path: meson/tests/sum.cpp, what: C or C++ without CTest }
        - { path: src/lib.rs, what: Rust }
        - { path: tests/a.rs, what: Rust }
