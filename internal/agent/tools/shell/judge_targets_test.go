package shell

import (
	"strings"
	"testing"
)

func TestTargetsOf(t *testing.T) {
	for command, want := range map[string]string{
		"ls -l a | grep b 2>&1 >/dev/null":            "",
		"echo x > .env; rm -f db.sqlite3 -- -odd":     ".env db.sqlite3 -odd",
		"echo x >>log; touch a; tee -a b":             "+log +a +b",
		"cd data && sudo -u me env A=1 unlink big":    "big data/big",
		"sort a -o b; sort -uo c a; sort -od a":       "b c d",
		"sort --output=a; tool --out-file b -out c":   "a b c",
		"curl -sSo a u; wget -O b u; wget -O - u":     "a b",
		"tar czf a d; tar -cf b d; tar xf c":          "a b",
		"grep -o x a; ls -o a; unzip -o a; dd if=a":   "",
		"git ls-files -o a; git diff --output=b":      "b",
		"go build -o bin/a; gcc-14 a.c -o b":          "+bin/a +b",
		"rm *.bin":                                    "*.bin",
		"mv old new; cp -f a/x dir":                   "new new/old dir dir/x +old",
		"dd if=/dev/zero of=disk; truncate -s0 'a b'": "disk a b",
		"sed -i s/a/b/ f; sed s/a/b/ g":               "f",
		`bash -c 'git rm f; : >| g'`:                  "f g",
		`for f in *.bin; do rm "$f"; done`:            "?",
		`cd "$DIR" && rm a`:                           "a ?",
		`echo x >"$out"; rm "/tmp/$name"`:             "",
	} {
		targets := TargetsOf(command)
		var got []string
		for _, target := range targets.Destroyed {
			got = append(got, target.Path)
		}
		for _, target := range targets.Written {
			got = append(got, "+"+target.Path)
		}
		if targets.Unknown {
			got = append(got, "?")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
