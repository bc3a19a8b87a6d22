package rundir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"mathtree/internal/safewrite"
)

// A Point is one value of the curve that Tag names.
type Point struct {
	Tag   string
	Step  int
	Value float64
	Time  time.Time
}

// fileName takes a serial number. TensorBoard reads a folder's files in the order of their names.
const fileName = "events.out.tfevents.%06d.mathtree"

// WriteEvents makes a folder hold exactly these points. Give it all so far, the earlier ones as they were before.
//
// A running TensorBoard keeps the file open, and would never see one renamed over it. So this appends the bytes that
// the file lacks, which also completes a record that a killed process left half written. A file that holds anything
// else gives way to one with a later name.
func WriteEvents(dir string, points []Point) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := fs.Glob(os.DirFS(dir), "events.out.tfevents.*.mathtree")
	if err != nil {
		return err
	}
	var wanted []byte
	if len(points) > 0 {
		wanted = encode(points)
	}
	serial := 0
	for i, name := range entries {
		if _, err := fmt.Sscanf(name, fileName, &serial); err != nil {
			continue
		}
		path := filepath.Join(dir, name)
		present, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if missing, ok := bytes.CutPrefix(wanted, present); ok && i == len(entries)-1 {
			return safewrite.Append(path, missing)
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	if wanted == nil {
		return nil
	}
	return safewrite.Append(filepath.Join(dir, fmt.Sprintf(fileName, serial+1)), wanted)
}

// Field numbers of TensorFlow's Event, Summary and Summary.Value messages.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	summaryValue     = 1
	valueTag         = 1
	valueSimple      = 2
)

// encode is an event file. The bytes of some points are a prefix of the bytes of those and more.
func encode(points []Point) []byte {
	content := appendRecord(nil, appendField(eventAt(points[0].Time), eventFileVersion, []byte("brain.Event:2")))
	for _, point := range points {
		value := protowire.AppendTag(appendField(nil, valueTag, []byte(point.Tag)), valueSimple, protowire.Fixed32Type)
		value = protowire.AppendFixed32(value, math.Float32bits(float32(point.Value)))
		event := protowire.AppendTag(eventAt(point.Time), eventStep, protowire.VarintType)
		event = protowire.AppendVarint(event, uint64(point.Step))
		content = appendRecord(content, appendField(event, eventSummary, appendField(nil, summaryValue, value)))
	}
	return content
}

func eventAt(moment time.Time) []byte {
	event := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	return protowire.AppendFixed64(event, math.Float64bits(float64(moment.UnixMicro())/1e6))
}

func appendField(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}

// appendRecord frames an event as a TFRecord: its length and then itself, each with a checksum.
func appendRecord(content, event []byte) []byte {
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(event))), event} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		content = binary.LittleEndian.AppendUint32(append(content, part...), (sum>>15|sum<<17)+0xa282ead8)
	}
	return content
}
