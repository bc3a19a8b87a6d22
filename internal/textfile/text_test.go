package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	header  = "question,equation,answer\n"
	chinese = header + "小明有17个苹果，又买了8个，现在一共有多少个苹果？,17+8,25\n"
	english = header + "Mia’s board is 8½” wide. How wide are 4 of them?,8.5×4,34\n"
)

func savedAs(t *testing.T, name, text string) []byte {
	t.Helper()
	known, _ := htmlindex.Get(name)
	saved, err := known.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func checkDecoded(t *testing.T, content []byte, stated, want string) {
	t.Helper()
	if got, err := ToUTF8(content, stated); string(got) != want || err != nil {
		t.Errorf("%.40q, stated to be %q, gives %.80q and the error %v", content, stated, got, err)
	}
}

var unicodeForms = []encoding.Encoding{
	unicode.UTF8, unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
}

func TestUnicodeIsReadWhateverIsStated(t *testing.T) {
	for _, form := range unicodeForms {
		saved, _ := form.NewEncoder().Bytes([]byte("a\r\n个\r\uFFFD\n"))
		checkDecoded(t, saved, "", "a\n个\n\uFFFD\n")
		checkDecoded(t, saved, "gb18030", "a\n个\n\uFFFD\n")
	}
}

func TestOtherEncodingsAreStated(t *testing.T) {
	checkDecoded(t, savedAs(t, "windows-1252", english), "windows-1252", english)
	for _, name := range []string{"GBK", "big5", "iso-2022-jp", "utf-16le"} {
		checkDecoded(t, savedAs(t, name, "問題,5"), name, "問題,5")
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	for _, c := range []struct {
		content, stated string
		want            EncodingError
	}{
		{string(savedAs(t, "gb18030", chinese)), "", EncodingError{2, "utf-8"}},
		{string(savedAs(t, "windows-1252", english)), "", EncodingError{2, "utf-8"}},
		{chinese + "8\xbd wide", "", EncodingError{3, "utf-8"}},
		{"\uFEFFa\r\xff", "gb18030", EncodingError{2, "utf-8"}},
		{"a\n\n8\xbd wide", "gb18030", EncodingError{3, "gb18030"}},
	} {
		_, err := ToUTF8([]byte(c.content), c.stated)
		if got, ok := errors.AsType[*EncodingError](err); !ok || *got != c.want {
			t.Errorf("%q gives %#v, want %v", c.content, err, c.want)
		}
	}
	if _, err := ToUTF8(nil, "klingon"); err == nil || !strings.Contains(err.Error(), `unknown encoding "klingon"`) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func scanAll(lines *Lines) (all []string) {
	for lines.Scan() {
		all = append(all, lines.Text())
	}
	return all
}

func TestLinesEndAnyhowAndArriveInAnyParts(t *testing.T) {
	for _, form := range unicodeForms {
		saved, _ := form.NewEncoder().String("a\r\n\r\n个\r\r\uFEFFb\nc")
		for _, source := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
			lines := NewLines(source, 4)
			if got := scanAll(lines); lines.Err() != nil || !slices.Equal(got, []string{"a", "", "个", "", "b", "c"}) {
				t.Errorf("%q gives %q and %v", saved, got, lines.Err())
			}
		}
	}
}

// A talker fails if it is asked for more than it has said.
type talker struct {
	t    *testing.T
	said string
}

func (s *talker) Read(buffer []byte) (int, error) {
	if s.said == "" {
		s.t.Fatal("a line waits for input after its end")
	}
	n := copy(buffer, s.said)
	s.said = s.said[n:]
	return n, nil
}

func TestALineDoesNotWaitForTheNext(t *testing.T) {
	source := &talker{t, "7\r"}
	lines := NewLines(source, 10)
	for _, step := range []struct {
		said, want string
		pending    bool
	}{{"", "7", false}, {"\na\r\nb\r\nc", "a", true}, {"", "b", false}, {"d\n", "cd", false}} {
		source.said += step.said
		if !lines.Scan() || lines.Text() != step.want || lines.Pending() != step.pending {
			t.Errorf("got %q with Pending %v, want %+v", lines.Text(), lines.Pending(), step)
		}
	}
}

func TestLinesStopAtTheLimitOrAnError(t *testing.T) {
	lines := NewLines(&talker{t, "abc\nabcd"}, 3)
	if got := scanAll(lines); !slices.Equal(got, []string{"abc"}) || !errors.Is(lines.Err(), bufio.ErrTooLong) {
		t.Errorf("a long line gives %q and %v", got, lines.Err())
	}
	lines = NewLines(iotest.TimeoutReader(strings.NewReader("é")), 3)
	if scanAll(lines); !errors.Is(lines.Err(), iotest.ErrTimeout) {
		t.Errorf("an error in the first bytes gives %v", lines.Err())
	}
}

func TestGzipThatIsCutAnywhereIsRefused(t *testing.T) {
	zipped := gzipped([]byte(english))
	for length := 2; length < len(zipped); length++ {
		if _, err := Unzip(zipped[:length]); err == nil {
			t.Errorf("%d of %d bytes are taken for whole", length, len(zipped))
		}
	}
}

func gzipped(content []byte) []byte {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return zipped.Bytes()
}

func TestTheLimitHoldsForFilesStreamsAndGzip(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: slow")
	}
	sparse := filepath.Join(t.TempDir(), "sparse")
	if err := errors.Join(os.WriteFile(sparse, nil, 0o644), os.Truncate(sparse, 7<<30)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{sparse, "/dev/zero"} {
		if _, err := ReadFile(path); !errors.Is(err, ErrTooLarge) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s gives %v", path, err)
		}
	}
	if _, err := Unzip(bytes.Repeat(gzipped(make([]byte, 1<<20)), 7<<10)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("gzip gives %v", err)
	}
}
