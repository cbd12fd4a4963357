# shellcheck shell=bash
# Functions for the scripts build and check-layouts.

PATH=$PWD/out/bin:$PATH

# Enters a directory of generated files, after removing those of an earlier run.
prepare_directory() {
	rm -rf "$1"
	mkdir -p "$1"
	cd "$1" || return
}

# Runs tggsolve, and requires exit status 1, which reports a claim that fails.
expect_failed_claim() {
	local status=0
	tggsolve "$@" || status=$?
	if ((status != 1)); then
		echo "tggsolve $*: exit status $status; expected 1" >&2
		return 1
	fi
}

# Compiles $1.tex until its references are resolved, and fails on a defect of the result.
# The PDF is not compressed, so that grep can read its font sizes.
compile_document() {
	local name=$1 min_size limit=6.97
	for _ in 1 2; do
		if ! pdflatex -interaction=nonstopmode -halt-on-error -jobname="$name" \
			"\\pdfcompresslevel=0 \\pdfobjcompresslevel=0 \\input{$name.tex}" >/dev/null 2>&1; then
			echo "$PWD/$name.tex does not compile:" >&2
			grep -A5 '^!' "$name.log" >&2
			return 1
		fi
		grep -q 'Rerun to get' "$name.log" || break
	done
	if grep -E '^Overfull|Float too large|undefined references|multiply.defined|^Missing character' "$name.log" >&2; then
		echo "$PWD/$name.log reports the defects above" >&2
		return 1
	fi
	# PDF measures in bp, and 7 pt is 6.9738 bp.
	if [[ $name == ieee ]]; then
		limit=6.37 # IEEEtran scales the small capitals of its own captions to 6.4 pt
	fi
	min_size=$(grep -aoE '/F[0-9]+ [0-9.]+ Tf' "$name.pdf" | cut -d' ' -f2 | sort -gu | sed -n 1p)
	if awk -v size="$min_size" -v limit="$limit" 'BEGIN { exit !(size < limit) }'; then
		echo "$PWD/$name.pdf has text of $min_size bp; expected at least 7 pt" >&2
		return 1
	fi
}

reject_bitmap_fonts() {
	if grep -aq '/Subtype /Type3' "$1.pdf"; then
		echo "$PWD/$1.pdf has a bitmap font" >&2
		return 1
	fi
}
