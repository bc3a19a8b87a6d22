package records

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func fitsQ(keys []string) Fit {
	if slices.Contains(keys, "q") {
		return PartFit
	}
	return NoFit
}

// read shows each record as "line q|a" or "line error", or else the file's error.
func read(content string) []string { return readAs(content, "") }

func readAs(content, encoding string) (lines []string) {
	file, fault := Read("f", []byte(content), encoding, fitsQ)
	if fault != nil {
		return []string{fault.Error()}
	}
	for _, record := range file.Records {
		q, err := record.Text("q")
		a, _ := record.Text("a")
		switch {
		case record.Broken != nil:
			lines = append(lines, fmt.Sprintf("%d %.22s", record.Line, record.Broken))
		case err != nil:
			lines = append(lines, fmt.Sprintf("%d %.22s", record.Line, err))
		default:
			lines = append(lines, fmt.Sprintf("%d %s|%s", record.Line, q, a))
		}
	}
	return lines
}

func TestLayouts(t *testing.T) {
	for content, want := range map[string][]string{
		"Q\n\n\" Q \";A;\r;;\rx, y;1,5;\r\nq;a":  {"5 x, y|1,5", "6 q|a"},
		"[my] title\nq,a\nx,1\nq,a\n\"y\nz\", 2": {"3 x|1", "5 y\nz|2"},
		"```csv\nq|a\nx\n```\n":                  {"3 x|"},
		"q\ta\n\"Hi,\" he said\t1":               {"2 \"Hi,\" he said|1"},
		"q,a\n5\" nails,1\n\"open,2\nx,1,200\ny,3": {
			"2 5\" nails|1", "3 a quoted cell does not", "4 the row has 3 cells an", "5 y|3",
		},
		"q,Q\nx,y\nx,x": {"2 two fields are named \"", "3 x|"},
		"// note\n{\"q\": 1e3, \"a\": [2]}{\"q\": null}": {"2 1e3|2", "2 |"},
		"{\"q\": \"x\n{\"q\": [1, 2]}\n{\"q\": \"\\u00e9\"}": {
			"1 broken JSON on line 1:", "2 \"q\" holds [1, 2]; writ", "3 é|",
		},
		"{\"data\": [\n{\"q\": \"x\"},\n5]}":                   {"2 x|", "3 expected a JSON object"},
		"q,a\n\"x,1\ny,2\n\nz\",3\nw,4":                        {"2 a pair of stray quotes", "6 w|4"},
		"q\ta\nx\t\"1\ny\t2\"":                                 {"2 a pair of stray quotes"},
		"q,a\nx,\"5 of them\n#### 1,200\"\n\"Of 5, 7\nis?\",2": {"2 x|5 of them\n#### 1,200", "4 Of 5, 7\nis?|2"},
		"q,a\n\n\n\"x\"y,1\n\n\"Of 5, 7\nis?\",2\n5\" z,3":     {"4 a quoted cell does not", "6 Of 5, 7\nis?|2", "8 5\" z|3"},
		"q,a\x00\x00\nx,1\n\ufeffq,a\ny,2\n\x1a":               {"2 x|1", "4 y|2"},
		"<draft> list\nq\nx":                                   {"3 x|"},
		`[{"q": "a \"NaN\\", "a": NaN}, {"q": -Infinity}]`:     {`1 a "NaN\|`, "1 -Infinity|"},
		"\x1f\x8b\x08": {
			"f: broken gzip: unexpected EOF; copy or compress the file again",
		},
	} {
		if diff := cmp.Diff(want, read(content)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", content, diff)
		}
	}
}

