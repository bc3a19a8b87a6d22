package template

import (
	"testing"

	"mathtree/decoder"
	"mathtree/encoder"
)

func TestJaccardWeighsRunsAndRepeatsOnlyWhenAsked(t *testing.T) {
	kept, asked := []int{0, 1, 0, 1, 2}, []int{1, 0, 0, 0, 3}
	for config, want := range map[Retrieval]float64{
		{Ngrams: 1}:               2.0 / 4, // 0 and 1, of 0 to 3
		{Ngrams: 1, Counts: true}: 3.0 / 7,
		{Ngrams: 2}:               3.0 / 9, // and 10, of 01 10 12 00 03
		{Ngrams: 2, Counts: true}: 4.0 / 14,
		{Ngrams: 6}:               3.0 / 21,
	} {
		similarity := newJaccard(config, config.Keep([]decoder.Problem{{Words: kept}}))
		of := similarity.of(encoder.Memory{}, [][]int{asked, kept})
		if got, itself := of(0)[0], of(1)[0]; got != want || itself != 1 {
			t.Errorf("%+v: the similarity is %v, want %v; that of a text to itself is %v", config, got, want, itself)
		}
	}
}
