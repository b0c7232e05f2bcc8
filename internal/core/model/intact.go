package model

// Bind ties together the seals of a reply that arrived whole, by putting its
// fingerprint in each one's Prefix.
func Bind(blocks []*Block) {
	parts := make([]Part, len(blocks))
	for i, b := range blocks {
		parts[i] = b.Part
	}
	whole := Fingerprint(parts)
	for _, p := range parts {
		if p.Seal != nil {
			p.Seal.Prefix = whole
		}
	}
}

// Intact reports whether a fitted message is exactly one reply that Bind
// sealed, every part of it by this format and model.
func (m Message) Intact(format, id string) bool {
	for _, p := range m.Parts {
		if s := p.Seal; p.Altered || s == nil || s.Format != format || s.Model != id || s.Prefix != m.Parts[0].Seal.Prefix {
			return false
		}
	}
	return len(m.Parts) > 0 && m.Parts[0].Seal.Prefix == Fingerprint(m.Parts)
}
