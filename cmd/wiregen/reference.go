package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"

	"github.com/invopop/jsonschema"
)

const opening = `# API reference

<!-- Generated from the code by make gen. Change a route's Doc or a type's comments, not this page. -->

[Drive Glassbox from a program](../engineer/api.md) shows how to begin. Names here are never renamed or removed; ignore fields and messages that you do not know.
A field marked ? may be absent, and a request may also leave out one whose empty value will do. An error's body is a [Failure](#failure).

The owner may call everything. Being let in is not owning: everyone reaches only their own work, and what their links open.

| Who | Beside the owner |
|---|---|
`

// audiences gives each one's name in the page, and who is in it.
var audiences = [][2]string{
	wire.OwnerAlone:  {"owner", "Nobody"},
	wire.Researchers: {"research", "Learners whose class has research, and guests"},
	wire.LabUsers:    {"lab", "Learners whose class has the lab"},
	wire.LessonUsers: {"lessons", "Learners whose class has lessons or the lab"},
	wire.Partners:    {"partners", "The same, and whoever holds a link to work in the session. Without the lab, only in a lesson"},
	wire.Watchers:    {"watchers", "Learners whose class has lessons or the lab, and whoever holds a link to the session"},
	wire.Teachers:    {"teachers", "Invited teachers, for the classes that they teach. They are in every audience below too"},
	wire.FlagReaders: {"flags", "Teachers, and those invited to read every class's flags"},
	wire.LabOrGuests: {"guests", "Learners whose class has lessons or the lab, and whoever holds a link to any session"},
	wire.SignedIn:    {"signed in", "Anyone with a cookie"},
	wire.Everyone:    {"everyone", "Anyone, with no token"},
}

// page is the reference as it is written.
type page struct {
	*api
	strings.Builder
	// linked holds the types that need a row.
	linked map[string]bool
}

func (p *page) table(title, text string, columns ...string) {
	fmt.Fprintf(p, "\n## %s\n\n", title)
	if text != "" {
		p.WriteString(text + "\n\n")
	}
	p.row(columns...)
	p.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString("| " + strings.NewReplacer("\n", " ", "|", `\|`).Replace(cell) + " ")
	}
	p.WriteString("|\n")
}

func (a *api) reference() (string, error) {
	p := &page{api: a, linked: map[string]bool{}}
	p.WriteString(opening)
	for _, audience := range audiences {
		p.row(audience[:]...)
	}
	for _, f := range a.features {
		if err := p.routes(f); err != nil {
			return "", err
		}
	}
	envelope := a.define(wire.Envelope{})
	p.table("Socket commands", "Frames are JSON text, with the command's name as their `type`. Any may also hold:\n\n"+p.fields(envelope), "Command", "Who", "Effect", "Fields")
	delete(a.defs, envelope)
	for _, name := range slices.Sorted(maps.Keys(a.commands)) {
		payload := a.define(a.commands[name].New())
		p.row("`"+name+"`", audiences[a.commands[name].Who][0], p.about(payload), p.fields(payload))
	}
	p.table("Socket messages", "", "Message", "Meaning", "Fields")
	for _, m := range a.messages {
		name := a.define(m)
		p.row("`"+m.MessageType()+"`", p.about(name), p.fields(name))
	}
	if err := p.errorCodes(); err != nil {
		return "", err
	}
	p.typeRows()
	return p.String(), nil
}

func (p *page) routes(f server.Feature) error {
	for _, body := range f.Types {
		p.link(p.define(body))
	}
	if len(f.Routes) > 0 {
		p.table(f.Name, f.Doc, "Route", "Who", "Does", "Takes", "Gives")
	}
	for _, r := range f.Routes {
		if r.Doc == "" {
			return fmt.Errorf("give %s a Doc", r.Pattern)
		}
		takes := []string{p.body(r.Handler.Body)}
		for _, name := range slices.Sorted(maps.Keys(r.Query)) {
			takes = append(takes, "`?"+name+"=` "+r.Query[name])
		}
		p.row("`"+r.Pattern+"`", audiences[r.Who][0], r.Doc, strings.TrimPrefix(strings.Join(takes, "<br>"), "<br>"), p.body(r.Handler.Answer))
	}
	for _, l := range f.Links {
		p.row("The page `"+cmp.Or(l.Under, "/")+"…?"+l.Parameter+"=CODE`", audiences[wire.Everyone][0], l.Doc, "", "303")
	}
	return nil
}

