// Package report renders a [Document] for the terminal, and as Markdown, LaTeX, CSV, figures and one HTML page.
// It knows nothing of runs. Every string of a Document is plain text, and stays text in every format.
package report

// A Document is everything that one report says.
type Document struct {
	Title string
	Label string // of the first table in LaTeX, and the start of the others'
	// Paths are those of the writer's machine. A report's files are passed on, so they give only the last names.
	// The terminal gives them whole.
	Paths []string
	// Stems is a regular expression for the name of any table or figure that an earlier report may have left.
	Stems string
	// Banner holds what qualifies every number, such as a small budget or missing runs. Each output repeats it, figures
	// and CSV too, so a statement should be one short sentence.
	Banner   []string
	Sections []Section
	// Curves are learning curves: a chart for each measure, with a series for each run or variant.
	Curves []Figure
	Errors []Mistake
}

// A Section is a table, the notes under it, and its figures. Any of them may be absent, and one with none is left out.
type Section struct {
	Name    string // the stem of its CSV file; made safe and unique, and taken from Title if empty
	Title   string
	Table   Table
	Notes   []string // the protocol, and what is missing
	Figures []Figure

	caption, label string // in LaTeX
}

// A Table has a cell for each column in each row. A short row is padded with empty cells.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// A Column is a heading.
type Column struct {
	Title string
	// Published marks figures that a paper gives. Every output then says so in the heading.
	Published bool
	// DataOnly keeps a column to the CSV, such as a bound of an interval that another column shows as text.
	DataOnly bool
	// Best, if set, picks the number that LaTeX sets in bold.
	Best func([]float64) float64
}

// A Cell is shown as its text, or as its number if it has no text. CSV takes the number if there is one.
type Cell struct {
	Text   string
	Number *float64 // NaN and infinities count as absent
}

// TextCell is a cell without a number.
func TextCell(text string) Cell { return Cell{Text: text} }

// NumberCell is a number and how to show it, as in NumberCell(74.31, "74.3 ± 0.2").
func NumberCell(number float64, text string) Cell { return Cell{Text: text, Number: &number} }

// A Figure is a line chart, or a grouped bar chart if it has categories.
type Figure struct {
	Name           string // the stem of its files; made safe and unique, and taken from Title if empty
	Title          string
	XLabel, YLabel string
	// Categories name the groups of bars. A point's X is then an index into them.
	Categories []string
	Colours    []int // if set, of each category's bars, in place of their series'
	Series     []Series
}

// A Series is one line, or one bar in each group.
type Series struct {
	Name      string
	Published bool // the legend says so, and a line is dashed
	Colour    int  // from 1; 0 goes by its place
	Points    []Point
}

// A Point has an error bar from Low to High if Low < High. One that is not finite is left out.
type Point struct {
	X, Y      float64
	Low, High float64
}

// A Mistake is a problem that a run got wrong.
type Mistake struct {
	Run, ID, Text   string
	Gold, Predicted Expression
	Kind            string
	Failure         string // why the prediction has no answer
}

// An Expression is a tree and its value. It may be empty.
type Expression struct {
	Prefix []string // + - * / and ^ take two operands; any other token is a leaf
	Infix  string
	Answer *float64
}
