package settings

import "regexp"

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
