package gold

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"mathtree/dataset/expr"
)

// read shows "equation = answer", or else the error.
func read(numbers string, r Record) string {
	var text Text
	for spelling := range strings.FieldsSeq(numbers) {
		number, _ := expr.ScanNumber(spelling)
		text.Numbers = append(text.Numbers, number)
	}
	switch equation, answer, err := text.Read(r); {
	case errors.Is(err, ErrNoEquation) && answer != nil:
		return "= " + answer.RatString()
	case err != nil:
		return err.Error()
	default:
		return equation.String() + " = " + answer.RatString()
	}
}

func TestForms(t *testing.T) {
	const options = "a ) rs . 1,400 , b ) b ) 38 % , c ) 7 1 / 2 days , d ) 9 cm ^ 2 , e ) none of these"
	for want, r := range map[string]Record{
		"(75 + 12) * 100 = 8700":    {Equation: "multiply(add(75,12), const_100)"},
		"2 ^ 3 / 0.25 = 32":         {Equation: "power(2,3)|divide(#0,const_0_25)|"},
		"49 + 16 - 10 = 55":         {Equation: "( Sub ( Add 49 16 ) 10 )"},
		"10 - 2 * 3 = 4":            {Equation: "( - 10 ( * 2 3 ) )"},
		"0 * 3.141592653589793 = 0": {Equation: "0*const_pi"},
		"7 * 6 = 42":                {Equation: "7 (crate)*6 (melon/crate)=42 (melons)"},
		"31 + 16 - 9 = 38":          {Equation: "31+16=47; 47-9=38", Answer: "38 ( clay pots)"},
		"(80 - 17) / 7 = 9":         {Equation: "x:The hours; 17+7x=80"},
		"3 * 12 / (7 - 3) = 9":      {Equation: "3(y+12)=7y"},
		"12 / (3 - 1) = 6":          {Equation: "n+12=3n", Answer: "6"},
		"(14 / 2 - 1) / 3 = 2":      {Equation: "2(3x+1)=14", Answer: "2"},
		"3 * 4 = 11":                {Equation: "m=3*4m", Answer: "11"},
		"(9 - 4) / 4 = 5/4":         {Equation: "subtract(9, 4), divide(#0, 4)"},
		"(1 + 2) * 3 = 9":           {Equation: `["x", "=", "(", 1, "+", "2", ")", "*", "3"]`},
		"8 / 2 = 4":                 {Equation: `["/", "8", "2"]`},
		"(0 - 2) ^ 2 / (5 - 1) = 1": {Equation: "-2 2 ^ 5 1 - /"},
		"50 / 100 - 7 = -13/2":      {Equation: `[[0, "X_0 7 + 50 C_100 / ="], [1, "X_0"]]`},
		"2 - 1202 = -1200":          {Equation: "2-1202", Answer: "(1,200)"},
		"= 7":                       {Answer: `[["7.0"]]`},
		"10 / 3 = 10/3":             {Equation: "10/3=3.33"},
		"1 / 4 = 1/4":               {Equation: "1/4=25%"},
		"1 / 4 * 100 = 25":          {Equation: "1/4*100=25%"},
		"1000 + 200 = 1200":         {Equation: "1000+200=1.200", DecimalComma: true},
		"9 / 8 = 9/8":               {Equation: "9/8=1,125", DecimalComma: true},
		"1 / 8 * 100 = 25/2":        {Equation: "1/8*100=12 1/2%"},
		"(4 - 5) / 5 * 100 = -20":   {Equation: "(4-5)/5*100=-20%"},
		"10 / 5 = 2":                {Equation: "10=5a"},
		"11 / 3 = 11/3":             {Equation: "11/3=3 r2"},
		"1 + 2 = 3":                 {Equation: "1+2", Options: strings.Repeat("a", MaxBytes+1)},
		"= 1400":                    {Answer: "a", Options: options},
		"= 38":                      {Answer: "b", Options: options},
		"19 / 50 = 19/50":           {Equation: "19/50", Answer: "b", Options: options},
		"= 15/2":                    {Answer: "c", Options: options},
		"= 9":                       {Answer: "d", Options: options},
		"= 43/2":                    {Answer: "B", Options: `["A)21", "B)21.5"]`},
		"= 22":                      {Answer: "(b)", Options: `['a ) 21', 'b ) 22']`},
		"= 2265":                    {Answer: "87*26 = <<87*26=2262>>2262, and 3 more.\n#### 2,265"},
		"= 11":                      {Answer: "So x = <<11=11>>11\n#### 11"},
	} {
		if got := read("", r); got != want {
			t.Errorf("%+v gives %s, want %s", r, got, want)
		}
	}
}

