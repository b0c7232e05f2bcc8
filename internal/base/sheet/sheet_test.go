package sheet

import "testing"

func TestACellNeverBecomesAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\u200b=1": "'\u200b=1", "＝1": "'＝1",
		"\tx": "'\tx", "\rx": "'\rx", "\x00x": "'\x00x", "\n=1": "'\n'=1", "a;=1": "a;'=1",
		"Is 1+1=2; or not?": "Is 1+1=2; or not?", "": "",
	} {
		if got := inert(cell); got != want {
			t.Errorf("%q became %q, not %q", cell, got, want)
		}
	}
	if got, want := string(CSV([][]string{{"=a", "b,c"}, {"1", "@d"}})), "\ufeff'=a,\"b,c\"\r\n1,'@d\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
