package model

// Memo is what rendering one request leaves for the next, which mostly repeats
// it. An entry serves only an equal input, so a memo changes how long rendering
// takes and never what it gives. It does not change once Render has returned.
type Memo struct {
	body      []byte
	texts     memoList[extent]
	arguments memoList[string]
	schemas   memoList[fittedSchema]
	links     []link
}

// extent is where a text lies, escaped, in a body.
type extent struct{ start, end int }

// memoList holds a pure function's results in the order that they were asked for.
// Matching by place needs no hashing, and equal strings usually share their bytes.
type memoList[V any] []entry[V]

type entry[V any] struct {
	input  string
	result V
}

// recall gives what an earlier trail had in the place that t fills next.
func (t memoList[V]) recall(earlier memoList[V], input string) (result V, ok bool) {
	if len(t) < len(earlier) && earlier[len(t)].input == input {
		return earlier[len(t)].result, true
	}
	return result, false
}

// get appends the result for input, which it computes unless the earlier trail has it.
func (t *memoList[V]) get(earlier memoList[V], input string, compute func(string) (V, error)) (result V, err error) {
	result, ok := t.recall(earlier, input)
	if !ok {
		if result, err = compute(input); err != nil {
			return result, err
		}
	}
	*t = append(*t, entry[V]{input, result})
	return result, nil
}

// memos are the one being written and the one being read.
type memos struct{ now, earlier *Memo }

func after(earlier *Memo) memos {
	if earlier == nil {
		earlier = &Memo{}
	}
	const growth = 8
	return memos{earlier: earlier, now: &Memo{
		texts:     make(memoList[extent], 0, len(earlier.texts)+growth),
		arguments: make(memoList[string], 0, len(earlier.arguments)+growth),
		links:     make([]link, 0, len(earlier.links)+growth),
	}}
}
