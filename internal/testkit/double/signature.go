package double

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"slices"
)

// A signature is four fields: what came before the block, the thinking block
// before it, the rest of its turn, and a MAC of those and of its own words.
const fieldSize = 12

const boundElsewhere = "The block is bound to a different conversation."

// thinkingRun follows the thinking blocks of a request and then of its reply.
type thinkingRun struct {
	// prefix covers the tools, the system prompt and all content so far, less thinking.
	prefix digest
	// last is the signature of the latest thinking block.
	last string
}

func (r *thinkingRun) fields(turn blocks) (prefix, previous, rest []byte) {
	var others digest
	for _, b := range turn {
		if b.Marker = nil; !b.isThinking() {
			others = others.then(b)
		}
	}
	before := digest{}.then(r.last)
	return r.prefix[:fieldSize], before[:fieldSize], others[:fieldSize]
}

func mac(fields []byte, b block) []byte {
	h := hmac.New(sha256.New, []byte("the double's signing secret"))
	h.Write(fields)
	h.Write(encode([]any{b.Type, b.Thinking}))
	return h.Sum(nil)[:fieldSize]
}

func (r *thinkingRun) sign(b block, turn blocks) string {
	prefix, previous, rest := r.fields(turn)
	fields := slices.Concat(prefix, previous, rest)
	r.last = base64.StdEncoding.EncodeToString(append(fields, mac(fields, b)...))
	return r.last
}

// verify enforces an unbroken run: the first block replayed may have had any
// predecessor, and each later one must follow the block that it first followed.
func (r *thinkingRun) verify(at string, b block, turn blocks) *refusal {
	signature := b.Signature + b.Data
	raw, err := base64.StdEncoding.DecodeString(signature)
	if err != nil || len(raw) != 4*fieldSize {
		return invalid("%s: Invalid `signature` in `thinking` block", at)
	}
	signed := slices.Collect(slices.Chunk(raw, fieldSize))
	prefix, previous, rest := r.fields(turn)
	switch {
	case !hmac.Equal(signed[3], mac(raw[:3*fieldSize], b)) || !bytes.Equal(signed[2], rest):
		return invalid("%s: `thinking` or `redacted_thinking` blocks cannot be modified. These blocks must remain as they were in the original response.", at)
	case !bytes.Equal(signed[0], prefix) || r.last != "" && !bytes.Equal(signed[1], previous):
		return invalid("%s: Invalid `signature` in `thinking` block. %s", at, boundElsewhere)
	}
	r.last = signature
	return nil
}
