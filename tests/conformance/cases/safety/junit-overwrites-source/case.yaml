about: --junit replaces only an empty file or a JUnit report, and never an input or a read-only file.
needs: [go]
steps:
  - assay: run --junit cart/cart_test.go
    exit: 2
    prints: is not a JUnit report
    omits: TestEmpty
    keeps: cart
  - exec: ln -s cart/cart_test.go link.xml
  - { assay: debug --junit link.xml, exit: 2, keeps: [cart, link.xml] }
  - write:
      notes.md: "Reports start with <testsuites>."
      pom.xml: "<project><testsuites/></project>"
      empty.xml: ""
      theirs.xml: "\uFEFF<?xml version='1.0'?>\r\n<!-- pytest -->\r\n<testsuite name='a'><testcase na"
  - { assay: run --junit notes.md, exit: 2, keeps: notes.md }
  - { assay: run --junit pom.xml, exit: 2, keeps: pom.xml }
  - { assay: run --junit empty.xml, exit: 0, files: { empty.xml: { has: TestEmpty } } }
  - { assay: run --junit theirs.xml, exit: 0, files: { theirs.xml: { has: TestEmpty } } }
  - { assay: run --shard 1/1 --timings empty.xml --junit ./empty.xml, exit: 2, keeps: empty.xml }
  - exec: chmod 444 theirs.xml
  - { assay: run --junit theirs.xml, exit: 2, prints: read-only, keeps: theirs.xml }
  - exec: ln -s later.xml dangling.xml
  - { assay: run --junit dangling.xml, exit: 0, keeps: dangling.xml, files: { later.xml: { has: TestEmpty } } }
  - { assay: run --junit /dev/null, exit: 0 }
  - { assay: run --junit /dev/stdout, exit: 0, prints: <testsuites }