func TestADecimalComma(t *testing.T) {
	for want, r := range map[string]Record{
		"= 64000":                    {Answer: "64.000"},
		"= 6/5":                      {Answer: "1,200 kg"},
		"= 5/2":                      {Answer: "2.5"},
		"9 / 8 = 9/8":                {Answer: "1.125", Equation: "9/8"},
		"64000 * 1.75 = 112000":      {Equation: "64.000*1,75"},
		"64000 * 1.75 * 0.01 = 1120": {Equation: "64000*1.75*0.01"},
		"its point may set off":      {Answer: "1.125"},
	} {
		r.DecimalComma = true
		if got := read("64000 1.75", r); got != want && !strings.Contains(got, ": "+want) {
			t.Errorf("%+v gives %s, want %s", r, got, want)
		}
	}
}

func TestStepsFeedLaterSteps(t *testing.T) {
	for _, c := range []struct{ numbers, working, want string }{
		{"48", "<<48/2=24>> <<48+24=72>> #### 72", "48 + 48 / 2 = 72"},
		{"2 3 6", "<<2*3=6>> <<6+6=12>> #### 12", "2 * 3 + 6 = 12"},
		{"2 3", "<<2*3=6>> <<6+6=12>> #### 12", "2 * 3 + 2 * 3 = 12"},
		{"2 3 7 1", "<<2*3=6>> <<7-1=6>> <<6*6=36>> #### 36", "(7 - 1) * (2 * 3) = 36"},
		{"(3/4) 8", "<<6/3/4=8>> <<8+8=16>> #### 16", "6 / (3/4) + 8 = 16"},
		{"10 3", "<<10/3=3>> <<3*5=15>> #### 15", "= 15"},
		{"1", "<<1+1=2>>" + strings.Repeat("<<2*2/2=2>>", 150) + "#### 2", "= 2"},
	} {
		if got := read(c.numbers, Record{Answer: c.working}); got != c.want {
			t.Errorf("%.50s beside %s gives %s, want %s", c.working, c.numbers, got, c.want)
		}
	}
}

func TestAFaultIsOneLineThatNamesItsCause(t *testing.T) {
	doubling := "add(1,1)"
	for i := range 60 {
		doubling += fmt.Sprintf("|add(#%d,#%[1]d)", i)
	}
	for _, c := range []struct {
		Record
		want string
	}{
		{Record{Equation: "add(sqrt(9), 1)"}, `"sqrt" is not one of add, subtract, multiply, divide and power`},
		{Record{Equation: "add(1, 2, 3)"}, "make 2 trees"},
		{Record{Equation: doubling}, "longer than"},
		{Record{Equation: "g+d=19 ;\n4*g+2*d=54"}, "not steps"},
		{Record{Equation: `["x=1+2", "y=3+4"]`}, "not all of its steps"},
		{Record{Equation: "3+4=8"}, "its two sides differ"},
		{Record{Equation: "8＝3＋4"}, "its two sides differ"},
		{Record{Equation: "500*4=2k"}, "a thousand or the unknown"},
		{Record{Equation: "3+4=8%"}, "its two sides differ"},
		{Record{Equation: "1/2+1/4=2/4"}, "its two sides differ"},
		{Record{Equation: "1/2+1/4=4/5"}, "its two sides differ"},
		{Record{Equation: "1/2+1/4=80%"}, "its two sides differ"},
		{Record{Equation: "10/3 = 4 (buses)"}, "its two sides differ"},
		{Record{Answer: "a", Options: strings.Repeat("a", MaxBytes+1)}, "its options are longer than"},
		{Record{Equation: "x+2y=3"}, `several unknowns, "x" and "y"`},
		{Record{Answer: "[\n8.0,\n11.0\n]"}, "several values"},
		{Record{Answer: "8 (goats); 11 (ducks)"}, "several values"},
		{Record{Answer: "A(5,120)"}, "a pair of values"},
		{Record{Answer: "{2,3}"}, "a pair of values"},
		{Record{Equation: `[[0, "X_0 X_1 + 9 ="], [0, "X_0 X_1 - 1 ="], [1, "X_0 X_1"]]`}, "not steps"},
		{Record{Answer: "c", Options: "a) 1, b) 2"}, "no such option"},
		{Record{Answer: "b", Options: "a) 1, b) none of these"}, `its option "none of these"`},
	} {
		if got := read("", c.Record); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%.50v gives %q, want one line with %q", c.Record, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("x:Age; 3(x+1)=2x; 1+2=3", "<<1+2=3>> #### 3", "")
	f.Add("add(1,2)|divide(#0,const_2)", "b", "a ) 1 , b ) 2 %")
	f.Fuzz(func(t *testing.T, equation, answer, options string) {
		tree, value, err := Text{}.Read(Record{Equation: equation, Answer: answer, Options: options})
		if err == nil && (tree == nil || value == nil) || err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, %v, %q", tree, value, err)
		}
	})
}