func TestABrokenJSONRecordTakesNoOtherWithIt(t *testing.T) {
	const good, broken = `{"q": "x"}`, "broken JSON on line"
	for _, bad := range []string{
		`{"q": None}`, `"q": 1}`, `{"q": 1,}`, `{"q": "5" nails"}`, `{"q": "cut`, `{"q": 1,`, `{'q': 1}`, `{"q": "\half{1}{2}"}`,
		`{"q": None, "a": {"q": 1}, "b": [{"q": 2}, {"q": 3}]}`,
	} {
		for _, indent := range []string{"", "  "} {
			for _, gap := range []string{"\n", ",\n", "\n\n"} {
				got := read(indent + strings.Join([]string{good, bad, good, bad, good}, gap+indent))
				if !slices.EqualFunc(got, []string{"x|", broken, "x|", broken, "x|"}, strings.Contains) {
					t.Errorf("%s after %q gives %q", bad, gap+indent, got)
				}
			}
		}
	}
}

func TestJSONWithObjectsInside(t *testing.T) {
	for content, want := range map[string][]string{
		"{\"version\": 1,\n\"data\": [{\"q\": 1},\n{\"q\": 2}], \"by\": {}}": {"2 1|", "3 2|"},
		`{"q": "x", "steps": [{"q": 1}]}`:                                    {"1 x|"},
		`{"train": [{"q": 1}], "test": [{"q": 2}]}`: {
			`f: both "train" and "test" hold a list of records; give each a file of its own`,
		},
		"{\"a\": {\"b\": 1}, \"q\": \"cut\n{\"q\": 2}":     {"1 broken JSON on line 1:", "2 2|"},
		"{\n \"q\": 1\n}\n{\n \"q\" 2\n}\n{\n \"q\": 3\n}": {"1 1|", "4 broken JSON on line 5:", "7 3|"},
		"\n{\"q\": 1}{\"q\": {\"q\": 2}{\"q\": 3}": {
			"f:2: broken JSON: invalid character '{' after object key:value pair; mend it there",
		},
	} {
		if diff := cmp.Diff(want, read(content)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", content, diff)
		}
	}
}

func TestDataFrames(t *testing.T) {
	for orient, content := range map[string]string{
		"columns": `{"q": {"10": "x", "9": "y"}, "a": {"9": null, "10": 1}}`,
		"index":   `{"10": {"q": "x", "a": 1}, "9": {"q": "y", "a": null}}`,
		"by id":   `{"p2": {"q": "x", "a": 1}, "p1": {"q": "y"}}`,
		"split":   `{"columns": ["q", "a"], "index": [10, 9], "data": [["x", 1], ["y", null]]}`,
		"table":   `{"schema": {"fields": [{"name": "q"}]}, "data": [{"q": "x", "a": 1}, {"q": "y", "a": null}]}`,
		"list":    `{"q": ["x", "y"], "a": [1, NaN]}`,
	} {
		if got := read(content); !slices.Equal(got, []string{"1 x|1", "1 y|"}) {
			t.Errorf("%s gives %q", orient, got)
		}
	}
	got := read("{\"columns\": [\"q\", \"a\"], \"data\": [\n[\"x\"],\n[\"y\", 2]]}")
	if !slices.Equal(got, []string{"2 the row is not a list ", "3 y|2"}) {
		t.Errorf("a short row gives %q", got)
	}
}

func TestXML(t *testing.T) {
	for content, want := range map[string][]string{
		"<set q='title'>\n<p a='1'><q>x &lt; 2&nbsp;m</q></p>\n<p>\n<q><![CDATA[<y>]]></q></p><p/></set>": {
			"2 x < 2\u00a0m|1", "3 <y>|", "4 |",
		},
		"<set><by n='1'/><by n='2'/><row q='x' a='1'/></set>":         {"1 x|1"},
		"<set><p a='1'><q>x</q></p><p><q>2<sup>3</sup></q></p></set>": {"1 x|1", "1 <q> holds <sup>; write"},
		"<?xml version='1.0' encoding='GBK'?><p><q>\xb8\xf6</q></p>":  {"1 个|"},
		"<set>\n<p><q>x</p>":      {"f:2: broken XML: element <q> closed by </p>; mend it there"},
		"<!DOCTYPE html>\n<html>": {"f: this is a web page; download the raw file instead"},
	} {
		if diff := cmp.Diff(want, read(content)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", content, diff)
		}
	}
}

