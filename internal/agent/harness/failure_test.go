package harness

import (
	"strings"
	"testing"
)

func TestOnlyAFailureWithNothingNewIsTheSame(t *testing.T) {
	const (
		pytestB = "____ test_b ____\n>   assert b() == 2\nE   assert 1 == 2\ntests/test_x.py:9: AssertionError\n"
		pytestA = "____ test_a ____\n>   assert a() == 5\nE   assert -1 == 5\ntests/test_x.py:4: AssertionError\n"
		one     = ".F   [100%]\n" + pytestB + "FAILED tests/test_x.py::test_b - assert 1 == 2\n1 failed, 1 passed in 0.02s\n"
		both    = "FF   [100%]\n" + pytestA + pytestB + "FAILED tests/test_x.py::test_a - assert -1 == 5\nFAILED tests/test_x.py::test_b - assert 1 == 2\n2 failed in 0.31s\n"
		goTest  = "--- FAIL: TestB (0.00s)\n    x_test.go:9: got 1, want 2\nFAIL\nFAIL\tshop\t0.004s\nok  \tshop/cart\t0.01s\nFAIL\n"
	)
	for _, row := range []struct {
		name, before, after string
		want                bool
	}{
		{"other times and lines", one, strings.NewReplacer("0.02s", "1.10s", ":9:", ":12:").Replace(one), true},
		{"one of two is mended", both, one, true},
		{"another breaks", one, both, false},
		{"a wrong fix", both, strings.ReplaceAll(both, "-1 ==", "6 =="), false},
		{"a package is cached", goTest, strings.Replace(goTest, "0.01s", "(cached)", 1), true},
		{"a package breaks", goTest, strings.Replace(goTest, "ok  \tshop/cart\t0.01s", "FAIL\tshop/cart [build failed]", 1), false},
		{"another value", goTest, strings.Replace(goTest, "got 1", "got 3", 1), false},
		{"the same words once more", "wrong\n", "wrong\nwrong\n", false},
	} {
		if got := (CheckRun{row.after, new(1)}).sameFailure(CheckRun{row.before, new(1)}); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
	if (CheckRun{"", new(1)}).sameFailure(CheckRun{"", new(0)}) {
		t.Error("a silent check that had passed is said to fail as before")
	}
}
