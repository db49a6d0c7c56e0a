package tabular

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// A decoder turns a stored value into a cell, spelling it in digits if need be.
type decoder func(v *parquet.Value, digits *[32]byte) cell.Cell

// decoderFor reads a column by its logical type, or says why it cannot be read.
func decoderFor(file *parquet.File, leaf parquet.LeafColumn) (decoder, error) {
	if leaf.MaxRepetitionLevel > 0 {
		return nil, errors.New("holds lists; it needs one value in each row")
	}
	for _, group := range file.Metadata().RowGroups {
		if codec := group.Columns[leaf.ColumnIndex].MetaData.Codec; codec == format.Lz4 || codec == format.LZO {
			return nil, fmt.Errorf("is compressed with Parquet's deprecated %s codec; write the file again with snappy or zstd", codec)
		}
	}
	if frequency := pandasPeriod(file, leaf.Path[0]); frequency != "" {
		return periodDecoder(frequency)
	}
	if isArrowDuration(file, leaf.Path[0]) {
		return nil, errors.New("holds durations; convert them to dates, or to plain numbers in a unit of your choice")
	}
	switch l := logicalType(file, leaf).(type) {
	case *format.DateType:
		return decodeDay, nil
	case *format.TimestampType:
		return timestampDecoder(l.Unit), nil
	case *format.TimeType:
		return nil, errors.New("holds times of day, without dates")
	case *format.DecimalType:
		return decimalDecoder(int(l.Scale)), nil
	case *format.Float16Type:
		return decodeHalf, nil
	case *format.UUIDType:
		return func(v *parquet.Value, digits *[32]byte) cell.Cell {
			return cell.Cell{Text: hex.AppendEncode(digits[:0], v.ByteArray())}
		}, nil
	case *format.IntType:
		if !l.IsSigned {
			return decodeUnsigned, nil
		}
	}
	return decodePlain, nil
}

// logicalType prefers the file's own word, since the library's schema drops the types that it does not know.
func logicalType(file *parquet.File, leaf parquet.LeafColumn) format.LogicalTypeValue {
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return e.NumChildren.V > 0 })
	if stated := leaves[leaf.ColumnIndex].LogicalType.Value; stated != nil {
		return stated
	}
	if converted := leaf.Node.Type().LogicalType(); converted != nil {
		return converted.Value
	}
	return nil
}

func decodeDay(v *parquet.Value, _ *[32]byte) cell.Cell {
	return cell.Cell{Kind: cell.Day, Value: float64(v.Int32())}
}

func decodeUnsigned(v *parquet.Value, digits *[32]byte) cell.Cell {
	if v.Kind() == parquet.Int32 {
		return cell.Cell{Kind: cell.Number, Value: float64(v.Uint32())}
	}
	return cell.Cell{Text: strconv.AppendUint(digits[:0], v.Uint64(), 10)}
}

// decodeHalf reads IEEE 754's half precision: a sign, 5 bits of exponent and 10 of fraction.
func decodeHalf(v *parquet.Value, _ *[32]byte) cell.Cell {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	value := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		value = math.Inf(1)
	case exponent == 31:
		value = math.NaN()
	}
	return cell.Cell{Kind: cell.Number, Value: value * (1 - 2*float64(bits>>15))}
}

func decodePlain(v *parquet.Value, digits *[32]byte) cell.Cell {
	switch v.Kind() {
	case parquet.Boolean:
		return cell.Cell{Text: strconv.AppendBool(digits[:0], v.Boolean())}
	case parquet.Int32:
		return cell.Cell{Kind: cell.Number, Value: float64(v.Int32())}
	case parquet.Int64:
		if n := v.Int64(); n > 1<<53 || n < -1<<53 { // an identifier, which a float would round
			return cell.Cell{Text: strconv.AppendInt(digits[:0], n, 10)}
		}
		return cell.Cell{Kind: cell.Number, Value: float64(v.Int64())}
	case parquet.Int96: // Spark's timestamps end with a Julian day
		const unixEpoch = 2_440_588
		return cell.Cell{Kind: cell.Day, Value: float64(v.Int96()[2]) - unixEpoch}
	case parquet.Float: // widened directly, 0.7 would fall below its bin's edge
		return cell.Cell{Text: strconv.AppendFloat(digits[:0], float64(v.Float()), 'g', -1, 32)}
	case parquet.Double:
		return cell.Cell{Kind: cell.Number, Value: v.Double()}
	}
	return cell.Cell{Text: v.ByteArray()}
}

func timestampDecoder(unit format.TimeUnit) decoder {
	perDay := int64(cell.SecondsPerDay * 1000)
	switch unit.Value.(type) {
	case *format.MicroSeconds:
		perDay *= 1000
	case *format.NanoSeconds:
		perDay *= 1000 * 1000
	}
	return func(v *parquet.Value, _ *[32]byte) cell.Cell {
		day := v.Int64() / perDay
		if v.Int64()%perDay < 0 {
			day--
		}
		return cell.Cell{Kind: cell.Day, Value: float64(day)}
	}
}

// decimalDecoder reads an integer, or big-endian two's complement, over a power of
// ten. One too long for a float is spelt out, so that it is rounded only once.
func decimalDecoder(scale int) decoder {
	return func(v *parquet.Value, digits *[32]byte) cell.Cell {
		var n big.Int
		switch v.Kind() {
		case parquet.Int32:
			n.SetInt64(int64(v.Int32()))
		case parquet.Int64:
			n.SetInt64(v.Int64())
		default:
			b := v.ByteArray()
			if n.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
				n.Sub(&n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
		}
		if n.BitLen() <= 53 && scale <= 22 {
			return cell.Cell{Kind: cell.Number, Value: float64(n.Int64()) / math.Pow10(scale)}
		}
		return cell.Cell{Text: strconv.AppendInt(append(n.Append(digits[:0], 10), 'e'), int64(-scale), 10)}
	}
}
