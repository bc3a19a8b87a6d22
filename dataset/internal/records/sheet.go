package records

import (
	"cmp"
	"encoding/xml"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// sheetRows takes a number as it is stored, whatever its format shows. Only a date is taken as shown, since it is
// stored as a count of days.
func (r *reader) sheetRows(book *excelize.File, parts fs.FS, sheet string) (rows []row, _ error) {
	shown, shownErr := book.Rows(sheet)
	stored, storedErr := storedNumbers(book, parts, sheet)
	if err := cmp.Or(shownErr, storedErr); err != nil {
		return nil, err
	}
	isDate := map[int]bool{} // by style
	for line := 1; shown.Next() && r.overflow == nil; line++ {
		cells, err := shown.Columns()
		if err != nil {
			return nil, err
		}
		formulas := map[int]string{}
		for i := range cells {
			r.count(len(cells[i]) + cellBytes)
			cell, found := stored[[2]int{i + 1, line}]
			if _, known := isDate[cell.Style]; !known {
				isDate[cell.Style] = showsDate(book, cell.Style)
			}
			if number, err := strconv.ParseFloat(cell.Value, 64); found && err == nil && !isDate[cell.Style] {
				cells[i] = strconv.FormatFloat(number, 'g', excelDigits, 64)
			}
			if cell.Formula != nil {
				formulas[i] = "=" + *cell.Formula
				if plainArithmetic.MatchString(*cell.Formula) { // a program that writes one saves no value for it, or 0
					cells[i] = formulas[i]
				}
			}
		}
		if !isEmpty(cells) {
			rows = append(rows, row{line: line, cells: cells, formulas: formulas})
		}
	}
	return rows, shown.Error()
}

const excelDigits = 15

var plainArithmetic = regexp.MustCompile(`^[-+*/^()%\d. ]+$`)

// A storedCell has what excelize tells only after it has filled in every gap of a sheet, which may take gigabytes.
type storedCell struct {
	Name    string  `xml:"r,attr"`
	Type    string  `xml:"t,attr"`
	Style   int     `xml:"s,attr"`
	Formula *string `xml:"f"`
	Value   string  `xml:"v"`
}

// storedNumbers gives the cells of a sheet that hold numbers, by column and row.
func storedNumbers(book *excelize.File, parts fs.FS, sheet string) (map[[2]int]storedCell, error) {
	var stored struct {
		Rows []struct {
			Line  int          `xml:"r,attr"`
			Cells []storedCell `xml:"c"`
		} `xml:"sheetData>row"`
	}
	name, err := partOf(book, parts, sheet)
	if err == nil {
		err = unmarshalPart(parts, name, &stored)
	}
	cells, line := map[[2]int]storedCell{}, 0
	for _, row := range stored.Rows {
		line = cmp.Or(row.Line, line+1)
		column := 0
		for _, cell := range row.Cells {
			named, _, _ := excelize.CellNameToCoordinates(cell.Name)
			if column = max(named, column+1); cmp.Or(cell.Type, "n") == "n" && (cell.Value != "" || cell.Formula != nil) {
				cells[[2]int{column, line}] = cell
			}
		}
	}
	return cells, err
}

// partOf names the file of the archive that holds a sheet.
func partOf(book *excelize.File, parts fs.FS, sheet string) (name string, _ error) {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	err := unmarshalPart(parts, "xl/_rels/workbook.xml.rels", &links)
	id := book.WorkBook.Sheets.Sheet[slices.Index(book.GetSheetList(), sheet)].ID
	for _, link := range links.All {
		if link.ID == id && path.IsAbs(link.Target) {
			name = link.Target[1:]
		} else if link.ID == id {
			name = path.Join("xl", link.Target)
		}
	}
	return name, err
}

func unmarshalPart(parts fs.FS, name string, value any) error {
	content, err := fs.ReadFile(parts, name)
	if err != nil {
		return err
	}
	return xml.Unmarshal(content, value)
}

func showsDate(book *excelize.File, style int) bool {
	found, err := book.GetStyle(style)
	if err != nil {
		return false
	} else if id := found.NumFmt; found.CustomNumFmt == nil { // the built-in dates and times, with Asia's
		return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
	}
	parser := nfp.NumberFormatParser()
	return slices.ContainsFunc(parser.Parse(*found.CustomNumFmt), func(section nfp.Section) bool {
		return slices.ContainsFunc(section.Items, func(token nfp.Token) bool {
			return token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes
		})
	})
}
