package records

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"mathtree/internal/textfile"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func checkRefused(t *testing.T, content, want string) {
	t.Helper()
	if got := read(content); len(got) != 1 || !strings.HasPrefix(got[0], "f: ") || !strings.Contains(got[0], want) {
		t.Errorf("%.20q gives %.200q, want an error with %q", content, got, want)
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	_, err := writer.Create("problems.csv")
	check(t, err, writer.Close())
	for content, want := range map[string]string{
		archive.String():                            "a zip archive that is no .xlsx workbook; unpack it",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":          "an old .xls workbook",
		"\x80\x04\x95\x10\x00":                      "a Python pickle",
		"ARROW1\x00\x00":                            "an Arrow or Feather file",
		"\xff\xff\xff\xff\x10\x01\x00\x00":          "an Arrow stream",
		"a" + strings.Repeat("\x00", 256) + "ustar": "a tar archive",
		"\x89PNG\r\n\x1a\n\x00\x00":                 "not a text file",
		"\x98\x98\xee\x76,\x00":                     `give "utf-16le" or "utf-16be" in data.encoding`,
	} {
		checkRefused(t, content, want)
	}
}

func asParquet[Row any](t testing.TB, rows ...Row) string {
	t.Helper()
	var out strings.Builder
	check(t, parquet.Write(&out, rows, parquet.Compression(&parquet.Snappy)))
	return out.String()
}

func TestParquetValuesAreThoseOfJSON(t *testing.T) {
	type row struct {
		Q *string   `parquet:"q,optional"`
		A []float32 `parquet:"a,list"`
	}
	got := read(asParquet(t, row{new("2 < 3个"), []float32{0.1}}, row{nil, nil}, row{new("x"), []float32{float32(math.NaN())}}))
	if diff := cmp.Diff([]string{"1 2 < 3个|0.1", "2 |", "3 x|"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPageUnpacksNoFurtherThanItsHeaderSays(t *testing.T) {
	type row struct {
		Q string `parquet:"q"`
		A string `parquet:"a,dict"`
	}
	long := strings.Repeat("x", 100_000)
	for _, codec := range boundedCodecs {
		for _, version := range []int{1, 2} {
			var file strings.Builder
			check(t, parquet.Write(&file, []row{{long, "1"}}, parquet.Compression(codec), parquet.DataPageVersion(version)))
			if got := read(file.String()); !slices.Equal(got, []string{"1 " + long + "|1"}) {
				t.Errorf("%s gives %.100q", codec, got)
			}
		}
		packed, err := codec.Encode(nil, []byte(long))
		check(t, err)
		if page, err := codec.Decode(make([]byte, 100), packed); err == nil {
			t.Errorf("%s unpacks %d bytes into a room of 100", codec, len(page))
		}
	}
}

func TestARepeatedValueCountsEachTime(t *testing.T) {
	type inDictionary struct {
		Q string `parquet:"q,dict"`
	}
	type asDelta struct {
		Q string `parquet:"q,delta"`
	}
	long := strings.Repeat("x", 1000)
	for _, content := range []string{
		asParquet(t, slices.Repeat([]inDictionary{{long}}, 100)...), asParquet(t, slices.Repeat([]asDelta{{long}}, 100)...),
	} {
		r := reader{unpacked: textfile.MaxFileBytes - 50_000}
		if _ = r.readParquet([]byte(content)); len(content) > 10_000 || !errors.Is(r.overflow, errTooLarge) {
			t.Errorf("%d bytes give %v", len(content), r.overflow)
		}
	}
}

func workbook(t testing.TB, fill func(*excelize.File)) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	_, err := book.NewSheet("Second")
	check(t, err)
	fill(book)
	var out strings.Builder
	check(t, book.Write(&out))
	return out.String()
}

// formatted has a number under each kind of format, below a title and beside notes.
func formatted(t testing.TB) string {
	return workbook(t, func(book *excelize.File) {
		check(t, book.SetCellStr("Sheet1", "A1", "notes"), book.SetCellStr("Second", "A1", "Title"),
			book.SetSheetRow("Second", "B3", &[]string{"Q", "A"}))
		for i, cell := range []struct {
			value float64
			style excelize.Style
		}{
			{1234.567, excelize.Style{CustomNumFmt: new("$#,##0.00")}},
			{0.125, excelize.Style{NumFmt: 9}},
			{0.1 + math.Nextafter(0.2, 1), excelize.Style{}},
			{0.3, excelize.Style{CustomNumFmt: new("?/?")}},
			{10.25, excelize.Style{CustomNumFmt: new(`[Red]0 "days"`)}},
			{-1500, excelize.Style{CustomNumFmt: new(`0,\m;(0,\m)`)}},
			{46085, excelize.Style{CustomNumFmt: new("d-mmm")}},
			{46085, excelize.Style{NumFmt: 16}},
			{0.0625, excelize.Style{CustomNumFmt: new("[h]:mm")}},
		} {
			style, err := book.NewStyle(&cell.style)
			line := strconv.Itoa(5 + i)
			check(t, err, book.SetSheetRow("Second", "B"+line, &[]any{"x", cell.value, "a note"}),
				book.SetCellStyle("Second", "C"+line, "C"+line, style))
		}
	})
}

func TestExcelCellsAreNeitherRoundedNorCountsOfDays(t *testing.T) {
	want := []string{"5 x|1234.567", "6 x|0.125", "7 x|0.3", "8 x|0.3", "9 x|10.25", "10 x|-1500", "11 x|4-Mar", "12 x|4-Mar", "13 x|1:30"}
	if diff := cmp.Diff(want, read(formatted(t))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// parts lists the files of a workbook.
func parts(t testing.TB, book string) map[string][]byte {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	check(t, err)
	all := map[string][]byte{}
	for _, part := range archive.File {
		all[part.Name], err = fs.ReadFile(archive, part.Name)
		check(t, err)
	}
	return all
}

// zipped gives the parts right checksums, so that a change gets as far as their readers.
func zipped(t testing.TB, parts map[string][]byte) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range parts {
		part, err := writer.CreateHeader(&zip.FileHeader{Name: name})
		check(t, err)
		_, err = part.Write(content)
		check(t, err)
	}
	check(t, writer.Close())
	return archive.Bytes()
}

const (
	firstSheet = "xl/worksheets/sheet1.xml"
	formulas   = `<worksheet><sheetData><row><c t="str"><v>q</v></c><c t="str"><v>a</v></c></row>
<row><c><f>12-6</f><v>0</v></c><c><f>A2*2</f><v>12</v></c></row>
<row r="9"><c r="A9" t="str"><f>A2&amp;"+1"</f><v>6+1</v></c><c r="B9"><f>1/4</f></c></row></sheetData></worksheet>`
)

func TestAFormulaIsKeptBesideItsValue(t *testing.T) {
	book := parts(t, workbook(t, func(*excelize.File) {}))
	book[firstSheet] = []byte(formulas)
	file, fault := Read("f", zipped(t, book), "", fitsQ)
	if fault != nil {
		t.Fatal(fault)
	}
	var got []string
	for _, record := range file.Records {
		for _, view := range []Record{record.AsTyped(), record} {
			q, _ := view.Text("q")
			a, _ := view.Text("a")
			got = append(got, q+"|"+a)
		}
	}
	if want := []string{"=12-6|=A2*2", "=12-6|12", "6+1|=1/4", "6+1|=1/4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheTagsOfAWorkbookAreCountedFirst(t *testing.T) {
	book := parts(t, formatted(t))
	book["xl/sharedStrings.xml"] = bytes.Repeat([]byte("<"), 8_000_001)
	checkRefused(t, string(zipped(t, book)), "more than 8000000 tags")
}

func TestOnlyOneVisibleSheetMayHoldProblems(t *testing.T) {
	sheets := func(bothVisible bool) string {
		return workbook(t, func(book *excelize.File) {
			check(t, book.SetSheetCol("Sheet1", "A1", &[]string{"q", "x"}), book.SetSheetCol("Second", "A1", &[]string{"q", "y"}),
				book.SetSheetVisible("Second", bothVisible))
		})
	}
	checkRefused(t, sheets(true), `both sheets "Sheet1" and "Second"`)
	if got := read(sheets(false)); !slices.Equal(got, []string{"2 x|"}) {
		t.Errorf("got %q", got)
	}
}

func TestAWorkbookIsMeasuredBeforeItIsUnpacked(t *testing.T) {
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	_, err := writer.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: textfile.MaxFileBytes + 1})
	check(t, err, writer.Close())
	checkRefused(t, archive.String(), "it unpacks to more than 256 MiB")
}

// Parquet has no checksums as a rule, so only a workbook can promise the same records or none.
func TestDamageGivesAnErrorAndNoPanic(t *testing.T) {
	questions := func(content []byte) (texts []string) {
		file, fault := Read("f", content, "", func(keys []string) Fit { return Fit(min(len(keys), 2)) })
		if fault != nil {
			return nil
		}
		for _, record := range file.Records {
			question, _ := record.Text("question")
			texts = append(texts, question)
		}
		return texts
	}
	for name, step := range map[string]int{"problems.parquet": 1, "problems.xlsx": 29} {
		whole, err := os.ReadFile("testdata/" + name)
		check(t, err)
		checkRefused(t, string(whole[:len(whole)-10]), "cut short or damaged")
		want := questions(whole)
		for at := 4; at < len(whole); at += step {
			content := bytes.Clone(whole)
			content[at] ^= 0x15
			if got := questions(content); got != nil && name == "problems.xlsx" && !slices.Equal(got, want) {
				t.Errorf("damage at byte %d gives %q", at, got)
			}
		}
	}
}

// checkFuzzed holds a file's records to its own order, and its refusal to one line.
func checkFuzzed(t *testing.T, content []byte) {
	file, fault := Read("f", content, "", fitsQ)
	if fault != nil {
		if message := fault.Error(); strings.Contains(message, "\n") || len(message) > 2000 {
			t.Fatalf("the refusal is %q", message)
		}
		return
	}
	last := 0
	for _, record := range file.Records {
		if record.Line <= last {
			t.Fatalf("row %d follows row %d", record.Line, last)
		}
		last = record.Line
	}
}

func FuzzParquet(f *testing.F) {
	type row struct {
		Q string            `parquet:"q,dict"`
		A []float32         `parquet:"a,list"`
		D int32             `parquet:"d,date,optional"`
		M map[string]string `parquet:"m"`
	}
	saved, err := os.ReadFile("testdata/problems.parquet")
	check(f, err)
	f.Add(saved)
	f.Add([]byte(asParquet(f, row{"x", []float32{1, 2}, 3, map[string]string{"k": "v"}}, row{Q: "x"})))
	f.Fuzz(func(t *testing.T, content []byte) {
		if bytes.HasPrefix(content, []byte("PAR1")) {
			checkFuzzed(t, content)
		}
	})
}

// FuzzWorkbook changes one part at a time.
func FuzzWorkbook(f *testing.F) {
	book := parts(f, formatted(f))
	names := []string{firstSheet, "xl/worksheets/sheet2.xml", "xl/styles.xml", "xl/sharedStrings.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}
	for i, name := range names {
		f.Add(uint8(i), book[name])
	}
	f.Add(uint8(1), []byte(formulas))
	f.Fuzz(func(t *testing.T, part uint8, content []byte) {
		changed := maps.Clone(book)
		changed[names[int(part)%len(names)]] = content
		checkFuzzed(t, zipped(t, changed))
	})
}
