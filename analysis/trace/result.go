package trace

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// stepReason is why a step that succeeded has no value.
const stepReason = "intermediate step"

var (
	valueType = reflect.TypeFor[Value]()
	levelType = reflect.TypeFor[Level]()
)

// record writes a result into the ledger as [Metric] describes, and returns
// the link by which later steps cite it. Every entry shares origin's position
// and inputs. The outcome says whether the result is defined.
func record(slot Slot, origin Entry, result reflect.Value, outcome link) link {
	if value, ok := scalar(result); ok && !slot.opaque {
		if outcome.state == undefined {
			value = Undefined(outcome.reason)
		}
		origin.Value = value
		made := slot.add(slot.screened(slot.entry(origin)))
		if reason, isUndefined := value.Reason(); isUndefined {
			made.state, made.reason = undefined, reason
		}
		return made
	}

	if result.Kind() == reflect.Struct && !slot.opaque {
		outcome.keys = recordFields(slot, origin, result, outcome)
		return outcome
	}
	if result.Kind() == reflect.Slice && !slot.opaque {
		recordItems(slot, origin, result, outcome)
	}
	origin.Kind, origin.Value = KindStep, Undefined(cmp.Or(outcome.reason, stepReason))
	outcome.keys = slot.add(slot.entry(origin)).keys
	return outcome
}

// recordFields returns the keys that stand for the struct as a whole.
func recordFields(slot Slot, origin Entry, result reflect.Value, outcome link) []string {
	parent := slot.metric
	var keys []string
	for _, metric := range parent.Fields {
		name := strings.ReplaceAll(metric.Name, "-", "")
		field := result.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
		if !field.IsValid() {
			slot.scope.run.fail(fmt.Errorf("%s:%d: %s has no field for %q", origin.Source.File, origin.Source.Line, result.Type(), metric.Name))
			continue
		}
		metric.Label = join(parent.Label, ", ", metric.Label)
		metric.Definition = cmp.Or(metric.Definition, parent.Definition)
		metric.Format = cmp.Or(metric.Format, parent.Format)
		keys = append(keys, record(slot.scope.In(parent.Name).Of(metric), origin, field, outcome).keys...)
	}
	if value := result.FieldByName("Value"); value.IsValid() {
		slot.metric.Fields = nil
		return record(slot, origin, value, outcome).keys
	}
	if len(parent.Fields) == 0 {
		slot.scope.run.fail(fmt.Errorf("%s:%d: the metric lists no fields of %s; list them, or use a Step", origin.Source.File, origin.Source.Line, result.Type()))
	}
	return keys
}

func recordItems(slot Slot, origin Entry, items reflect.Value, outcome link) {
	scope, metric := slot.scope.In(slot.metric.Name), slot.metric
	metric.Name = ""
	for i := range items.Len() {
		item, position := items.Index(i), strconv.Itoa(i+1)
		level := Level{position, "no. " + position}
		if item.Kind() == reflect.Struct && item.NumField() == 2 && item.Field(0).Type() == levelType {
			level, item = item.Field(0).Interface().(Level), item.Field(1)
		}
		record(scope.At(level).Of(metric), origin, item, outcome)
	}
}

func scalar(v reflect.Value) (Value, bool) {
	switch {
	case v.Type() == valueType:
		return v.Interface().(Value), true
	case v.CanFloat():
		return Number(v.Float()), true
	case v.CanInt():
		return Number(float64(v.Int())), true
	case v.CanUint():
		return Number(float64(v.Uint())), true
	case v.Kind() == reflect.Bool:
		return Bool(v.Bool()), true
	case v.Kind() == reflect.String:
		return Text(v.String()), true
	}
	return Value{}, false
}

// entry completes e with what the slot knows.
func (s Slot) entry(e Entry) *Entry {
	e.Label = join(s.metric.Label, ", ", s.scope.context)
	e.Definition, e.Format = cmp.Or(s.metric.Definition, e.Definition), s.metric.Format
	return &e
}

func (s Slot) add(e *Entry) link {
	key := s.scope.Key(s.metric.Name)
	s.scope.run.add(key, e)
	return link{keys: []string{key}, state: defined}
}
