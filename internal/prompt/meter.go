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
	Items  []Item
	Tokens int
}

// Spreads, as standard deviations, of what the features' own prices do not explain.
const (
	// scaleSpread is how far a tokenizer strays on all text alike, as a share.
	scaleSpread = 0.12
	// itemSpread is how far one item strays from its shape, as a share.
	itemSpread = 0.06
	// A provider adds tokens to every request, and many more to explain tools.
	requestSpread  = 15
	preambleSpread = 200
)

// Meter estimates sizes for one model. It is a Bayesian linear fit: the gap
// between a sample's estimate and its true size is shared out among the
// features' prices, the fixed overheads and the sample's own items, each by how
// uncertain it was. So what has been sent before is known almost exactly, and
// new text is priced as similar text turned out to be.
type Meter struct {
	// price, scale and own are corrections; request and preamble are overheads.
	price             Shape
	scale             float64
	own               []float64
	request, preamble float64
	// places index own.
	places map[*Shape]int
}

// total is a sample summed up.
type total struct {
	Shape
	tools float64
	// counts says how often it holds each of the samples' shapes.
	counts []int32
}

// sum also lists the shapes. Most samples extend the one before, so what they share is added up once.
func sum(samples []Sample) (totals []total, shapes []*Shape, places map[*Shape]int) {
	most := 0
	for _, s := range samples {
		most = max(most, len(s.Items))
	}
	totals, shapes, places = make([]total, len(samples)), make([]*Shape, 0, most), make(map[*Shape]int, most)
	for i, s := range samples {
		t, items := &totals[i], s.Items
		t.counts = make([]int32, len(shapes), max(len(shapes), most))
		if i > 0 && startsWith(items, samples[i-1].Items) {
			t.Shape, items = totals[i-1].Shape, items[len(samples[i-1].Items):]
			copy(t.counts, totals[i-1].counts)
		}
		for _, item := range items {
			for f, n := range item.Shape {
				t.Shape[f] += n
			}
			place, known := places[item.Shape]
			if !known {
				place, places[item.Shape] = len(shapes), len(shapes)
				shapes, t.counts = append(shapes, item.Shape), append(t.counts, 0)
			}
			t.counts[place]++
		}
		t.tools = min(t.Shape[toolFrame], 1)
	}
	return totals, shapes, places
}

func startsWith(items, start []Item) bool {
	return len(start) <= len(items) && slices.EqualFunc(items[:len(start)], start, func(a, b Item) bool { return a.Shape == b.Shape })
}

func square(x float64) float64 { return x * x }

func ownVariance(s *Shape) float64 { return 1 + square(itemSpread*s.usual()) }

// NewMeter fits a meter to a few samples. Its cost grows with their number squared.
func NewMeter(samples []Sample) *Meter {
	totals, shapes, places := sum(samples)
	variance := make([]float64, len(shapes))
	for i, shape := range shapes {
		variance[i] = ownVariance(shape)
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
		rows[i][len(samples)] = float64(samples[i].Tokens) - totals[i].usual()
	}

	m := &Meter{own: make([]float64, len(shapes)), places: places}
	for i, weight := range solve(rows) {
		t := &totals[i]
		for f, n := range t.Shape {
			m.price[f] += weight * n * square(prices[f].spread)
		}
		for place, n := range t.counts {
			m.own[place] += weight * float64(n) * variance[place]
		}
		m.scale += weight * t.usual() * square(scaleSpread)
		m.request += weight * square(requestSpread)
		m.preamble += weight * t.tools * square(preambleSpread)
	}
	return m
}

func covariance(a, b *total, variance []float64) float64 {
	c := square(requestSpread) + a.tools*b.tools*square(preambleSpread) + a.usual()*b.usual()*square(scaleSpread)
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

func (m *Meter) size(s *Shape) float64 {
	tokens := s.usual() * (1 + m.scale)
	if place, ok := m.places[s]; ok {
		tokens += m.own[place]
	}
	for f, n := range s {
		tokens += n * m.price[f]
	}
	return tokens
}

// Size estimates one item.
func (m *Meter) Size(s *Shape) int {
	if *s == (Shape{}) {
		return 0
	}
	return max(1, int(math.Round(m.size(s))))
}

// Tokens estimates a request, or the start of one, with the provider's overheads.
func (m *Meter) Tokens(items []Item) int {
	tokens := m.request
	if slices.ContainsFunc(items, isTool) {
		tokens += m.preamble
	}
	for _, item := range items {
		tokens += m.size(item.Shape)
	}
	return max(0, int(math.Round(tokens)))
}

func isTool(item Item) bool { return item.Shape[toolFrame] > 0 }
