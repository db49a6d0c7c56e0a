package predictions

import (
	"encoding/binary"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// A column named like one of patients is read unasked, and often only numbers
// the rows. While its keys ascend, none repeats, so they are kept as steps of
// about a byte in case a later one does.
type serial struct {
	first, last uint64
	steps       []byte
}

// newSerial gives nil unless the keys ascend.
func newSerial(keys []uint64) *serial {
	if len(keys) == 0 {
		return nil
	}
	steps, last := make([]byte, 0, len(keys)+len(keys)/4), keys[0]
	for _, key := range keys[1:] {
		if key <= last {
			return nil
		}
		steps, last = binary.AppendUvarint(steps, key-last), key
	}
	return &serial{keys[0], last, steps}
}

func (s *serial) keys(rows int) []uint64 {
	keys := append(make([]uint64, 0, rows), s.first)
	for steps := s.steps; len(steps) > 0; {
		step, n := binary.Uvarint(steps)
		keys, steps = append(keys, keys[len(keys)-1]+step), steps[n:]
	}
	return keys
}

// settleSerials drops a column of clusters that ascends throughout the file, and otherwise restores its keys.
func (s *scan) settleSerials() {
	ascends, last := s.cluster != absent, uint64(0)
	for _, b := range s.blocks {
		if b.serial != nil {
			ascends, last = ascends && b.serial.first > last, b.serial.last
		}
		ascends = ascends && len(b.unit) == 0
	}
	for _, b := range s.blocks {
		if b.serial != nil && !ascends {
			b.unit = b.serial.keys(len(b.risk))
		}
		b.serial = nil
	}
	if ascends && !s.clusterFound {
		s.settled.Cluster = cell.Tidy(s.header.NameAt(s.cluster))
	}
	if ascends {
		s.cluster, s.clusterFound = absent, false
	}
}
