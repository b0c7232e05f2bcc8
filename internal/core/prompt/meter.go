package prompt

import (
	"math"
	"slices"
)

// Item is one thing in a request: a card, the instructions or a tool's definition.
type Item struct {
	// Source is as in a span.
	Source string
	// Shape also identifies the item: the same content must have the same pointer.
	Shape *Shape
	// Bytes is its length as rendered, which changes when a repair rewrites it.
	Bytes int
}

// Sample is a request whose true size is known.
type Sample struct {
	Items []Item
	// Supplied estimates what repairs added to the items.
	Supplied int
	Tokens   int
}

// Spreads, as standard deviations, of what the features' own prices do not explain.
const (
	// scaleSpread is how far a tokenizer strays on all text alike, as a share.
	scaleSpread = 0.12
	// itemSpread is how far one item strays from its shape, as a share.
	itemSpread = 0.06
	// suppliedSpread is how far the words that repairs add stray from their estimate, as a share.
	suppliedSpread = 0.5
	// A provider adds tokens to every request, and many more to explain tools.
	requestSpread  = 15
	preambleSpread = 200
)

// Meter estimates whole requests to one model. It is a Bayesian linear fit: the
// gap between a sample's estimate and its true size is shared out among the
// features' prices, the fixed overheads and the sample's own items, each by how
// uncertain it was. So a request much like an earlier one is known almost
// exactly, and new text is priced as similar text turned out to be.
//
// A few totals cannot say which item a gap belongs to, so an item's share shifts
// with every sample. It is a Correction, and never part of the item's Size.
type Meter struct {
	*Tokenizer
	// price, scale, supplied and own are corrections; request and preamble are overheads.
	price             Shape
	scale, supplied   float64
	own               []float64
	request, preamble float64
	// places index own.
	places map[*Shape]int
}

// total is a sample summed up.
type total struct {
	Shape
	// usual is its items' tokens before any correction.
	usual, tools, supplied float64
	// sized adds up their sizes, each of which was rounded.
	sized int
	// counts says how often it holds each of the samples' shapes.
	counts []int32
}

// sum also lists the tokens of each shape. Most samples extend the one before, so what they share is added up once.
func sum(tokenizer *Tokenizer, samples []Sample) (totals []total, shapes []float64, places map[*Shape]int) {
	most := 0
	for _, s := range samples {
		most = max(most, len(s.Items))
	}
	totals, shapes, places = make([]total, len(samples)), make([]float64, 0, most), make(map[*Shape]int, most)
	for i, s := range samples {
		t, items := &totals[i], s.Items
		t.counts = make([]int32, len(shapes), max(len(shapes), most))
		if i > 0 && startsWith(items, samples[i-1].Items) {
			t.Shape, t.sized, items = totals[i-1].Shape, totals[i-1].sized, items[len(samples[i-1].Items):]
			copy(t.counts, totals[i-1].counts)
		}
		for _, item := range items {
			for f, n := range item.Shape {
				t.Shape[f] += n
			}
			place, known := places[item.Shape]
			if !known {
				place, places[item.Shape] = len(shapes), len(shapes)
				shapes, t.counts = append(shapes, tokenizer.tokens(item.Shape)), append(t.counts, 0)
			}
			t.counts[place]++
			t.sized += whole(shapes[place])
		}
		t.usual, t.tools, t.supplied = tokenizer.tokens(&t.Shape), min(t.Shape[toolFrame], 1), float64(s.Supplied)
	}
	return totals, shapes, places
}

func startsWith(items, start []Item) bool {
	return len(start) <= len(items) && slices.EqualFunc(items[:len(start)], start, func(a, b Item) bool { return a.Shape == b.Shape })
}

func square(x float64) float64 { return x * x }

// NewMeter fits a meter to a few samples. Its cost grows with their number squared.
func NewMeter(tokenizer *Tokenizer, samples []Sample) *Meter {
	totals, shapes, places := sum(tokenizer, samples)
	variance := make([]float64, len(shapes))
	for i, tokens := range shapes {
		variance[i] = 1 + square(itemSpread*tokens)
	}
	// Each row holds a sample's covariance with every other, then its gap.
	rows := make([][]float64, len(samples))
	for i := range totals {
		rows[i] = make([]float64, len(samples)+1)
		for j := range i + 1 {
			rows[i][j] = covariance(&totals[i], &totals[j], variance)
			rows[j][i] = rows[i][j]
		}
		rows[i][i] += 1 + square(float64(samples[i].Tokens)/2000)
		rows[i][len(samples)] = float64(samples[i].Tokens - totals[i].sized - samples[i].Supplied)
	}

	m := &Meter{Tokenizer: tokenizer, own: make([]float64, len(shapes)), places: places}
	for i, weight := range solve(rows) {
		t := &totals[i]
		for f, n := range t.Shape {
			m.price[f] += weight * n * square(prices[f].spread)
		}
		for place, n := range t.counts {
			m.own[place] += weight * float64(n) * variance[place]
		}
		m.scale += weight * t.usual * square(scaleSpread)
		m.supplied += weight * t.supplied * square(suppliedSpread)
		m.request += weight * square(requestSpread)
		m.preamble += weight * t.tools * square(preambleSpread)
	}
	return m
}

func covariance(a, b *total, variance []float64) float64 {
	c := square(requestSpread) + a.tools*b.tools*square(preambleSpread) + a.usual*b.usual*square(scaleSpread) +
		a.supplied*b.supplied*square(suppliedSpread)
	for f := range a.Shape {
		c += a.Shape[f] * b.Shape[f] * square(prices[f].spread)
	}
	for place := range min(len(a.counts), len(b.counts)) {
		c += float64(a.counts[place]) * float64(b.counts[place]) * variance[place]
	}
	return c
}

// solve does Gauss-Jordan elimination, which for a covariance matrix needs no pivoting.
func solve(rows [][]float64) []float64 {
	for i, pivot := range rows {
		for j, row := range rows {
			if factor := row[i] / pivot[i]; j != i {
				for k := range row {
					row[k] -= factor * pivot[k]
				}
			}
		}
	}
	x := make([]float64, len(rows))
	for i, row := range rows {
		x[i] = row[len(rows)] / row[i]
	}
	return x
}

func (m *Meter) fitted(s *Shape) float64 {
	var usual, correction float64
	for f := range s {
		usual, correction = usual+s[f]*m.Tokenizer[f], correction+s[f]*m.price[f]
	}
	if place, ok := m.places[s]; ok {
		correction += m.own[place]
	}
	return float64(whole(usual)) + usual*m.scale + correction
}

// Correction is what an item should add to a request's total beyond its Size. It may be negative.
func (m *Meter) Correction(s *Shape) int { return int(math.Round(m.fitted(s))) - m.Size(s) }

// Tokens estimates a request, or the start of one, with the provider's overheads.
func (m *Meter) Tokens(items []Item, supplied int) int {
	tokens := m.request + float64(supplied)*(1+m.supplied)
	if slices.ContainsFunc(items, isTool) {
		tokens += m.preamble
	}
	for _, item := range items {
		tokens += m.fitted(item.Shape)
	}
	return max(0, int(math.Round(tokens)))
}

func isTool(item Item) bool { return item.Shape[toolFrame] > 0 }
