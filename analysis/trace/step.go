package trace

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// step runs compute unless an input is undefined or failed, and records the
// outcome. Its caller must be the function that the analysis called.
func step[T any](slot Slot, fn uintptr, compute func() (T, error), inputs ...link) Node[T] {
	run := slot.scope.run
	node := Node[T]{link: merge(inputs...)}
	origin := Entry{Source: run.caller(2), Inputs: distinct(node.keys)}
	origin.Method = run.function(fn, origin.Source)

	if node.state == defined {
		value, err := compute()
		var excuse interface{ Reason() string }
		switch {
		case err == nil:
			node.value = value
		case errors.As(err, &excuse):
			node.state, node.reason = undefined, excuse.Reason()
		default:
			run.fail(fmt.Errorf("%s: %w", join(slot.metric.Label, ", ", slot.scope.context), err))
			node.state = failed
		}
	}
	if node.state != failed {
		node.link = record(slot, origin, reflect.ValueOf(&node.value).Elem(), node.link)
	}
	return node
}

// Load records an input file. Unlike a step it takes a plain argument, which
// says where to read and is left out of the ledger: a file is known by its
// checksum.
func Load[A, T any](slot Slot, read func(A) (T, File, error), where A) Node[T] {
	run := slot.scope.run
	value, file, err := read(where)
	if err != nil {
		run.fail(err)
		return Node[T]{}
	}
	e := Entry{Kind: KindFile, Value: Text(file.SHA256), Source: run.caller(1), File: &file}
	e.Function = run.function(entryPoint(read), e.Source).Function
	return Node[T]{value, slot.add(slot.entry(e))}
}

// Constant records a value that the source code states. It is for what is
// fixed by definition; what a reviewer might vary is a [Param].
func Constant[T any](slot Slot, value T) Node[T] {
	origin := Entry{Source: slot.scope.run.caller(1)}
	return Node[T]{value, record(slot, origin, reflect.ValueOf(&value).Elem(), link{state: defined})}
}

// caller returns the position that lies depth calls above its own caller.
func (r *Run) caller(depth int) Position {
	var pc [1]uintptr
	runtime.Callers(depth+2, pc[:])
	if at, ok := r.callers.Load(pc[0]); ok {
		return at.(Position)
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
	at, ok := r.code.locate(frame.Function, frame.File, frame.Line)
	if !ok {
		r.fail(fmt.Errorf("%s, in %s, records a value but is not among the embedded source of module %s",
			frame.Function, path.Base(frame.File), r.code.Module))
	}
	r.callers.Store(pc[0], at)
	return at
}

func entryPoint[F any](fn F) uintptr { return reflect.ValueOf(fn).Pointer() }

var capturing = regexp.MustCompile(`\.func\d+(\.\d+)*$|-fm$`)

// function describes the function that starts at pc, which the given line uses.
// Its comment serves as a definition where the metric gives none.
func (r *Run) function(pc uintptr, use Position) Method {
	if f, ok := r.functions.Load(pc); ok {
		return f.(Method)
	}
	// A function may open with another that is inlined: it is the last frame.
	frames := runtime.CallersFrames([]uintptr{pc + 1, 0})
	frame, more := frames.Next()
	for frame.Func == nil && more {
		frame, more = frames.Next()
	}
	pkg, name := splitFunction(frame.Function)
	f := Method{Function: Function{Name: path.Base(pkg) + "." + name}}
	if capturing.MatchString(frame.Function) {
		r.fail(fmt.Errorf("%s:%d: a step must be a declared function, since a closure or method value can read inputs that the ledger does not see",
			use.File, use.Line))
	} else if at, ok := r.code.locate(frame.Function, frame.File, frame.Line); ok {
		f.Function.Source, f.Definition = r.code.declaration(at)
		// A Go comment opens with the function's name, which is no word to a reader.
		if rest, ok := strings.CutPrefix(f.Definition, name+" "); ok {
			f.Definition = "It " + rest
		}
	}
	r.functions.Store(pc, f)
	return f
}

// distinct returns keys without repeats, in order of first use.
func distinct(keys []string) []string {
	seen := make(map[string]bool, len(keys))
	return slices.DeleteFunc(keys, func(key string) bool {
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}
