#!/usr/bin/env bash
# Opens reports in Chromium at 390, 1280 and 1400 px, and checks that nothing is
# cut off unmarked, that figures are legible, and that terms are explained.
#
# Usage: scripts/check-page.sh [RESULTS...]
# Without folders it checks the bundled runs and the awkward cases of the
# figures package's tests. If $KEEP names a folder, screenshots are saved there.
#
# Needs chromium.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
	echo "check-page: $*" >&2
	exit 1
}

go build -o "$work/browser" ./scripts/browser

# check RESULTS [FLAG...] opens the first page, and one subject's page if there are any.
check() {
	local pages=("$1/report.html") page
	for page in "$1"/pages/*.html; do
		[ -f "$page" ] && pages+=("$page") && break
	done
	"$work/browser" -screenshots "${KEEP:-}" "${@:2}" "${pages[@]}" || fail "$1 has the problems above"
	echo "$(basename "$1"): no problems"
}

if [ $# -gt 0 ]; then
	for results in "$@"; do check "$results"; done
	exit
fi

# The check must be able to fail. This page of format version 1 has each of these problems.
gzip -dc scripts/browser/testdata/format1.html.gz >"$work/old.html"
"$work/browser" "$work/old.html" >"$work/old.txt" && fail "the old page passed"
for kind in unmarked labels illegible unexplained; do
	grep -q " px: $kind: " "$work/old.txt" || fail "no problem of the kind \"$kind\" was found in the old page"
done

for test in Gallery Study; do
	go test ./figures -run "^Test$test\$" -gallery "$work/$test" >/dev/null
	check "$work/$test"
done

for config in paper melba benchmark sweep; do
	bin/onoff run "$config" --set repetitions=40 --out "$work/$config" >"$work/run.log" 2>&1 || fail "$(cat "$work/run.log")"
	check "$work/$config" -bundled
done
