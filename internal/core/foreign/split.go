package foreign

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Split cuts a request at its history. open, the items joined by commas, and closing make the same request again.
// Any run of items between open and closing can be read alone, and gives the parts that it gives in the whole.
func Split(f Format, body string) (open string, items []string, closing string, ok bool) {
	name := (&Request{Format: f}).historyName()
	history := gjson.Get(body, name)
	if f == Gemini && !history.Exists() {
		history = gjson.Get(body, "request."+name)
	}
	switch {
	case f == Responses && history.Type == gjson.String:
		items = []string{`{"role":"user","content":` + history.Raw + `}`}
	case f == Gemini && history.IsObject():
		items = []string{history.Raw}
	case !history.IsArray():
		return "", nil, "", false
	default:
		all := history.Array()
		for i := 0; i < len(all); {
			run := []string{all[i].Raw}
			// joinChunks makes one part of several messages.
			for i++; f == Gemini && i < len(all) && all[i-1].Get("role").Str == "model" && all[i].Get("role").Str == "model"; i++ {
				run = append(run, all[i].Raw)
			}
			items = append(items, strings.Join(run, ","))
		}
	}
	return body[:history.Index] + "[", items, "]" + body[history.Index+len(history.Raw):], true
}

// MayLead reports an item that holds instructions or tools, and no card, while only such items come before it.
func MayLead(f Format, item string) bool {
	return f != Gemini && (sides[gjson.Get(item, "role").Str] == systemSide || gjson.Get(item, "type").Str == additionalTools)
}

// ReadItem reads an item that stands later in a history. at is where it starts in the request's Body, whose first part is not the item's.
func ReadItem(f Format, model, item string) (r *Request, at int, err error) {
	first := `{"role":"user","content":"."}`
	if f == Gemini {
		first = `{"role":"user","parts":[{"text":"."}]}`
	}
	open := `{"model":` + quoted(model).text + `,"` + (&Request{Format: f}).historyName() + `":[` + first + ","
	r, err = Read(f, []byte(open+item+"]}"))
	return r, len(open), err
}
