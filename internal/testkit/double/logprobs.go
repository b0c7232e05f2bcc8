package double

import "math"

// Rival is the token that the double always nearly chose.
const Rival = " perhaps"

// logprobs treats each piece of a reply as one token, whose probability is one
// over its length in bytes. Rival has half of what is left.
func logprobs(piece string, top int) []object {
	entry := func(token string, p float64) object {
		return object{"token": token, "logprob": math.Log(max(p, 1e-9)), "bytes": numbers(token)}
	}
	p := 1 / float64(len(piece))
	chosen := entry(piece, p)
	chosen["top_logprobs"] = []object{entry(piece, p), entry(Rival, (1-p)/2)}[:min(top, 2)]
	return []object{chosen}
}

// numbers keeps bytes from being written as base64.
func numbers(text string) []int {
	list := make([]int, len(text))
	for i := range len(text) {
		list[i] = int(text[i])
	}
	return list
}
