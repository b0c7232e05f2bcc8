#!/bin/sh
# Given no template, macOS's mktemp prefers the person's own temporary folder to
# TMPDIR. That folder holds other programs' files and is closed, so this supplies one.
flags= prefix=tmp
lacks_template() {
	while getopts :dqut: flag; do
		case $flag in
		d | q | u) flags="$flags -$flag" ;;
		t) prefix=$OPTARG ;;
		*) return 1 ;;
		esac
	done
	[ "$OPTIND" -gt $# ]
}
if lacks_template "$@"; then
	exec /usr/bin/mktemp $flags "${TMPDIR:?}/$prefix.XXXXXXXXXX"
fi
exec /usr/bin/mktemp "$@"
