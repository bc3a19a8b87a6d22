package dataset

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLoadRefusesBadConfigs(t *testing.T) {
	for want, c := range map[string]Config{
		"unknown data set":            {Name: "other", Split: "standard"},
		"unknown split":               {Name: "synthetic", Split: "random"},
		"no fold 5":                   {Name: "synthetic", Split: "folds", Fold: 5},
		"at least 2":                  {Name: "synthetic", Split: "folds", Folds: 1},
		"folds = 3 has no effect":     {Name: "synthetic", Split: "standard", Folds: 3},
		"published in 5 folds":        {Name: "mawps", Split: "standard", Folds: 3},
		"no folds":                    {Name: "svamp", Split: "folds"},
		"valid_share has no effect":   {Name: "synthetic", Split: "standard", ValidShare: 0.3},
		"test_share has no effect":    {Name: "mawps", Split: "standard", TestShare: 0.3},
		"split_seed has no effect":    {Name: "synthetic", Split: "folds", SplitSeed: 7},
		"together below 1":            {Train: "my.csv", Split: "standard", ValidShare: 0.5, TestShare: 0.5},
		"data.train: open absent.csv": {Train: "absent.csv", Split: "standard"},
		`split = "folds"`:             {Name: "synthetic", Split: "standard", Fold: 1},
	} {
		_, err := Load(c)
		checkError(t, err, want)
	}
}

func TestConfigNamesItsData(t *testing.T) {
	for want, c := range map[string]Config{
		"math23k":                   {Name: "math23k", Split: "standard"},
		"mawps fold 2 of 5":         {Name: "mawps", Split: "standard", Fold: 2},
		"a.csv fold 0 of 3":         {Name: "mawps", Train: "a.csv", Split: "folds", Folds: 3},
		"svamp (test: t)":           {Name: "svamp", Test: "t"},
		"a.csv (valid: v, test: t)": {Name: "mawps", Train: "a.csv", Valid: "v", Test: "t"},
	} {
		checkEqual(t, "name", c.String(), want)
	}
}

// numberedRecords has the ids first to last.
func numberedRecords(first, last int) (content string) {
	for id := first; id <= last; id++ {
		content += fmt.Sprintf(`{"id": %d, "question": "%c 1", "equation": "x=1"}`+"\n", id, 'a'+id)
	}
	return content
}

func TestOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "all", numberedRecords(1, 10))
	writeFile(t, ".", "new", numberedRecords(11, 12))
	writeFile(t, ".", "copy", numberedRecords(1, 10))
	shares := Config{Name: "math23k", Train: "all", Split: "standard", ValidShare: 0.1, TestShare: 0.2}
	with := func(change func(*Config)) Config { c := shares; change(&c); return c }
	for want, c := range map[string]Config{
		"[[1 2 3 4 5 6 7] [8] [9 10]]":       shares,
		"[[1 2 4 5 6 7 8] [10] [3 9]]":       with(func(c *Config) { c.SplitSeed = 1 }),
		"[[1 2 3 4 5 6 7 8 9] [10] [11 12]]": with(func(c *Config) { c.Test = "new" }),
		"[[1 2 3 4 5 6 7 8] [11 12] [9 10]]": with(func(c *Config) { c.Valid = "new" }),
		"[[1 2 3 7 8 9 10] [] [4 5 6]]":      with(func(c *Config) { c.Split, c.Folds, c.Fold = "folds", 3, 1 }),
		"[[1 2 3 4 5 6 7 8 9 10] [] []]":     {Train: "all", Split: "standard"},
	} {
		checkEqual(t, "parts", fmt.Sprint(partIDs(must(Load(c)))), want)
	}

	s := must(Load(Config{Name: "synthetic", Split: "standard", Test: "new"}))
	checkEqual(t, "a named set with its test part replaced", partSizes(s), []int{4000, 400, 2})
	checkEqual(t, "hash", s.Hashes["data.test"], hashOf([]byte(numberedRecords(11, 12))))

	for want, c := range map[string]Config{
		"new: none of its 2 problems is left":  with(func(c *Config) { c.Train = "new" }),
		"data.test: copy has the same content": with(func(c *Config) { c.Test = "copy" }),
		"data.valid: all has the same content": with(func(c *Config) { c.Valid = "all" }),
		"new: its 2 problems do not make 5":    {Train: "new", Split: "folds"},
		`all: no record has the field "Sum"`:   with(func(c *Config) { c.Fields.Equation = "Sum" }),
	} {
		_, err := Load(c)
		checkError(t, err, want)
	}
}

func TestFoldsTestEveryProblemOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Config{Train: "my.csv", Split: "folds"}
		c.Folds, c.SplitSeed = rapid.IntRange(2, 12).Draw(t, "folds"), rapid.Int().Draw(t, "seed")
		problems := make([]Problem, rapid.IntRange(c.Folds, 60).Draw(t, "problems"))
		for i := range problems {
			problems[i].ID = fmt.Sprintf("%02d", i)
		}
		isAll := func(some []string) bool { return slices.Equal(slices.Sorted(slices.Values(some)), ids(problems)) }
		var tested []string
		for c.Fold = range c.Folds {
			s := Splits{Train: problems}
			if err := s.deal(c, "", false); err != nil || !isAll(ids(slices.Concat(s.Train, s.Test))) {
				t.Fatalf("fold %d is %v, with error %v", c.Fold, partIDs(&s), err)
			}
			tested = append(tested, ids(s.Test)...)
		}
		if !isAll(tested) {
			t.Fatalf("the folds test %v", tested)
		}
	})
}
