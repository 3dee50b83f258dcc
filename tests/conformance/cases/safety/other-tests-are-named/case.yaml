about: >
  Other languages are named too, as is a .NET project outside the solution, and a second framework
  beside Mocha. Projects with no tests, and other people's, are not.
steps:
  - write:
      py/pyproject.toml: ""
      py/tests/test_a.py: "def test_a(): assert False"
      scripts/setup.py: ""
      crate/Cargo.toml: "[package]"
      crate/src/lib.rs: "#[test] fn a() { panic!() }"
      untested/Cargo.toml: "[package]"
      untested/src/lib.rs: "fn a() {}"
      vendor/lib/test_a.py: ""
      env/pyvenv.cfg: ""
      env/lib/test_a.py: ""
      net/All.slnx: "<Solution />"
      net/Old/Old.csproj: <Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>
  - assay: run
    exit: 0
    summary:
      leftOut:
        - { path: crate, what: Rust }
        - { path: native/sum.test.js, what: "node:test" }
        - { path: net/Old/Old.csproj, what: outside the solution }
        - { path: py, what: Python }
  - write: { assay.toml: 'exclude = ["crate", "native/sum.test.js", "net/Old/Old.csproj", "py"]' }
  - { assay: list, exit: 0, omits: not run }
