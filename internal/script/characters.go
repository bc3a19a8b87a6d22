package script

// This file cuts a string into characters, in TorchScript, whose strings are bytes, and in Python.

const charactersHead = `
# Each character, with its code point and its UTF-8.
def characters(self, text: str) -> List[Tuple[str, int, List[int]]]:`

// Characters is the method in TorchScript.
const Characters = charactersHead + `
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

// CharactersInPython takes its place in plain Python.
const CharactersInPython = charactersHead + `
    return [(character, ord(character), list(character.encode())) for character in text]
`
