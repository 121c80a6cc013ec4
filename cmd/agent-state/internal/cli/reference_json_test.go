package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const internal = "cmd/agent-state/internal/"

// jsonForms are the JSON that we print. Each names its struct, or the function whose last literal is one.
// A form that is only a small map has no source, and its intro says all.
// They are read from the source, because reflection sees neither comments nor another package's private types.
var jsonForms = []struct{ heading, source, prefix, intro string }{
	{"list", internal + "roster.WriteJSON", "", ""},
	{"list --format waybar", internal + "roster.WriteWaybar", "", "The texts are already escaped for Pango."},
	{"watch", internal + "roster.watched", "", "Each line is one object."},
	{"send, wait, interrupt, new and close", internal + "cli.result", "agents[].", ""},
	{"reply", internal + "cli.answeredJSON", "", ""},
	{"last", internal + "cli.lastJSON", "", ""},
	{"transcript", internal + "cli.transcriptJSON", "", ""},
	{"restore", internal + "cli.restoredJSON", "agents[].", ""},
	{"quiet", internal + "cli.quietJSON", "", ""},
	{"mute", internal + "cli.mutedJSON", "panes[].", ""},
	{"auto", internal + "cli.autoStatus", "", ""},
	{"search", internal + "cli.writeMatches", "", ""},
	{"usage", internal + "cli.listedPlan", "plans[].", "Each object is one window of a plan. A window that has reset is left out."},
	{"stats", internal + "recap.StatsJSON", "", ""},
	{"digest", internal + "recap.DigestJSON", "", ""},
	{"doctor", internal + "doctor.Report", "", ""},
	{"explain", internal + "cli.factJSON", "facts[].", ""},
	{"config", "", "", "`config` prints the file's `path`, and the `settings` in effect without tokens and addresses. `config get` prints the `key` and its `value`."},
	{"phone", "", "", "`services` is an array with a sentence about each service that is set up."},
	{"Alerts", "core/act/channel.message", "", "This is the body that [the webhook and the command](alerts.md#webhook-and-command) get. " +
		"For the webhook, some fields are empty\nuntil you [allow them](alerts.md#what-leaves-the-machine)."},
}

func writeJSONForms(t *testing.T, p *page) {
	p.printf("# JSON fields\n\nThis is what each command prints with `--format json`. Later releases may add fields, but none will change. " +
		"A value that is not\nknown is `\"\"` or `0`, unless its row says otherwise. `agents[].pane` stands for the field `pane` of each object in the array `agents`.\n" +
		"[Stored files](files.md) has the formats of the history and of saved agents.\n")
	structs := newStructs(t)
	for _, form := range jsonForms {
		p.printf("\n## %s\n", form.heading)
		if form.intro != "" {
			p.printf("\n%s\n", form.intro)
		}
		if form.source == "" {
			continue
		}
		p.table("Field", "Type", "Value")
		found, known := structs.find(form.source)
		if !known {
			t.Fatalf("%s is not there; mend jsonForms", form.source)
		}
		structs.writeFields(p, form.heading, form.prefix, found)
	}
	for name, d := range structs.types {
		if strings.HasPrefix(name, internal) && hasJSONTag(d.expr) && structs.shownIn[d.expr] == "" {
			t.Errorf("the reference lacks %s; add it to jsonForms", name)
		}
	}
}

func hasJSONTag(expr ast.Expr) bool {
	fields, isStruct := expr.(*ast.StructType)
	return isStruct && slices.ContainsFunc(fields.Fields.List, func(field *ast.Field) bool {
		return field.Tag != nil && strings.Contains(field.Tag.Value, "json:")
	})
}

// declared is a type as it is written, with the file in which to look up its names.
type declared struct {
	expr ast.Expr
	dir  string
	file *ast.File
}

func (d declared) with(expr ast.Expr) declared { return declared{expr, d.dir, d.file} }

// structs reads the project's types from its source.
type structs struct {
	t *testing.T
	// types are named as in "core/act/channel.message".
	types  map[string]declared
	loaded map[string]bool
	// shownIn has the heading under which a struct's fields were first described.
	shownIn map[ast.Expr]string
}

func newStructs(t *testing.T) *structs {
	return &structs{t, map[string]declared{}, map[string]bool{}, map[ast.Expr]string{}}
}

