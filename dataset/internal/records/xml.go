package records

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"
)

var (
	xmlDeclaration = regexp.MustCompile(`^<\?xml[^>]*encoding=["']([^"']+)`)
	startOfHTML    = regexp.MustCompile(`(?i)^\s*<(?:!doctype )?html\b`)
)

func declaredEncoding(content []byte) string {
	if match := xmlDeclaration.FindSubmatch(content); match != nil && !utf8.Valid(content) {
		return string(match[1])
	}
	return ""
}

// checkMarkup bounds what a parser will hold, which for <a/> is forty times its size.
func checkMarkup(text []byte) error {
	return checkCount(text, "<=", 8_000_000, "tags and attributes of XML")
}

type element struct {
	name       string
	line       int
	attributes []xml.Attr
	children   []*element
	text       []byte
}

// parseXML lists the elements in the order of the text.
func (r *reader) parseXML(text []byte) (all []*element, _ error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for open := []*element{{}}; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			line, err = syntax.Line, errors.New(syntax.Msg)
		}
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			r.faultLine = line
			return nil, fmt.Errorf("broken XML: %w; mend it there", err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.CharData:
			parent.text = append(parent.text, token...)
		case xml.StartElement:
			e := &element{name: token.Name.Local, line: line, attributes: token.Attr}
			parent.children, open, all = append(parent.children, e), append(open, e), append(all, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
}

// names lists the attributes, and the children that hold only text.
func (e *element) names() (names []string) {
	for _, attribute := range e.attributes {
		names = append(names, attribute.Name.Local)
	}
	for _, child := range e.children {
		if child.children == nil {
			names = append(names, child.name)
		}
	}
	return names
}

func (e *element) record() Record {
	record := newRecord(e.line)
	for _, attribute := range e.attributes {
		record.set(attribute.Name.Local, field{text: attribute.Value})
	}
	for _, child := range e.children {
		value := field{text: string(child.text)}
		if child.children != nil {
			value = field{err: fmt.Errorf("<%s> holds <%s>; write plain text in it", child.name, child.children[0].name)}
		}
		record.set(child.name, value)
	}
	return record
}

// readXML takes for records all the elements of one name: that whose fields fit best, and then the most frequent.
func (r *reader) readXML(text []byte) error {
	if startOfHTML.Match(text) {
		return errors.New("this is a web page; download the raw file instead")
	}
	if err := checkMarkup(text); err != nil {
		return err
	}
	elements, err := r.parseXML(text)
	if err != nil {
		return err
	}
	byName := map[string][]*element{}
	best, bestFit := "", NoFit
	for _, e := range elements {
		byName[e.name] = append(byName[e.name], e)
		if names := e.names(); names != nil {
			if fit := r.fitOf(names); fit > bestFit || fit == bestFit && len(byName[e.name]) > len(byName[best]) {
				best, bestFit = e.name, fit
			}
		}
	}
	for _, e := range byName[best] {
		if !r.add(e.record()) {
			break
		}
	}
	return nil
}
