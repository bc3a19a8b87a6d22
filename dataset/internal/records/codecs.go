package records

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/pierrec/lz4/v4"
)

// A boundedCodec unpacks a Parquet page into the room that its header asks for, which has been counted.
// The library's own codecs grow that room for as long as the data lasts.
type boundedCodec struct {
	compress.Codec
	decode func(room, packed []byte) ([]byte, error)
}

func (c boundedCodec) Decode(room, packed []byte) ([]byte, error) { return c.decode(room, packed) }

var errLongPage = errors.New("a page is longer than its header says")

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // only a wrong option fails
	return decoder
})

var boundedCodecs = []compress.Codec{
	boundedCodec{&parquet.Snappy, func(room, packed []byte) ([]byte, error) {
		if size, _ := snappy.DecodedLen(packed); size > len(room) {
			return nil, errLongPage
		}
		return snappy.Decode(room, packed)
	}},
	boundedCodec{&parquet.Zstd, func(room, packed []byte) ([]byte, error) {
		return zstdDecoder().DecodeAll(packed, room[:0])
	}},
	boundedCodec{&parquet.Lz4Raw, func(room, packed []byte) ([]byte, error) {
		size, err := lz4.UncompressBlock(packed, room)
		return room[:size], err
	}},
	boundedCodec{&parquet.Brotli, func(room, packed []byte) ([]byte, error) {
		return fill(room, brotli.NewReader(bytes.NewReader(packed)))
	}},
	boundedCodec{&parquet.Gzip, func(room, packed []byte) ([]byte, error) {
		stream, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, err
		}
		return fill(room, stream)
	}},
}

func fill(room []byte, stream io.Reader) ([]byte, error) {
	page, err := io.ReadAll(io.LimitReader(stream, int64(len(room))+1))
	if len(page) > len(room) {
		return nil, errLongPage
	}
	return room[:copy(room, page)], err
}
