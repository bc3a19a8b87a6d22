package numerals

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCut(t *testing.T) {
	for want, counts := range map[string]map[string]int{
		"一 共 用 了":  {"一": 9, "了": 1},
		"一共 用 了":   {"一共": 9, "用": 9, "了": 9, "一": 2, "共用": 2},
		"一 共用 了":   {"一共": 2, "用": 2, "了": 9, "一": 9, "共用": 9},
		"买 柠檬 的 人": {"买": 9, "的": 9, "人": 9, "芒果": 1, "菠萝": 1},
	} {
		m := NewSegmenter(counts)
		if got := strings.Join(m.cut(strings.ReplaceAll(want, " ", "")), " "); got != want {
			t.Errorf("cut as %s, want %s", got, want)
		}
	}
}

func TestCutLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := NewSegmenter(rapid.MapOf(rapid.StringMatching(`[甲乙丙]{1,5}`), rapid.IntRange(1, 9)).Draw(t, "counts"))
		text := rapid.StringMatching(`[甲乙丙丁]{0,20}`).Draw(t, "text")
		if words := m.cut(text); strings.Join(words, "") != text {
			t.Fatalf("cut as %q", words)
		}
	})
}
