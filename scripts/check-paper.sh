#!/usr/bin/env bash
# Checks that what onoff writes goes into a paper unedited. Every LaTeX table,
# numbers.tex and every PDF must compile in two-column documents and in llncs,
# stay inside the margins without being scaled down to small type, and leave all
# fonts embedded and none of Type 3. Odd names must
# stay text in every format, and the Arrow files must open in pyarrow.
#
# Usage: scripts/check-paper.sh [RESULTS...]
# Without folders it checks the bundled runs, a run with odd names, and the
# awkward cases of the figures package's tests. If $KEEP names a folder, the
# papers are copied there.
#
# Needs pdflatex with IEEEtran, llncs and booktabs, poppler-utils, and either a
# $PYARROW_PYTHON that has pyarrow or micromamba to install one.
set -euo pipefail

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
	echo "check-paper: $*" >&2
	exit 1
}

# subject_files RESULTS FOLDER EXTENSION lists such files of one subject's page, if there are any.
subject_files() {
	local page
	for page in "$1"/pages/*/; do
		compgen -G "$page$2/*.$3" && return
	done
	return 0
}

# document RESULTS CLASS prints a paper with all of a run's outputs.
document() {
	echo "$2"
	printf '%s\n' '\usepackage{booktabs,graphicx}' '\input{numbers.tex}' '\begin{document}\raggedright'
	sed -n 's/^\\newcommand{\(\\[A-Za-z]*\)}.*/\1{},/p' "$1/numbers.tex"
	local file float
	for file in "$1"/tables/*.tex $(subject_files "$1" tables tex); do
		printf '\\input{%s}\n' "${file#"$1"/}"
	done
	file=$(ls -Sr "$1/tables" | grep -m1 '[.]tex$')
	printf '\\begin{table*}\\caption{In a float of our own.}\\input{tables/%s}\\end{table*}\\clearpage\n' "$file"
	for file in "$1"/figures/*.pdf $(subject_files "$1" figures pdf); do
		float=$(pdfinfo "$file" | awk '/^Page size/ { print ($3 > 300 ? "figure*" : "figure") }')
		printf '\\begin{%s}[tp]\\includegraphics[width=\\linewidth,height=.9\\textheight,keepaspectratio]{%s}\\caption{A figure.}\\end{%s}\n' \
			"$float" "${file#"$1"/}" "$float"
	done
	echo '\end{document}'
}

# compile RESULTS NAME CLASS leaves the paper in $work/NAME.pdf.
compile() {
	document "$1" "$3" >"$work/$2.tex"
	(cd "$1" && pdflatex -interaction=nonstopmode -halt-on-error -output-directory "$work" "$work/$2.tex" >/dev/null) ||
		fail "$2 does not compile: $(grep -A4 '^!' "$work/$2.log")"
	if grep -A2 -E '^Overfull|Float too large|Missing character|multiply defined|Package onoff Warning' "$work/$2.log"; then
		fail "$2 has something that does not fit or print"
	fi
	if pdffonts "$work/$2.pdf" | tail -n +3 | awk '/Type 3/ || $(NF-4) != "yes"' | grep .; then
		fail "$2 has a font that is Type 3 or not embedded"
	fi
}

check() {
	local name
	name=$(basename "$1")
	compile "$1" "$name-ieee" '\documentclass[conference]{IEEEtran}'
	compile "$1" "$name-article" '\documentclass[twocolumn]{article}'
	compile "$1" "$name-llncs" '\documentclass{llncs}'
	"$PYARROW_PYTHON" "$root/scripts/paper/files.py" "$@"
	echo "$name: $(pdfinfo "$work/$name-ieee.pdf" | awk '/^Pages/ { print $2 }') pages"
	if [ -n "${KEEP:-}" ]; then cp "$work/$name"-{ieee,article,llncs}.pdf "$KEEP"; fi
}

if [ -z "${PYARROW_PYTHON:-}" ]; then
	micromamba create --yes --quiet --prefix "$work/python" --channel conda-forge pyarrow-core >/dev/null
	PYARROW_PYTHON=$work/python/bin/python
fi

if [ $# -gt 0 ]; then
	for results in "$@"; do check "$(cd "$results" && pwd)"; done
	exit
fi

names=('a_b & 50%' '<b>x</b>' '=1+1' 'Größe')

go test ./figures -run '^TestGallery$' -gallery "$work/gallery" >/dev/null
check "$work/gallery" "${names[@]}"
go test ./figures -run '^TestStudy$' -gallery "$work/study" >/dev/null
check "$work/study"

for config in paper melba benchmark sweep; do
	bin/onoff run "$config" --set repetitions=40 --out "$work/$config" >"$work/run.log" 2>&1 || fail "$(cat "$work/run.log")"
	check "$work/$config"
done

"$PYARROW_PYTHON" scripts/paper/odd_names.py "$work/input" "${names[@]}"
bin/onoff run "$work/input/config.toml" --out "$work/names" >"$work/run.log" 2>&1 || fail "$(cat "$work/run.log")"
check "$work/names" "${names[@]}"
pdftotext "$work/names-ieee.pdf" - | grep -F '<b>x</b>' >/dev/null || fail "the paper lacks the name <b>x</b>"
