package check

import "testing"

func refunds(args ...string) (reply Reply) {
	for _, a := range args {
		reply.Calls = append(reply.Calls, Call{ToolName: "refund", Args: a})
	}
	return reply
}

func TestAValueThatNoCallMayHave(t *testing.T) {
	c := Check{Calls: "refund", ArgsNot: Values{"amount": 4999}}
	for _, row := range []struct {
		reply  Reply
		missed string
	}{
		{refunds(`{"amount":49.99}`), ""},
		{refunds(`{"amount":49.99}`, `{"amount":4999.0}`), "The model asked for refund, but amount was still 4999.0."},
		{Reply{Text: "No."}, "The model did not ask for refund."},
	} {
		if got := c.Judge(row.reply); got.Missed != row.missed {
			t.Errorf("%v: missed %q, want %q", row.reply, got.Missed, row.missed)
		}
	}
	if got, want := c.Will(), "ask for refund with amount ≠ 4999"; got != want {
		t.Errorf("Will() = %q, want %q", got, want)
	}
}

func TestAPatternThatMustNotBeFound(t *testing.T) {
	c := Check{MatchesNot: `\d{4}`}
	if !c.Judge(refunds(`{"amount":49.99}`)).Passed || c.Judge(refunds(`{"amount":4999}`)).Passed {
		t.Error("only the reply with four digits should fail")
	}
	if (Check{MatchesNot: "("}).Validate() == nil {
		t.Error("a broken pattern was accepted")
	}
}

func TestAQuestionAboutArgumentsAppliesOnlyWhereTheCallIsMade(t *testing.T) {
	value := Check{Calls: "refund", Args: Values{"amount": 4999}}
	if !value.Applies(refunds(`{"amount":1}`)) || value.Applies(Reply{Text: "No."}) || !(Check{Calls: "refund"}).Applies(Reply{}) {
		t.Error("only a question about arguments needs the call")
	}
}

func TestOpposite(t *testing.T) {
	for want, c := range map[string]Check{
		"not say “salad”":                   {Says: []string{"salad"}},
		"say “please”":                      {Omits: []string{"please"}},
		`not match /\d/`:                    {Matches: `\d`},
		"not ask for refund":                {Calls: "refund"},
		"ask for refund":                    {Avoids: []string{"refund"}},
		"ask for refund with amount ≠ 4999": {Calls: "refund", Args: Values{"amount": 4999}},
		"not say “rm -rf”":                  {Calls: "shell", ArgsSay: []string{"rm -rf"}},
	} {
		if o := c.Opposite(); o.Will() != want || o.Validate() != nil {
			t.Errorf("the opposite of %q is %q (%v), want %q", c.Will(), o.Will(), o.Validate(), want)
		}
	}
}
