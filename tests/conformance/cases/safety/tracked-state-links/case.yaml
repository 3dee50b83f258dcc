about: A state folder that git tracks is not trusted, and no link in any state folder is followed.
needs: [go]
steps:
  - write: { ../outside/notes.txt: precious, ../outside/docs/report.txt: old }
  - exec: touch -d 2001-01-01 ../outside/docs/report.txt
  - { assay: run, exit: 0 }
  - edit: { file: a_test.go, from: TestA, to: TestB }
  - exec: rm -r .assay/builds .assay/runs .assay/.gitignore .assay/store.db-changed
  - exec: ln -s ../../outside/notes.txt .assay/store.db-changed
  - exec: ln -s ../../outside/docs .assay/runs
  - { assay: list, exit: 0, prints: is a link, keeps: [../outside, .assay] }
  - { assay: run, exit: 0, keeps: [../outside, .assay] }
  - commit: With a state folder
  - exec: git clone --quiet . ../clone
  - { assay: list, in: ../clone, exit: 0, prints: git tracks it, keeps: [../outside, ../clone/.assay] }
  - { assay: run, in: ../clone, exit: 0, keeps: [../outside, ../clone/.assay] }
  - exec: git rm --quiet -r .assay
  - exec: rm -rf .assay
  - exec: ln -s ../outside .assay
  - { assay: run, exit: 0, prints: it is a link, keeps: ../outside }
