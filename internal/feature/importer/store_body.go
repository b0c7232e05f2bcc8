package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer/transcript"
)

// maxAdded bounds what one request adds to the one before, since that is stored as one event. It is twice what any provider takes.
const maxAdded = 64 << 20

// requestBody is where everything lies in the latest request.
type requestBody struct {
	open, close *transcript.Text
	// openHasItem is set if the first item of the history needs a comma too.
	openHasItem bool
	items       []*transcript.History
	// ends and hashes have an entry for open, and one for each item.
	ends   []int
	hashes []hash.Hash
}

func endsWithItem(open []byte) bool { return open[len(open)-1] != '[' }

// comma gives what stands before an item.
func comma(openHasItem bool, item *transcript.History) string {
	if openHasItem || item.Len() > 1 {
		return ","
	}
	return ""
}

// advance goes on to a call's request, and gives its checksum.
func (b *requestBody) advance(t *transcript.Transcript, call *transcript.Call) string {
	if call.Open != b.open {
		open, first := t.Bytes(call.Open), sha256.New()
		first.Write(open)
		*b = requestBody{open: call.Open, openHasItem: endsWithItem(open), ends: []int{len(open)}, hashes: []hash.Hash{first}}
	}
	shared, added := call.History.Since(b.items)
	b.close, b.items, b.ends, b.hashes = call.Close, append(b.items[:shared], added...), b.ends[:shared+1], b.hashes[:shared+1]
	for i, item := range added {
		next, before := session.CopyHash(b.hashes[shared+i]), comma(b.openHasItem, item)
		next.Write([]byte(before))
		next.Write(t.Bytes(item.Item))
		b.ends, b.hashes = append(b.ends, b.ends[shared+i]+len(before)+item.Item.Size), append(b.hashes, next)
	}
	whole := session.CopyHash(b.hashes[len(b.items)])
	whole.Write(t.Bytes(call.Close))
	return hex.EncodeToString(whole.Sum(nil))
}

// pieces describes a call's request by its difference from the latest.
func (b *requestBody) pieces(t *transcript.Transcript, call *transcript.Call) (pieces session.Pieces, err error) {
	written := 0
	// put adds a text where old stood, which ended at end.
	put := func(text, old *transcript.Text, end int) {
		switch n := len(pieces); {
		case text == old:
			pieces.Copy(end-old.Size, old.Size)
		case old == nil:
			pieces.Write(string(t.Bytes(text)))
			written += text.Size
		default:
			pieces.Differ(end-old.Size, t.Bytes(old), t.Bytes(text))
			for _, piece := range pieces[n:] {
				written += len(piece.Text)
			}
		}
	}
	openHasItem := b.openHasItem
	if call.Open != b.open {
		openHasItem = endsWithItem(t.Bytes(call.Open))
	}
	ends := b.ends
	if b.open == nil {
		ends = []int{0}
	}
	put(call.Open, b.open, ends[0])
	shared, added := call.History.Since(b.items)
	if shared > 0 {
		start := ends[1] - b.items[0].Item.Size
		pieces.Write(comma(openHasItem, b.items[0]))
		pieces.Copy(start, ends[shared]-start)
	}
	moved := map[*transcript.Text]int{}
	for i, item := range b.items[shared:] {
		moved[item.Item] = shared + i
	}
	for i, item := range added {
		at, found := moved[item.Item]
		if !found {
			at = shared + i // as when it has lost a cache marker
		}
		if before := comma(openHasItem, item); found && at > 0 && before != "" {
			pieces.Copy(ends[at], 1)
		} else {
			pieces.Write(before)
		}
		if at < len(b.items) {
			put(item.Item, b.items[at].Item, ends[at+1])
		} else {
			put(item.Item, nil, 0)
		}
		if written > maxAdded {
			return nil, fault.New(fault.TooLarge, "One request of this transcript adds more than %d MiB to the one before, so nothing was imported.", maxAdded>>20)
		}
	}
	end := ends[len(b.items)]
	if b.close != nil {
		end += b.close.Size
	}
	put(call.Close, b.close, end)
	return pieces, nil
}
