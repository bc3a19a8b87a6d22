package records

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

var (
	listOfObjects = regexp.MustCompile(`^\[\s*\{`)
	listOfLists   = regexp.MustCompile(`^\[\s*\[`)
	rowNumber     = regexp.MustCompile(`^\d+$`)
)

// readLoneObject reads a file that is one JSON object: a wrapped list, a data frame as pandas saves it, or one record.
func (r *reader) readLoneObject(object value) error {
	members := slices.Collect(object.members())
	var lists []value
	var otherNames []string
	named, allObjects, allLists := map[string]value{}, len(members) > 0, true
	for _, member := range members {
		named[member.name] = member
		allObjects, allLists = allObjects && member.text[0] == '{', allLists && member.text[0] == '['
		if listOfObjects.Match(member.text) {
			lists = append(lists, member)
		} else {
			otherNames = append(otherNames, member.name)
		}
	}
	var columns []string
	switch fit := r.fitOf(otherNames); {
	case fit == NoFit && len(lists) > 1:
		return fmt.Errorf("both %q and %q hold a list of records; give each a file of its own", lists[0].name, lists[1].name)
	case fit == NoFit && len(lists) == 1: // {"version": 1, "data": [{…}]}, and pandas' "table"
		r.readList(lists[0])
	case json.Unmarshal(named["columns"].text, &columns) == nil && listOfLists.Match(named["data"].text):
		r.readRows(columns, named["data"])
	case allObjects && (r.fitOf(namesIn(members[0])) > fit || rowNumber.MatchString(members[0].name)):
		r.readList(object) // pandas' "index"
	case allObjects, allLists && fit != NoFit:
		r.readColumns(members)
	default:
		r.add(object.record())
	}
	return nil
}

func namesIn(object value) (names []string) {
	for member := range object.members() {
		names = append(names, member.name)
	}
	return names
}

// readRows reads pandas' "split": {"columns": ["question", …], "data": [["…", …], …]}.
func (r *reader) readRows(columns []string, rows value) {
	for row := range rows.members() {
		record := newRecord(row.line)
		var cells []json.RawMessage
		if json.Unmarshal(row.text, &cells) != nil || len(cells) != len(columns) {
			record.Broken, cells = fmt.Errorf("the row is not a list of %d values; give one for each column", len(columns)), nil
		}
		for i, cell := range cells {
			record.setJSON(columns[i], cell)
		}
		if !r.add(record) {
			return
		}
	}
}

// readColumns reads pandas' default, {"question": {"0": "…", …}, …}, and the same with lists.
func (r *reader) readColumns(columns []value) {
	places := map[string]int{} // by a row's label
	for _, column := range columns {
		for cell := range column.members() {
			if _, seen := places[cell.name]; !seen {
				if places[cell.name] = len(r.Records); !r.add(newRecord(cell.line)) {
					return
				}
			}
			r.Records[places[cell.name]].setJSON(column.name, cell.text)
		}
	}
}
