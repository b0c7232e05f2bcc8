package experiment

import (
	"math"
)

const (
	// alpha is the chance, for one whole experiment, of naming any difference that is not there.
	alpha = 0.01
	// z95 is the normal quantile of a two-sided 95% interval.
	z95 = 1.959963984540054
	// alikeWithin is how close two shares must be shown to be before they are called alike.
	alikeWithin = 0.2
)

// fisher is Fisher's exact test, two-sided, of a hits in m runs against b hits
// in n: the chance, if both have one true share, of a split no likelier than this one.
func fisher(a, m, b, n int) float64 {
	hits := a + b
	chance := func(k int) float64 { return choose(m, k) * choose(n, hits-k) / choose(m+n, hits) }
	// The margin keeps a mirror image that rounding made a hair likelier.
	limit, p := chance(a)*(1+1e-9), 0.0
	for k := max(0, hits-n); k <= min(m, hits); k++ {
		if c := chance(k); c <= limit {
			p += c
		}
	}
	return min(p, 1)
}

// runsToShowFix is the fewest runs a side, in tens, with which a fix that works is nine times in ten seen to, given how often it happened before.
func runsToShowFix(before Proportion) (n int) {
	rate := float64(before.Hits+1) / float64(before.Runs+2)
	for n = 10; n < MaxSamples; n += 10 {
		seen := 0.0
		for hits := n; fisher(hits, n, 0, n) <= alpha; hits-- {
			seen += choose(n, hits) * math.Pow(rate, float64(hits)) * math.Pow(1-rate, float64(n-hits))
		}
		if seen >= 0.9 {
			break
		}
	}
	return n
}

func choose(n, k int) float64 {
	ways := 1.0
	for i := range min(k, n-k) {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

// wilson gives a share its 95% score interval, which stays sound at 0 and at all of few runs.
func wilson(hits, runs int) Proportion {
	k, n := float64(hits), float64(runs)
	centre := (k + z95*z95/2) / (n + z95*z95)
	half := z95 * math.Sqrt(k*(n-k)/n+z95*z95/4) / (n + z95*z95)
	return Proportion{Hits: hits, Runs: runs, Low: max(0, min(centre-half, k/n)), High: min(1, max(centre+half, k/n))}
}

func shareOf(p Proportion) float64 { return float64(p.Hits) / float64(p.Runs) }

// contrast judges two sides. A run that was stopped early gets no verdict,
// since stopping when the numbers look good would find differences in anything.
func contrast(a, b Proportion, complete bool) Contrast {
	pa, pb := shareOf(a), shareOf(b)
	c := Contrast{
		Verdict: "too_few", P: fisher(a.Hits, a.Runs, b.Hits, b.Runs),
		Low: pa - pb - math.Hypot(pa-a.Low, b.High-pb), High: pa - pb + math.Hypot(a.High-pa, pb-b.Low),
	}
	switch {
	case !complete:
	case c.P <= alpha:
		c.Verdict = "different"
	case c.Low >= -alikeWithin && c.High <= alikeWithin:
		c.Verdict = "alike"
	}
	return c
}
