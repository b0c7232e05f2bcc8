package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"

	"glassbox/internal/base/fault"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Model is one [[models]] table: what the person says about a model, over what
// the catalogue and its provider say. Zero and nil mean not stated. The
// catalogue's own file uses the same keys.
type Model struct {
	Name           string   `toml:"name"`
	Window         int      `toml:"window"`
	MaxOutput      int      `toml:"max_output"`
	OutputLimit    int      `toml:"output_limit"`
	Images         *bool    `toml:"images"`
	Tools          *bool    `toml:"tools"`
	Efforts        []string `toml:"efforts"`
	MaxTemperature *float64 `toml:"max_temperature"`
	Price          Price    `toml:"price"`
	// LongPrice applies to the whole of a call whose prompt has more than LongPrompt tokens.
	LongPrompt int   `toml:"long_prompt"`
	LongPrice  Price `toml:"long_price"`
}

// Price is in US dollars for a million tokens. Input and Output are stated together or not at all.
type Price struct {
	Input      *float64 `toml:"input"`
	Output     *float64 `toml:"output"`
	CacheRead  *float64 `toml:"cache_read"`
	CacheWrite *float64 `toml:"cache_write"`
}

const modelsKey = "models"

// readModels takes the [[models]] tables out of a decoded config.toml.
func readModels(path, source string, tree map[string]any) ([]Model, error) {
	value, present := tree[modelsKey]
	if !present {
		return nil, nil
	}
	delete(tree, modelsKey)
	tables, _ := value.([]any)
	lines := modelLines([]byte(source))
	if tables == nil || len(lines) != len(tables) {
		return nil, fault.New(fault.BadRequest, "%s, line %d: give each model a heading of its own, [[models]], with two brackets on each side. To choose a model, write model = \"provider/model\".",
			path, keyLines([]byte(source)).of(modelsKey))
	}
	all := make([]Model, len(tables))
	for i, table := range tables {
		values := map[string]any{}
		if table, ok := table.(map[string]any); ok {
			flatten(modelsKey+".", table, values)
		}
		if key, err := all[i].read(values, lines[i], all[:i]); err != nil {
			return nil, fault.New(fault.BadRequest, "%s, line %d: %q %v.", path, lines[i].of(key), key, err)
		}
	}
	return all, nil
}

// read returns the first mistake, and the key that it belongs to.
func (m *Model) read(values map[string]any, lines lineIndex, earlier []Model) (string, error) {
	const prefix = modelsKey + "."
	fields := m.fields()
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return lines.of(a) - lines.of(b) })
	for _, key := range keys {
		set, ok := fields[strings.TrimPrefix(key, prefix)]
		if !ok {
			return key, fmt.Errorf("is not something that a model has. Use %s; any other setting goes above the first [[models]]", strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		if err := set(values[key]); err != nil {
			return key, err
		}
	}
	whole := func(p Price) bool { return p.Input != nil && p.Output != nil }
	switch {
	case m.Name == "":
		return prefix + "name", errors.New(`is missing. Add name = "provider/model"`)
	case slices.ContainsFunc(earlier, func(e Model) bool { return e.Name == m.Name }):
		return prefix + "name", errors.New("repeats an earlier model's. Join the two tables")
	case m.Price != Price{} && !whole(m.Price):
		return prefix + "price", errors.New("needs both input and output")
	case (m.LongPrompt > 0 || m.LongPrice != Price{}) && (m.LongPrompt == 0 || !whole(m.LongPrice) || !whole(m.Price)):
		return prefix + "long_price", errors.New("needs both input and output, with long_prompt and price beside it")
	case m.OutputLimit > 0 && m.MaxOutput > m.OutputLimit:
		return prefix + "max_output", errors.New("must not be more than output_limit")
	}
	return "", nil
}

func (m *Model) fields() map[string]func(any) error {
	fields := map[string]func(any) error{
		"name": m.setName, "efforts": m.setEfforts,
		"window": tokenCount(&m.Window), "max_output": tokenCount(&m.MaxOutput), "output_limit": tokenCount(&m.OutputLimit),
		"long_prompt": tokenCount(&m.LongPrompt), "images": yesOrNo(&m.Images), "tools": yesOrNo(&m.Tools),
		"max_temperature": quantity(&m.MaxTemperature, 10),
	}
	const dearest = 100_000
	for key, p := range map[string]*Price{"price.": &m.Price, "long_price.": &m.LongPrice} {
		fields[key+"input"], fields[key+"output"] = quantity(&p.Input, dearest), quantity(&p.Output, dearest)
		fields[key+"cache_read"], fields[key+"cache_write"] = quantity(&p.CacheRead, dearest), quantity(&p.CacheWrite, dearest)
	}
	return fields
}

var (
	modelID    = lazy.Regexp(`^[^\pC\pZ](\PC{0,250}[^\pC\pZ])?$`)
	effortName = lazy.Regexp(`^[a-z][a-z0-9_-]{0,19}$`)
)

func (m *Model) setName(value any) error {
	m.Name, _ = value.(string)
	ids := append(providers.IDs(), "local")
	if provider, id, _ := strings.Cut(m.Name, "/"); !slices.Contains(ids, provider) || !modelID().MatchString(id) {
		return fmt.Errorf("must be provider/model in quotes, where the provider is one of %s", strings.Join(ids, ", "))
	}
	return nil
}

func (m *Model) setEfforts(value any) error {
	items, ok := value.([]any)
	m.Efforts = make([]string, len(items))
	for i, item := range items {
		m.Efforts[i], _ = item.(string)
		ok = ok && effortName().MatchString(m.Efforts[i])
	}
	if !ok {
		return errors.New(`must be a list of lower-case words, weakest first, such as ["low", "high"]`)
	}
	return nil
}

func tokenCount(to *int) func(any) error {
	return func(value any) error {
		n, _ := value.(int64)
		if n < 1 || n > 100_000_000 {
			return errors.New("must be a whole number of tokens from 1 to 100000000, without quotes")
		}
		*to = int(n)
		return nil
	}
}

func yesOrNo(to **bool) func(any) error {
	return func(value any) error {
		b, ok := value.(bool)
		if !ok {
			return errors.New("must be true or false, without quotes")
		}
		*to = &b
		return nil
	}
}

func quantity(to **float64, most float64) func(any) error {
	return func(value any) error {
		x, ok := value.(float64)
		if n, whole := value.(int64); whole {
			x, ok = float64(n), true
		}
		if inRange := x >= 0 && x <= most; !ok || !inRange { // NaN is in no range
			return fmt.Errorf("must be a number from 0 to %g, without quotes", most)
		}
		*to = &x
		return nil
	}
}

// modelLines indexes each [[models]] table by itself, since their keys repeat.
func modelLines(source []byte) []lineIndex {
	var starts []int
	var parser unstable.Parser
	for parser.Reset(source); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.ArrayTable {
			if key := node.Key(); key.Next() && key.IsLast() && string(key.Node().Data) == modelsKey {
				starts = append(starts, parser.Shape(key.Node().Raw).Start.Line)
			}
		}
	}
	text := strings.SplitAfter(string(source), "\n")
	starts = append(starts, len(text)+1)
	all := make([]lineIndex, len(starts)-1)
	for i := range all {
		all[i] = keyLines([]byte(strings.Join(text[starts[i]-1:starts[i+1]-1], "")))
		for key := range all[i] {
			all[i][key] += starts[i] - 1
		}
	}
	return all
}
