package runner

import "testing"

func TestABeginnersSlipIsNamed(t *testing.T) {
	for _, c := range []struct {
		code     string
		kind     FailureKind
		explains string
	}{
		{"console.log(“hi”)", FailSyntax, "curly quotes"},
		{`console.log("it’s" 1)`, FailSyntax, "missing or extra"},
		{"def f():\n  print(1)", FailSyntax, "looks like Python"},
		{`import fs from "fs"`, FailSyntax, "no modules"},
		{"# a note", FailSyntax, "starts with //"},
		{`print("hi")`, FailException, "console.log"},
		{"Console.log(1)", FailException, "Capital letters"},
	} {
		wantFailure(t, run(t, JavaScript, "1;\n"+c.code, true), c.kind, 2, c.explains)
	}
}
