package script

// Characters is a method that cuts a string into characters, since TorchScript's strings are bytes.
const Characters = `
# Each character, with its code point and its UTF-8.
def characters(self, text: str) -> List[Tuple[str, int, List[int]]]:
    found: List[Tuple[str, int, List[int]]] = []
    start = 0
    while start < len(text):
        first = ord(text[start])
        size = 1 + int(first >= 192) + int(first >= 224) + int(first >= 240)
        character = text[start:start + size]
        utf8 = [ord(byte) for byte in character]
        code = first % [128, 32, 16, 8][size - 1]
        for later in utf8[1:]:
            code = code * 64 + later % 64
        found.append((character, code, utf8))
        start += size
    return found
`

// Lower changes only A to Z, as TorchScript does, so that Go and an exported model read a word alike.
func Lower[Text string | []byte](text Text) string {
	lower := append([]byte(nil), text...)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b - 'A' + 'a'
		}
	}
	return string(lower)
}
