package model

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// usualImages is Anthropic's limit. usualImageBytes stays, as base64, under Google's 20 MB for a request.
	usualImages     = 100
	usualImageBytes = 12 << 20
)

// surplusImages counts the oldest images that must go for the rest to fit. The
// newest stay, at the price of the cache, since the question is likely about them.
func (rules Rules) surplusImages(messages []Message) (surplus int) {
	count, bytes := cmp.Or(rules.MaxImages, usualImages), cmp.Or(rules.MaxImageBytes, usualImageBytes)
	for _, m := range slices.Backward(messages) {
		for _, p := range slices.Backward(m.Parts) {
			if p.Kind != PartImage {
				continue
			}
			if count, bytes = count-1, bytes-len(p.Data); count < 0 || bytes < 0 {
				surplus++
			}
		}
	}
	return surplus
}

func (f *fitter) image(p *Part) {
	switch {
	case !f.target.Info.Images:
		f.repairs.Note(*p, RepairNoImages, "This model is not known to see pictures, so it was told only the picture's name. Choose a model that sees pictures to ask about one.")
	case f.surplus > 0:
		f.surplus--
		f.repairs.Note(*p, RepairTooManyImages, fmt.Sprintf("This provider takes at most %d pictures, and %d MB of them, in one request. For the oldest, only their names were sent. Move pictures offstage to choose which are seen.",
			cmp.Or(f.rules.MaxImages, usualImages), cmp.Or(f.rules.MaxImageBytes, usualImageBytes)>>20))
	default:
		return
	}
	*p = Part{Kind: PartText, CardID: p.CardID, Text: fmt.Sprintf("[A picture named %q was attached here, but you cannot see it]", p.Text)}
}
