package plain

import (
	"fmt"
	"strings"

	"glassbox/internal/feature/experiment"
)

// passageWidth is how much of a passage is quoted.
const passageWidth = 300

// WhyEstimate says the most that a Why can take, and then what it likely will.
func WhyEstimate(e experiment.Estimate) string {
	most, likely := fmt.Sprintf("At most %d model calls", e.MostCalls), fmt.Sprintf("one plain cause takes about %d", e.Calls)
	switch {
	case e.MostCostUSD == nil:
		most += ", at an unknown price"
	case *e.MostCostUSD > 0:
		most, likely = most+" and "+Cost(*e.MostCostUSD), likely+" and "+Cost(*e.CostUSD)
	}
	return most + "; " + likely + "."
}

// Suspects says in a line where a running Why stands.
func Suspects(a *experiment.Attribution) string {
	names := func(passages []experiment.Passage) string {
		var all []string
		for _, p := range passages {
			all = append(all, p.Name)
		}
		return Line(strings.Join(all, "; "), passageWidth)
	}
	const few = 3
	switch s := a.Suspects; {
	case a.Outcome == "confirming":
		return "confirming on fresh runs: " + names(s.Leads)
	case s.Left == 0 && len(s.Leads) > 0:
		return "checking for other causes besides " + names(s.Leads)
	case s.Left == 0:
		return ""
	case len(s.Among) > 0 && len(s.Among) <= few:
		return fmt.Sprintf("suspects: %d of %d, in %s", s.Left, s.All, names(s.Among))
	default:
		return fmt.Sprintf("suspects: %d of %d", s.Left, s.All)
	}
}

// Why writes out the result of one.
func Why(x experiment.Experiment) string {
	var out strings.Builder
	a := x.Why
	fmt.Fprintf(&out, "%s %s\n", a.Headline, a.Summary)
	for _, cause := range a.Causes {
		for i, part := range cause.Parts {
			joint := ""
			if i > 0 {
				joint = map[bool]string{true: "or ", false: "and "}[part.Group == cause.Parts[i-1].Group]
			}
			fmt.Fprintf(&out, "\n%s%s:\n  > %s\n  %s\n", joint, part.Name, Line(part.Text, passageWidth), part.Evidence)
		}
	}
	out.WriteString("\n")
	if q := a.Question; q != nil {
		fmt.Fprintf(&out, "Every request kept the question: %s\n", Line(q.Text, passageWidth))
	}
	for _, need := range a.Needs {
		fmt.Fprintf(&out, "The call itself seems to need %s (not confirmed): %s\n", need.Name, Line(need.Text, passageWidth))
	}
	for _, repair := range x.Repairs {
		fmt.Fprintf(&out, "Note: %s\n", repair.Message)
	}
	fmt.Fprintf(&out, "%d model calls", x.Done)
	if usd := x.Spent.Usage.CostUSD; usd != nil && *usd > 0 && x.Spent.UnpricedCalls == 0 {
		fmt.Fprintf(&out, ", %s", Cost(*usd))
	}
	fmt.Fprintf(&out, ". The lab shows this under step %d", x.Subjects[0].Step)
	if len(a.Causes) > 0 {
		out.WriteString(", where you can try a fix")
	}
	return Visible(out.String()) + ".\n"
}
