package textfile

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\uFEFF"

// UsualEncodings is for a message.
const UsualEncodings = `"gb18030" or "big5" for Chinese, "shift_jis" for Japanese, or "windows-1252" for Western languages`

// An EncodingError is at the first line that could not be decoded.
type EncodingError struct {
	Line     int
	Encoding string
}

func (e *EncodingError) Error() string { return "the text is not valid " + e.Encoding }

// CheckEncoding refuses a name that is neither empty nor that of an encoding.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fmt.Errorf(`unknown encoding %.40q; name one such as %s`, name, UsualEncodings)
	}
	return nil
}

// ToUTF8 returns text with no byte order mark, and with \n at the end of a line. Unicode is read as such, so that one
// stated encoding serves a mix of files. Anything else must be in the stated encoding.
func ToUTF8(content []byte, stated string) ([]byte, error) {
	if err := CheckEncoding(stated); err != nil {
		return nil, err
	}
	isUTF8, wide := utf8.Valid(content), wideEncoding(content)
	isASCII := isUTF8 && utf8.RuneCount(content) == len(content) // as is all of ISO-2022-JP
	if stated == "" || isUTF8 && !isASCII || bytes.HasPrefix(content, []byte(byteOrderMark)) {
		stated = "utf-8"
	}
	named, _ := htmlindex.Get(stated)
	text, err := cmp.Or(wide, named).NewDecoder().Bytes(content)
	text = evenLineEnds(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	// x/text puts this for bytes that it cannot read, but Unicode text may also hold it.
	if before, _, found := bytes.Cut(text, []byte("\uFFFD")); found && wide == nil && (!isUTF8 || isASCII) {
		return nil, &EncodingError{1 + bytes.Count(before, []byte("\n")), stated}
	}
	return text, err
}

// wideEncoding is the UTF-16 or UTF-32 that a byte order mark declares, if any.
func wideEncoding(content []byte) encoding.Encoding {
	switch start := string(content[:min(len(content), 4)]); {
	case start == "\xff\xfe\x00\x00", start == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM)
	case strings.HasPrefix(start, "\xff\xfe"), strings.HasPrefix(start, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return nil
}

func evenLineEnds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
