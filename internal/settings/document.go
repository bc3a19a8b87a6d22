package settings

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"mathtree/internal/textfile"
)

// A document is parsed TOML that remembers where each key stood.
type document struct {
	entries []Entry // in the order of the text
	extends *Entry  // nil without that key
}

// The TOML library takes time in the square of a text's depth, and of the number of its keys.
const (
	maxBytes = 256 << 10
	maxKeys  = 5000
	maxDepth = 16
)

// structure matches what nests or ends a key, and whole the strings and comments in which those signs mean nothing.
var structure = regexp.MustCompile(`"""(?s:\\.|[^\\])*?"{3,5}|'''(?s:.)*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[][{}.,=\n]`)

// tooDeep finds the byte offset at which brackets, or the dots of one key, pass maxDepth.
func tooDeep(text string) (offset int, found bool) {
	brackets, dots := 0, 0
	for _, match := range structure.FindAllStringIndex(text, -1) {
		switch text[match[0]] {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets--
		case '.':
			dots++
		case ',', '=', '\n':
			dots = 0
		}
		if max(brackets, dots) > maxDepth {
			return match[0], true
		}
	}
	return 0, false
}

func parseDocument(name, content string) (document, error) {
	if len(content) > maxBytes {
		return document{}, fmt.Errorf("%s is too large for a recipe or table, which may have %d KiB", name, maxBytes>>10)
	}
	decoded, err := textfile.ToUTF8([]byte(content), "") // TOML insists on Unicode
	if fault, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return document{}, fmt.Errorf("%s:%d: %w; save it as UTF-8", name, fault.Line, fault)
	} else if err != nil {
		return document{}, err
	}
	text := string(decoded)
	if offset, found := tooDeep(text); found {
		return document{}, fmt.Errorf("%s: this is nested more than %d deep, as no key is", place(name, text, offset), maxDepth)
	}
	var root toml.Primitive
	meta, err := toml.Decode(text, &root)
	if err != nil {
		return document{}, syntaxError(name, text, err)
	}
	if len(meta.Keys()) > maxKeys {
		return document{}, fmt.Errorf("%s is too large for a recipe or table, which may have %d keys", name, maxKeys)
	}
	var doc document
	tree := &node{value: root}
	for _, key := range meta.Keys() {
		value, offset := tree.locate(&meta, key)
		found := Entry{key: key, value: value, file: name, place: place(name, text, offset)}
		// After "a.b = 1" the parser drops "a = 2" without a word, but it does note the new type.
		if found.isTable() && meta.Type(key...) != "Hash" {
			return document{}, fmt.Errorf("%s: %s is already a table, so it cannot take a value", found.place, key)
		}
		if key.String() == extendsKey {
			doc.extends = &found
		} else {
			doc.entries = append(doc.entries, found)
		}
	}
	return doc, nil
}

func syntaxError(name, text string, err error) error {
	syntax, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	message, offset := syntax.Message, syntax.Position.Start
	switch {
	case strings.Contains(message, "control characters"):
		offset++ // the parser points at the byte before, which may end the previous line
	case strings.HasPrefix(message, `expected value but found "`):
		message += "; a string needs quotes, and true and false are lower case"
	case strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal digits after"):
		message += "; to keep backslashes as they are, use single quotes"
	}
	return fmt.Errorf("%s: %s", place(name, text, offset), message)
}

// place words a byte offset as "file:line". The parser's own line is too late when a token spans a newline.
func place(name, text string, offset int) string {
	before := text[:min(max(offset, 0), len(text))]
	return fmt.Sprintf("%s:%d", name, 1+strings.Count(before, "\n"))
}

// A node is a value that is not decoded yet. If it is a table, it is opened once for all the keys in it.
type node struct {
	value toml.Primitive
	inner map[string]*node
}

// locate finds a key's value and its byte offset in the text.
// Inside an array it finds neither, but nothing takes an array of tables, so those keys are never reached.
func (n *node) locate(meta *toml.MetaData, key toml.Key) (value any, offset int) {
	for _, name := range key {
		if n.inner == nil {
			var table map[string]toml.Primitive
			_ = meta.PrimitiveDecode(n.value, &table) // an array has no keys
			n.inner = map[string]*node{}
			for name, value := range table {
				n.inner[name] = &node{value: value}
			}
		}
		if n = n.inner[name]; n == nil {
			return nil, 0
		}
	}
	var seen probe
	failure, _ := errors.AsType[toml.ParseError](meta.PrimitiveDecode(n.value, &seen))
	return seen.value, failure.Position.Start
}

// A probe fails on purpose: the TOML library tells a key's position only in an error.
type probe struct{ value any }

func (p *probe) UnmarshalTOML(value any) error {
	p.value = value
	return errors.New("probed")
}
