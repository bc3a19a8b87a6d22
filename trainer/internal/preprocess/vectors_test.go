package preprocess

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func readContent(t *testing.T, content string, words ...string) (map[int][]float32, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return ReadVectors(path, words, 2)
}

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := writer.Write([]byte(content))
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func utf16(content string) string {
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	return saved
}

func binaryEntry(t *testing.T, word string, vector ...float32) string {
	t.Helper()
	entry, err := binary.Append([]byte(word+" "), binary.LittleEndian, vector)
	if err != nil {
		t.Fatal(err)
	}
	return string(entry) + "\n"
}

func TestReadFormats(t *testing.T) {
	want := map[int][]float32{0: {1, -0.5}, 2: {0.03, 4}}
	for name, content := range map[string]string{
		"word2vec":             "3 2\ncat 1 -0.5\nowl 7 7\n苹果 3e-2 4\n",
		"GloVe":                "cat 1 -0.5\nowl 7 7\n苹果 3e-2 4",
		"BOM and header":       "\ufeff2 2\ncat 1 -0.5\n苹果 3e-2 4\n",
		"BOM and word":         "\ufeffcat 1 -0.5\n苹果 3e-2 4\n",
		"UTF-16":               utf16("cat 1 -0.5\r\n苹果 3e-2 4\r\n"),
		"loose white space":    "\r\n2\t2 \r\ncat\t1\t-0.5\t\r\n \r\n 苹果  3e-2  4 \r\n\r\n",
		"words with spaces":    ". . . 7 7\ncat food 7 7\ndog 66 7 7\ncat 1 -0.5\n苹果 3e-2 4\n",
		"words of white space": "\u00a0 7 7\n  7 7\ndog\u00a0 7 7\ncat 1 -0.5\n苹果 3e-2 4\n",
		"odd bytes in words":   "3 2\n\x01\xff 7 7\ncat 1 -0.5\n苹果 3e-2 4\n",
		"number as first word": "10 7 7\ncat 1 -0.5\n苹果 3e-2 4\n",
		"unwanted bad number":  "cat 1 -0.5\nowl x nan\n苹果 3e-2 4\n",
		"long line":            strings.Repeat("x", 3<<16) + " 7 7\ncat 1 -0.5\n苹果 3e-2 4\n",
	} {
		for _, content := range []string{content, gzipped(t, content)} {
			found, err := readContent(t, content, "cat", "dog", "苹果")
			if diff := cmp.Diff(want, found); err != nil || diff != "" {
				t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
			}
		}
	}
}

func TestReadAFileWhoseLinesEndInCR(t *testing.T) {
	found, err := ReadVectors("testdata/vectors-cr.txt", []string{"has", "苹果"}, 4)
	if diff := cmp.Diff(map[int][]float32{0: {0.5, -0.6, 0.7, 0.8}, 1: {0.9, 0.8, 0.7, 0.6}}, found); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestReadPrefersAnExactMatchThenTheFirst(t *testing.T) {
	const content = "Cat 1 1\ncat 2 2\nCAT 3 3\ncat 4 4\nDOG 5 5\nDog 6 6\nÉa 7 7\nNew York 8 8\n"
	found, err := readContent(t, content, "cat", "dog", "éa", "new york", "new")
	if diff := cmp.Diff(map[int][]float32{0: {2, 2}, 1: {5, 5}, 3: {8, 8}}, found); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestReadRefuses(t *testing.T) {
	var many strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&many, "cat%d %d 1\n", i, i)
	}
	large, small := gzipped(t, many.String()), gzipped(t, "cat 1 2\n")
	for _, c := range []struct{ content, want string }{
		{"1 3\ncat 1 2 3\n", "vectors:2: the vectors are 3 wide, not 2; set encoder.embedding to 3"},
		{"owl 1 2 3 4\n", "vectors:1: the vectors are 4 wide, not 2; set encoder.embedding to 4"},
		{"owl 0.5\n", "set encoder.embedding to 1"},
		{"1 2\n" + binaryEntry(t, "cat", 1, 2), "vectors:2: this is no word2vec"},
		{"1 3\n" + binaryEntry(t, "owl", 0.1, -0.2, 0.3), "vectors:2: this is no word2vec"},
		{"owl 1 2\n\ncat 1 2,5\n", `vectors:3: "2,5" is not a finite number; correct it`},
		{"1 2\nowl 1 2\ncat x 2\n", `vectors:3: "x" is not a finite number`},
		{"cat 1 NaN\n", `vectors:1: "NaN" is not a finite number`},
		{"cat -inf 1\n", `vectors:1: "-inf" is not a finite number`},
		{"cat 1e39 1\n", `vectors:1: "1e39" is not a finite number`},
		{"3 2\ncat 1 2\nowl 1 2\n", "vectors:3: the file ends after 2 of the 3 entries"},
		{"3 2\n", "vectors:1: the file ends after 0 of the 3 entries"},
		{"2 2\ncat 1 2\nowl 1", `vectors:3: "owl" has 1 of 2 numbers`},
		{"owl 1 2\ncat  1\n", `vectors:2: "cat" has 1 of 2 numbers`},
		{"owl 1 2\n", "vectors: none of the vocabulary's 1 words is in it"},
		{"\n", "none of the vocabulary"},
		{"<html>\n", "vectors:1: this is no word2vec"},
		{"cat 1 2\n" + strings.Repeat("x", maxLineBytes+1), "a line of over 16 MiB"},
		{gzipped(t, "cat"+strings.Repeat(" 1", 1<<17)), "vectors:1: this is no word2vec"},
		{"PK\x03\x04cat", "unpack a zip archive"},
		{gzipMagic, "vectors: broken gzip"},
		{large[:len(large)/2], "the file may be damaged"},
		{small[:len(small)-4], "the file may be damaged"},
		{small[:len(small)-8] + "12345678", "invalid checksum"},
	} {
		found, err := readContent(t, c.content, "cat")
		if found != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: error %v, want one with %q", c.content, err, c.want)
		}
	}
}

// What is read is finite and of the right width, and is the same from the file's gzip.
func FuzzRead(f *testing.F) {
	const content = "3 2\nCat 1 -0.5\nnew york 7\t7\r\n苹果 3e-2 4"
	for _, seed := range []string{content, content[4:], utf16(content), gzipped(f, content), "1 2\ncat \x00\x00\x80?\n"} {
		f.Add(seed)
	}
	words := []string{"cat", "new york", "苹果"}
	f.Fuzz(func(t *testing.T, content string) {
		found, err := readContent(t, content, words...)
		if (err == nil) != (len(found) > 0) {
			t.Fatalf("found %v, with error %v", found, err)
		}
		for id, vector := range found {
			if sum := float64(vector[0]) + float64(vector[1]); len(vector) != 2 || math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%s has the vector %v", words[id], vector)
			}
		}
		if !strings.HasPrefix(content, gzipMagic) {
			if zipped, err := readContent(t, gzipped(t, content), words...); !cmp.Equal(found, zipped) {
				t.Errorf("found %v, and in its gzip %v, with error %v", found, zipped, err)
			}
		}
	})
}

func TestReadReportsWhatCannotBeRead(t *testing.T) {
	folder := t.TempDir()
	if _, err := ReadVectors(filepath.Join(folder, "absent"), []string{"cat"}, 2); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: error %v", err)
	}
	if _, err := ReadVectors(folder, []string{"cat"}, 2); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("a folder: error %v", err)
	}
}