func (s *structs) find(name string) (declared, bool) {
	if dir, _, _ := strings.Cut(name, "."); !s.loaded[dir] {
		s.loaded[dir] = true
		files, _ := filepath.Glob(filepath.Join(repository, dir, "*.go"))
		for _, file := range files {
			if text, _ := os.ReadFile(file); !strings.HasSuffix(file, "_test.go") {
				s.read(dir, string(text))
			}
		}
	}
	found, known := s.types[name]
	return found, known
}

func (s *structs) read(dir, source string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		s.t.Fatal(err)
	}
	function := ""
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			s.types[dir+"."+node.Name.Name] = declared{node.Type, dir, file}
		case *ast.FuncDecl:
			function = node.Name.Name
		case *ast.CompositeLit:
			if literal, isStruct := node.Type.(*ast.StructType); isStruct {
				s.types[dir+"."+function] = declared{literal, dir, file}
			}
		}
		return true
	})
}

// underlying follows pointers and the project's own names.
func (s *structs) underlying(d declared) declared {
	name := ""
	switch expr := d.expr.(type) {
	case *ast.StarExpr:
		return s.underlying(d.with(expr.X))
	case *ast.Ident:
		name = d.dir + "." + expr.Name
	case *ast.SelectorExpr:
		for _, imported := range d.file.Imports {
			dir := strings.TrimPrefix(strings.Trim(imported.Path.Value, `"`), "tmux-agent-state/")
			if path.Base(dir) == expr.X.(*ast.Ident).Name {
				name = dir + "." + expr.Sel.Name
			}
		}
	}
	if found, known := s.find(name); known {
		return s.underlying(found)
	}
	return d
}

func (s *structs) jsonType(d declared) string {
	switch expr := s.underlying(d).expr.(type) {
	case *ast.ArrayType:
		return "array"
	case *ast.StructType, *ast.MapType:
		return "object"
	case *ast.Ident:
		if expr.Name == "bool" {
			return "boolean"
		}
		if expr.Name != "string" {
			return "number"
		}
	}
	return "string"
}

// members calls each for the fields of a struct that are encoded. An embedded one has no name.
func members(d declared, each func(name string, field *ast.Field)) {
	for _, field := range d.expr.(*ast.StructType).Fields.List {
		name := ""
		if field.Tag != nil {
			name, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		}
		switch {
		case len(field.Names) == 0:
			each("", field)
		case name == "" && field.Names[0].IsExported():
			each(field.Names[0].Name, field)
		case name != "" && name != "-":
			each(name, field)
		}
	}
}

func (s *structs) fieldNames(prefix string, d declared) (names []string) {
	members(d, func(name string, field *ast.Field) {
		if name == "" {
			names = append(names, s.fieldNames(prefix, s.underlying(d.with(field.Type)))...)
		} else {
			names = append(names, code(prefix+name))
		}
	})
	return names
}

func (s *structs) writeFields(p *page, heading, prefix string, d declared) {
	if first := s.shownIn[d.expr]; first != "" {
		names := strings.Join(s.fieldNames("", d), ", ")
		p.row(code(prefix+"…"), "", "as first given under ["+first+"](#"+anchor(first)+"): "+names)
		return
	}
	s.shownIn[d.expr] = heading
	members(d, func(name string, field *ast.Field) {
		inner, below := s.underlying(d.with(field.Type)), prefix
		if name != "" {
			p.row(code(prefix+name), s.jsonType(inner), described(field))
			below += name + "."
		}
		if array, isArray := inner.expr.(*ast.ArrayType); isArray {
			inner, below = s.underlying(inner.with(array.Elt)), prefix+name+"[]."
		}
		if _, isStruct := inner.expr.(*ast.StructType); isStruct {
			s.writeFields(p, heading, below, inner)
		}
	})
}

// described returns "the pane's id." for a field whose comment is "Pane is the pane's id."
func described(field *ast.Field) string {
	text := strings.Join(strings.Fields(field.Doc.Text()), " ")
	for _, verb := range []string{" is ", " are ", " says "} {
		if rest, found := strings.CutPrefix(text, field.Names[0].Name+verb); found {
			return rest
		}
	}
	return text
}