func (p *page) body(v any) string {
	switch v.(type) {
	case nil:
		return ""
	case server.None:
		return "204"
	case server.File:
		return "raw bytes"
	}
	return p.link(p.define(v))
}

func (p *page) link(name string) string {
	p.linked[name] = true
	return "[" + name + "](#" + strings.ToLower(name) + ")"
}

// typeRows goes on until the rows link to no type that has none.
func (p *page) typeRows() {
	fields := map[string]string{}
	for len(fields) < len(p.linked) {
		for name := range p.linked {
			fields[name] = p.fields(name)
		}
	}
	p.table("Types", "", "Type", "Meaning", "Fields")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		p.row(`<a id="`+strings.ToLower(name)+`"></a>`+name, p.about(name), fields[name])
	}
}

// about is a type's comment, less the Go name with which it starts.
func (p *page) about(name string) string {
	text, goName := p.defs[name].Description, name
	if t := p.types[name]; t != nil {
		goName = t.Name()
	}
	if rest, ok := strings.CutPrefix(text, goName+" "); ok {
		rest = withoutIs(rest)
		text = strings.ToUpper(rest[:1]) + rest[1:]
	}
	return p.withJSONNames(name, text)
}

func withoutIs(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "is "), "are ")
}

func (p *page) fields(name string) string {
	def := p.defs[name]
	if def.Properties == nil {
		return p.kind(def)
	}
	var lines []string
	for field := def.Properties.Oldest(); field != nil; field = field.Next() {
		line := "`" + field.Key + "`"
		if !slices.Contains(def.Required, field.Key) {
			line += "?"
		}
		if line += " " + p.kind(field.Value); field.Value.Description != "" {
			text := p.withJSONNames(name, field.Value.Description)
			if rest, ok := strings.CutPrefix(text, "`"+field.Key+"` "); ok && !strings.HasPrefix(rest, "and ") {
				text = withoutIs(rest)
			}
			line += ": " + text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "<br>")
}

func (p *page) kind(s *jsonschema.Schema) string {
	var choices []string
	for _, value := range s.Enum {
		choices = append(choices, fmt.Sprintf("`%q`", value))
	}
	for _, one := range s.OneOf {
		choices = append(choices, p.kind(one))
	}
	switch {
	case s.Ref != "":
		return p.link(strings.TrimPrefix(s.Ref, defsPath))
	case s.Items != nil:
		return "list of " + p.kind(s.Items)
	case s.Type == "object" && s.AdditionalProperties != nil:
		return "map of " + p.kind(s.AdditionalProperties)
	case s.ContentEncoding != "":
		return s.ContentEncoding
	}
	return cmp.Or(strings.Join(choices, " or "), s.Type, "any JSON")
}

var capitalized = regexp.MustCompile(`\b[A-Z]\w*`)

// withJSONNames has a comment call a type's fields as the reader knows them.
func (p *page) withJSONNames(name, comment string) string {
	return capitalized.ReplaceAllStringFunc(comment, func(word string) string {
		if t := p.types[name]; t != nil {
			field, _ := t.FieldByName(word)
			if tag := jsonName(field); tag != "" {
				return "`" + tag + "`"
			}
		}
		return word
	})
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.TrimSuffix(name, "-")
}

// errorCodes reads the constants of package fault, since Go cannot list them.
func (p *page) errorCodes() error {
	file, err := parser.ParseFile(token.NewFileSet(), "internal/base/fault/fault.go", nil, parser.ParseComments)
	if err != nil {
		return err
	}
	p.table("Error codes", "The number is the HTTP status. Any other code that a route gives comes with 502.", "Kind", "Codes")
	for _, decl := range file.Decls {
		if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
			var codes []string
			for _, spec := range block.Specs {
				code := strings.Trim(spec.(*ast.ValueSpec).Values[0].(*ast.BasicLit).Value, `"`)
				codes = append(codes, strings.TrimSuffix(fmt.Sprintf("`%s` %d", code, server.StatusOf(fault.Code(code))), " 502"))
			}
			p.row(strings.TrimSpace(block.Doc.Text()), strings.Join(codes, ", "))
		}
	}
	return nil
}
