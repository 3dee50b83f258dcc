#!/usr/bin/env bash
# install.sh PREFIX: puts the built binary, its completions and its manual below a prefix.
# Run by `./dev install` and by package.sh, from the root of the checkout.
set -euo pipefail
umask 022

prefix=$1
share=$prefix/share

# generate FILE ARGUMENT...
generate() {
  mkdir -p "$(dirname "$1")"
  build/static/assay "${@:2}" >"$1"
}

# install(1) makes a new file, so an assay that is running keeps its own.
install -D --strip build/static/assay "$prefix/bin/assay"
generate "$share/man/man1/assay.1" manual
generate "$share/bash-completion/completions/assay" completions bash
generate "$share/zsh/site-functions/_assay" completions zsh
generate "$share/fish/vendor_completions.d/assay.fish" completions fish
for page in ./*.md LICENSE docs/* examples/ci/* packages/*/README.md; do
  install -D --mode=644 "$page" "$share/doc/assay/$page"
done
