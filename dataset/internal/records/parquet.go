package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const parquetName = "a Parquet file"

// readParquet takes each row as a JSON object, with its number for a line.
func (r *reader) readParquet(content []byte) (err error) {
	defer catchDamage(parquetName, &err)
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(boundedCodecs...))
	if err == nil && file.NumRows() > maxRecords {
		return errTooMany
	} else if err == nil {
		err = r.measureParquet(file, content)
	}
	if err != nil {
		return damaged(parquetName, err)
	}
	rows, columns := parquet.NewReader(file), file.Schema().Fields()
	defer rows.Close()
	for line := 1; r.overflow == nil; line++ {
		values := map[string]any{}
		if err := rows.Read(&values); errors.Is(err, io.EOF) && int64(line) > file.NumRows() {
			break
		} else if err != nil {
			return damaged(parquetName, err)
		}
		record := newRecord(line)
		for _, column := range columns {
			name := column.Name()
			value, err := json.Marshal(values[name])
			if err != nil { // NaN, which pandas writes for a missing number
				value = []byte("null")
			}
			if values[name] != nil && holdsTimes(column) {
				record.set(name, field{err: fmt.Errorf("%q holds a date or a time; write one string or number", name)})
			} else {
				record.setJSON(name, value)
			}
		}
		r.add(record)
	}
	return nil
}

// holdsTimes finds what is stored as a count of days or seconds, and would pass for a number.
func holdsTimes(column parquet.Field) bool {
	if !column.Leaf() {
		return slices.ContainsFunc(column.Fields(), holdsTimes)
	}
	if logical := column.Type().LogicalType(); logical != nil {
		switch logical.Value.(type) {
		case *format.DateType, *format.TimeType, *format.TimestampType:
			return true
		}
	}
	return false
}

// measureParquet counts what the rows will take in memory, since a few bytes can stand for millions of values.
func (r *reader) measureParquet(file *parquet.File, content []byte) error {
	for i, group := range file.RowGroups() {
		for j, chunk := range group.ColumnChunks() {
			meta := &file.Metadata().RowGroups[i].Columns[j].MetaData
			if err := r.measurePages(meta, content); err != nil || r.overflow != nil {
				return err
			}
			if err := r.measureRepeats(chunk, slices.Contains(meta.Encoding, format.DeltaByteArray)); err != nil {
				return err
			}
		}
	}
	return nil
}

// measurePages reads only the pages' headers, by which the library allocates.
func (r *reader) measurePages(chunk *format.ColumnMetaData, content []byte) error {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	valueBytes := cellBytes + len(strings.Join(chunk.PathInSchema, "")) // JSON repeats a struct's names
	for pages := bytes.NewBuffer(content[start:][:chunk.TotalCompressedSize]); chunk.NumValues > 0 && pages.Len() > 0; {
		var page format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages)).Decode(&page); err != nil {
			return err
		}
		if size := int(page.CompressedPageSize); len(pages.Next(size)) < size {
			return io.ErrUnexpectedEOF
		}
		r.count(int(max(page.UncompressedPageSize, 0)))
		r.count(valueBytes * int(max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)))
	}
	return nil
}

// measureRepeats counts a string of a dictionary each time that it is used, and likewise a start that strings share.
func (r *reader) measureRepeats(chunk parquet.ColumnChunk, sharesStarts bool) error {
	pages := chunk.Pages()
	defer pages.Close()
	for chunk.Type().Kind() >= parquet.ByteArray && r.overflow == nil {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if dictionary, uses := page.Dictionary(), page.Data(); dictionary != nil {
			for _, index := range uses.Int32() {
				r.count(len(dictionary.Index(index).ByteArray()))
			}
		} else if sharesStarts {
			r.count(int(page.Size()))
		}
		parquet.Release(page)
	}
	return nil
}
