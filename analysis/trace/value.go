package trace

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// A Value is a number, a boolean, text, or undefined with a reason.
// The zero Value is undefined.
type Value struct {
	kind   valueKind
	number float64
	text   string // the text, or the reason for being undefined
}

type valueKind uint8

const (
	undefinedKind valueKind = iota
	numberKind
	boolKind
	textKind
)

// Number returns x as a Value, which is undefined unless x is finite.
func Number(x float64) Value {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Undefined("the result is not a finite number")
	}
	if x == 0 {
		x = 0 // no negative zero
	}
	return Value{kind: numberKind, number: x}
}

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return Value{kind: boolKind, number: 1}
	}
	return Value{kind: boolKind}
}

// Text returns s as a Value.
func Text(s string) Value { return Value{kind: textKind, text: s} }

// Undefined returns a Value that does not exist, for the given reason.
func Undefined(reason string) Value { return Value{text: reason} }

// Number returns the number, if v is one.
func (v Value) Number() (x float64, ok bool) { return v.number, v.kind == numberKind }

// Bool returns the boolean, if v is one.
func (v Value) Bool() (b, ok bool) { return v.kind == boolKind && v.number != 0, v.kind == boolKind }

// Text returns the text, if v is text.
func (v Value) Text() (s string, ok bool) {
	if v.kind != textKind {
		return "", false
	}
	return v.text, true
}

// Reason returns why v is undefined, if it is.
func (v Value) Reason() (reason string, undefined bool) {
	if v.kind != undefinedKind {
		return "", false
	}
	return v.text, true
}

// String returns v unrounded, as a CSV cell would hold it; it is empty when v
// is undefined.
func (v Value) String() string {
	switch v.kind {
	case numberKind:
		if size := math.Abs(v.number); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strconv.FormatFloat(v.number, 'e', -1, 64)
		}
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	case boolKind:
		return strconv.FormatBool(v.number != 0)
	case textKind:
		return v.text
	}
	return ""
}

// MarshalJSON writes v as a JSON scalar; the reason is not part of it.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case undefinedKind:
		return []byte("null"), nil
	case textKind:
		return json.Marshal(v.text)
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads a JSON scalar.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch text := string(data); {
	case text == "null":
		*v = Value{}
	case text == "true" || text == "false":
		*v = Bool(text == "true")
	case len(data) > 0 && data[0] == '"':
		*v = Value{kind: textKind}
		return json.Unmarshal(data, &v.text)
	default:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("a value must be a number, a boolean, text or null, not %.40s", text)
		}
		*v = Number(x)
	}
	return nil
}
