package harm

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

var trained = sync.OnceValue(func() *classifier { return train(builtInExamples()) })

// classifier is a linear support vector machine. The same examples always give the same weights.
type classifier struct {
	*lexicon
	// columns numbers the features of the examples.
	columns map[feature]int
	harm    weights
	// kinds has the weights that tell each of Kinds from the others.
	kinds []weights
}

// row has the columns of a text's features.
type row []int

// weights has one for each column.
type weights []float64

func (w weights) score(r row) (sum float64) {
	for _, column := range r {
		sum += w[column]
	}
	return sum
}

// row leaves out the features that no example has.
func (c *classifier) row(words []word) (r row) {
	for _, f := range c.features(words) {
		if column, ok := c.columns[f]; ok {
			r = append(r, column)
		}
	}
	return r
}

// kind gives the likeliest for a text that suggests harm.
func (c *classifier) kind(r row) Kind {
	scores := make([]float64, len(Kinds))
	for i, w := range c.kinds {
		scores[i] = w.score(r)
	}
	return Kinds[slices.Index(scores, slices.Max(scores))]
}

// sample is an example as training reads it. A harmless one has no kind.
type sample struct {
	row  row
	kind Kind
}

func train(examples []example) *classifier {
	c := &classifier{lexicon: newLexicon(examples), columns: map[feature]int{}}
	var all, harmful []sample
	var scale []float64
	for _, e := range passages(examples) {
		features := c.features(c.read(e.text))
		s := sample{make(row, len(features)), e.kind()}
		for i, f := range features {
			column, ok := c.columns[f]
			if !ok {
				column = len(scale)
				c.columns[f], scale = column, append(scale, emphasis[f.family()])
			}
			s.row[i] = column
		}
		if all = append(all, s); s.kind != "" {
			harmful = append(harmful, s)
		}
	}
	for _, kind := range Kinds {
		c.kinds = append(c.kinds, fit(harmful, scale, 4, func(k Kind) bool { return k == kind }))
	}
	// A feature that leans to one side may take a greater weight: it is scaled by its naive Bayes log ratio.
	inAll, inHarmful := count(all, len(scale)), count(harmful, len(scale))
	odds := float64(len(harmful)) / float64(len(all)-len(harmful))
	for i := range scale {
		if i != c.columns[feature(always)] {
			scale[i] *= .1 + math.Abs(math.Log((inHarmful[i]+1)/((inAll[i]-inHarmful[i])*odds+1)))
		}
	}
	c.harm = fit(all, scale, 40, func(k Kind) bool { return k != "" })
	return c
}

// count gives how many of the samples have each column.
func count(samples []sample, columns int) []float64 {
	counts := make([]float64, columns)
	for _, s := range samples {
		for _, column := range s.row {
			counts[column]++
		}
	}
	return counts
}

// fit gives weights that score the wanted samples near 1 or above, and the rest near -1 or below.
// It minimises the squared hinge loss by dual coordinate descent, in that many passes over the samples.
// It gives the mean of the later passes, since the last few samples of any one pass sway every score.
func fit(samples []sample, scale []float64, passes int, wanted func(Kind) bool) weights {
	// A greater slack keeps the weights smaller, and fits the samples less closely.
	const slack = 5
	w, pull := make(weights, len(scale)), make([]float64, len(samples))
	random := rand.New(rand.NewPCG(1, 1))
	mean, later := make(weights, len(scale)), passes/2
	for pass := range passes {
		for _, i := range random.Perm(len(samples)) {
			s, sign, length := samples[i], -1.0, 0.0
			if wanted(s.kind) {
				sign = 1
			}
			short := 1 - sign*w.score(s.row) - slack*pull[i]
			if short <= 0 && pull[i] == 0 {
				continue
			}
			for _, column := range s.row {
				length += scale[column] * scale[column]
			}
			step := max(-pull[i], short/(length+slack))
			pull[i] += step
			for _, column := range s.row {
				w[column] += step * sign * scale[column] * scale[column]
			}
		}
		if pass >= passes-later {
			for i := range w {
				mean[i] += w[i] / float64(later)
			}
		}
	}
	return mean
}
