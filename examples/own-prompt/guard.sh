#!/bin/sh
# Runs the repository's tests of the refuter with the candidate in its place.
set -eu
built_in=../../internal/prompt/refuter.md.tmpl

# Run by hand, it leaves the checkout as it was.
saved=$(mktemp)
cp "$built_in" "$saved"
trap 'cp "$saved" "$built_in"; rm "$saved"' EXIT
trap 'exit 130' INT TERM
cp autoresearch-prompts/refuter.md "$built_in"

export CGO_ENABLED=0
go test ../../internal/prompt
go test ../../cmd/autoresearch -run 'TestScripts/security$'