func TestTheHeaderIsGivenEvenIfItDoesNotFit(t *testing.T) {
	for content, want := range map[string][]string{
		"Title\nQ;A\nx;1":                      {"Q", "A"},
		"Title\ninput,target\nx\ty,1":          {"input", "target"},
		"Add 2, 3, and 4\t9\nHalve 1,200\t600": {"Add 2, 3, and 4", "9"},
		"story\nx":                             {"story"},
	} {
		if file, fault := Read("f", []byte(content), "", fitsQ); fault != nil || !slices.Equal(file.Header, want) {
			t.Errorf("%q has the header %q and the error %v", content, file.Header, fault)
		}
	}
}

func TestTooManyRecords(t *testing.T) {
	r := reader{fit: fitsQ, File: File{Records: make([]Record, maxRecords-1, maxRecords+1)}}
	if err := r.readText([]byte("q\nx"), ""); err != nil || r.overflow != nil {
		t.Errorf("the last record that has room gives %v", r.overflow)
	}
	if _ = r.readText([]byte("q\nx\ny"), ""); !errors.Is(r.overflow, errTooMany) || len(r.Records) != maxRecords+1 {
		t.Errorf("%d records give %v", len(r.Records), r.overflow)
	}
}

const answer = "小明有一些苹果和梨，他一共有多少个水果？"

func save(t *rapid.T, cells []string) string {
	var out bytes.Buffer
	if delimiter := rapid.SampledFrom([]rune(delimiters+"{")).Draw(t, "format"); delimiter == '{' {
		for _, cell := range cells {
			_ = json.NewEncoder(&out).Encode(map[string]string{"q": cell, "a": answer})
		}
	} else {
		out.WriteString(rapid.SampledFrom([]string{"", "My problems\n\n"}).Draw(t, "title"))
		table := csv.NewWriter(&out)
		table.Comma, table.UseCRLF = delimiter, rapid.Bool().Draw(t, "CRLF")
		_ = table.Write([]string{"Q", "A"})
		for _, cell := range cells {
			_ = table.Write([]string{cell, answer})
		}
		table.Flush()
	}
	saved, _ := rapid.SampledFrom([]encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, simplifiedchinese.GB18030,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}).Draw(t, "encoding").NewEncoder().Bytes(out.Bytes())
	if !rapid.Bool().Draw(t, "gzip") {
		return string(saved)
	}
	var zipped strings.Builder
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write(saved)
	_ = writer.Close()
	return zipped.String()
}

func TestWhatIsSavedIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.StringMatching(`[x个](?:[ ,;|\t"{}×é1有]{0,8}|[ \n"1]{0,4}|[,;|]1\n1\n)[y？]`), 1, 5).Draw(t, "cells")
		lines := readAs(save(t, cells), "gb18030")
		shows := func(line, cell string) bool { return strings.HasSuffix(line, " "+cell+"|"+answer) }
		if !slices.EqualFunc(lines, cells, shows) {
			t.Fatalf("read %q", lines)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"t\nq;a\n\"x\";1\n\"y", `[{"q": [1]}, 2]`, "{\"q\":\n{}", "\xff\xfeq\x00", "q\n\xd0\xa1",
		`{"q": {"0": 1}, "a": {}}`, `{"columns": ["q"], "data": [[1], 2]}`, "<s><p a='1'><q>x</q></p></s>",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, fault := Read("f", content, "", fitsQ)
		if fault != nil {
			return
		}
		for _, record := range file.Records {
			if record.Line < 1 || record.Line > len(content) {
				t.Fatalf("a record is on line %d", record.Line)
			}
		}
	})
}

// Text is Value for all the names that have the key.
func (r Record) Text(key string) (string, error) {
	return r.Value(slices.DeleteFunc(slices.Sorted(r.Names()), func(name string) bool { return Key(name) != key })...)
}
