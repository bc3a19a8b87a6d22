package rundir

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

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
