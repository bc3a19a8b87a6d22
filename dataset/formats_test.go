package dataset

import "testing"

func TestFilesAsTheyGetSaved(t *testing.T) {
	five := []string{
		"a1 | Mia has 17 apples . She buys 8 more apples . How many apples does she have ? | 17 + 8 | 25",
		"a2 | A pen costs 2.5 dollars , and Tom buys 3 pens . How much does he pay ? | 2.5 * 3 | 15/2",
		"a3 | A shop has 1200 eggs and sells 150 eggs . How many are left ? | 1200 - 150 | 1050",
		"a4 | Sam shares 4500 nuts among 4 friends . How many does each get ? | 4500 / 4 | 1125",
		"a5 | 小 明 有 12 个 苹 果 ， 吃 了 5 个 ， 还 剩 多 少 个 ？ | 12 - 5 | 7",
	}
	for _, c := range []struct {
		name, encoding string
		want           []string
	}{
		{"problems.parquet", "", five},
		{"problems.xlsx", "", five},
		{"pandas-columns.json", "", five},
		{"nan.json", "", five}, // the missing answer is the equation's value
		{"cp1252-fraction.csv", "windows-1252", []string{
			`1 | A sheet is 8(1/2) " wide . How wide are 4 sheets ? | 8.5 * 4 | 34`,
			`2 | A board is 3(1/4) " thick . How thick are 2 boards ? | 3.25 * 2 | 13/2`,
		}},
		{"cp1252-quotes.csv", "windows-1252", []string{
			`1 | " 12 pens … " said Tom . He loses 5 pens . How many are left ? | 12 - 5 | 7`,
		}},
		{"cp1252-refused.csv", "windows-1252", []string{`1 | Tom asks " (1/2) " of 12 cups … " How many ? | 12 * (1/2) | 6`}},
		{"sjis.csv", "shift_jis", []string{"1 | りんごが 12 個 あります 。 5 個 食 べました 。 残 りは 何 個 ですか 。 | 12 - 5 | 7"}},
		{"problems.xml", "", []string{
			"g-0001 | A ferry carries 50 cars on the lower deck and 12 on the upper deck . At the island 11 cars drive off . " +
				"How many cars stay aboard ? | 50 + 12 - 11 | 51",
			"g-0002 | A potter fires 68 shelves with 16 mugs on each , and then finds 5 finished mugs in the shed . " +
				"How many mugs does the potter have ? | 68 * 16 + 5 | 1093",
			"g-0003 | A hostel owns 85 blankets and sends 20 to the laundry . Every blanket left is held by 7 pegs . " +
				"How many pegs are in use ? | (85 - 20) * 7 | 455",
		}},
	} {
		problems, _, err := Config{Encoding: c.encoding}.ReadFile("internal/records/testdata/" + c.name)
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, c.name, summaries(problems), c.want)
	}
}
