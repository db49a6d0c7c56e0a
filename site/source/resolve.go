package source

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"path"

	"github.com/driftpress/driftpress/analysis/trace"
)

// A resolver finds what each name refers to. It type-checks the module's own
// packages and no others, so it needs no Go installation, and a name that
// depends on another module stays unlinked instead of being guessed.
type resolver struct {
	set      *token.FileSet
	files    map[string][]*ast.File // by import path
	packages map[string]*types.Package
	info     types.Info
}

var errForeign = errors.New("not a package of this module")

func resolve(module string, set *token.FileSet, all []*parsed) *resolver {
	r := &resolver{
		set: set, files: map[string][]*ast.File{}, packages: map[string]*types.Package{},
		info: types.Info{Uses: map[*ast.Ident]types.Object{}},
	}
	importPath := func(p *parsed) string { return path.Join(module, path.Dir(p.path)) }
	for _, p := range all {
		r.files[importPath(p)] = append(r.files[importPath(p)], p.syntax)
	}
	for _, p := range all {
		_, _ = r.Import(importPath(p))
	}
	return r
}

// Import implements [types.Importer].
func (r *resolver) Import(importPath string) (*types.Package, error) {
	if _, begun := r.packages[importPath]; !begun && r.files[importPath] != nil {
		r.packages[importPath] = nil // ends an import cycle
		config := types.Config{Importer: r, Error: func(error) {}}
		r.packages[importPath], _ = config.Check(importPath, r.set, r.files[importPath], &r.info)
	}
	if pkg := r.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	return nil, errForeign
}

// A mark says how to show one identifier.
type mark struct {
	class      string
	definition trace.Position
}

// marks returns the marks of a file's identifiers, by byte offset.
func (r *resolver) marks(p *parsed) map[int]mark {
	marks := map[int]mark{}
	ast.Inspect(p.syntax, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			marks[p.tokens.Offset(n.Name.Pos())] = mark{class: classDeclared}
		case *ast.TypeSpec:
			marks[p.tokens.Offset(n.Name.Pos())] = mark{class: classDeclared}
		case *ast.Ident:
			if m := r.use(r.info.Uses[n]); m != (mark{}) {
				marks[p.tokens.Offset(n.Pos())] = m
			}
		}
		return true
	})
	return marks
}

// use marks a use of a function, a method or any package-level name.
func (r *resolver) use(object types.Object) mark {
	if object == nil {
		return mark{}
	}
	if object.Pkg() == nil {
		return mark{class: classBuiltIn}
	}
	_, isFunction := object.(*types.Func)
	if !isFunction && object.Parent() != object.Pkg().Scope() {
		return mark{}
	}
	at := r.set.PositionFor(object.Pos(), false)
	m := mark{definition: trace.Position{File: at.Filename, Line: at.Line}}
	if isFunction {
		m.class = classCall
	}
	return m
}
