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
	Errors   []Mistake
	Outcomes []Outcomes
}

// A Section is a table, what is said under it, and its figures. Any may be absent, and a section with none is left out.
type Section struct {
	Name      string // the stem of its files; made safe and unique, and taken from Title if empty
	Title     string
	Table     Table
	Notes     []string // what no reader may miss
	Method    []string // how the table came about; it follows the notes, and is left out with the table
	Figures   []Figure
	FilesOnly bool // it is too long for a terminal
}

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
	Published bool // the legend says so, and its bars are hollow
	Colour    int  // from 1; 0 goes by its place
	Points    []Point
}

// A Point has an error bar from Low to High if Low < High. One that is not finite is left out.
type Point struct {
	X, Y      float64
	Low, High float64
}

// A Mistake is a problem that a run got wrong. Its JSON is what page.js takes.
type Mistake struct {
	Run       string     `json:"run"`
	ID        string     `json:"id"`
	Text      string     `json:"text"`
	Gold      Expression `json:"gold"`
	Predicted Expression `json:"predicted"`
	Kind      string     `json:"kind,omitempty"`
	Failure   string     `json:"failure,omitempty"` // why the prediction has no answer
}

// An Expression is a tree and its value. It may be empty.
type Expression struct {
	Prefix []string `json:"prefix"` // + - * / ^ = and ; take two operands; any other token is a leaf
	Infix  string   `json:"infix"`
	Answer string   `json:"answer"` // one number, or those of several unknowns
}

// Outcomes are what is worth keeping of a run once its folder is gone. They hold no text of a problem.
type Outcomes struct {
	Row       string   `json:"row"`
	Label     string   `json:"label"`
	Value     string   `json:"value,omitempty"`
	Against   string   `json:"against,omitempty"`
	Fold      int      `json:"fold"`
	Trial     int      `json:"trial"` // counts the row's seeds from 0
	Small     bool     `json:"small"`
	Epochs    int      `json:"epochs,omitempty"`
	RanOn     []string `json:"ran_on,omitempty"`
	Config    []string `json:"config,omitempty"` // lines of TOML
	Ensemble  string   `json:"ensemble,omitempty"`
	Part      string   `json:"part"`
	Measure   string   `json:"measure"`
	Hits      string   `json:"hits"` // a 1 or a 0 for each problem
	PlainHits string   `json:"plain_hits,omitempty"`
	IDs       []string `json:"ids,omitempty"` // absent if they are those of the line before
}
