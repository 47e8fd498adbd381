#!/bin/sh
# Checks samples of onoff mutate's cells by building each mutant alone and
# running each test alone: on the module of hard cases, and on encoding/hex.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

hard=datasets/mutate/testdata/hard
bin/onoff mutate "$hard" --out "$work/hard" --tags extra >/dev/null
scripts/mutate/oracle.py "$hard" "$work/hard" --tags extra --sample 16 --timeout 5 &
oracle=$!

mkdir "$work/hex"
cp "$(go env GOROOT)"/src/encoding/hex/*.go "$work/hex"
printf 'module hex\n\ngo 1.26\n' >"$work/hex/go.mod"
sed -i 's|"encoding/hex"|"hex"|' "$work/hex/example_test.go"
bin/onoff mutate "$work/hex" --out "$work/subjects/hex" >/dev/null
scripts/mutate/oracle.py "$work/hex" "$work/subjects/hex" --sample 25 --timeout 5
wait "$oracle"
