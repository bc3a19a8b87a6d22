package script

// This file folds case as TorchScript does, so that Go and an exported model read a word alike.

// Lower turns A to Z into lower case, and leaves all other bytes alone.
func Lower[Text string | []byte](text Text) string {
	lower := append([]byte(nil), text...)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b - 'A' + 'a'
		}
	}
	return string(lower)
}
