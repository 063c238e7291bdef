package ir

// Operands that do not fit an Inst lie in slices of the Func; A and B then
// give the start and length of their range.

func store[T any](pool *[]T, in Inst, items []T) Inst {
	in.A, in.B = Value(len(*pool)), Value(len(items))
	*pool = append(*pool, items...)
	return in
}

// WithArgs returns in with a copy of args as its list of operands.
func (f *Func) WithArgs(in Inst, args ...Value) Inst { return store(&f.lists, in, args) }

// WithEdges returns the phi in with a copy of edges as its inputs.
func (f *Func) WithEdges(in Inst, edges ...Edge) Inst { return store(&f.edges, in, edges) }

// WithCases returns the Switch or TableJump in with a copy of cases.
func (f *Func) WithCases(in Inst, cases ...Case) Inst { return store(&f.cases, in, cases) }

// Args returns the list of operands of in.
func (f *Func) Args(in *Inst) []Value { return f.lists[in.A : in.A+in.B : in.A+in.B] }

// Edges returns the inputs of a phi.
func (f *Func) Edges(in *Inst) []Edge { return f.edges[in.A : in.A+in.B : in.A+in.B] }

// Cases returns the arms of a Switch, or the entries of a TableJump.
func (f *Func) Cases(in *Inst) []Case { return f.cases[in.A : in.A+in.B : in.A+in.B] }

// Operands calls visit with the place of each value that in reads, so that it
// may be replaced. Visit must not add to f.
func (f *Func) Operands(in *Inst, visit func(*Value)) {
	switch shape := ops[in.Op].shape; shape {
	case valueA, valuesAB, valuesABC:
		visit(&in.A)
		if shape >= valuesAB && in.B != 0 {
			visit(&in.B)
		}
		if shape == valuesABC {
			visit(&in.C)
		}
	case valueC:
		visit(&in.C)
	case valueList:
		args := f.Args(in)
		for i := range args {
			visit(&args[i])
		}
	case edgeList:
		edges := f.Edges(in)
		for i := range edges {
			visit(&edges[i].Value)
		}
	}
}

// Direct returns A, B and C, with zero for each that is no value. Passes that visit every
// instruction use it in place of Operands, whose choices a processor cannot predict.
func (in *Inst) Direct() (a, b, c Value) {
	l := &layouts[in.Op]
	return in.A & l.a, in.B & l.b, in.C & l.c
}

// HasList reports whether in reads values that Direct does not give.
func (in *Inst) HasList() bool { return layouts[in.Op].hasList }

// layout is the part of an opInfo that every pass needs. A, b and c are masks.
type layout struct {
	a, b, c             Value
	hasList, sideEffect bool
}

// layouts has room for any Op, so that no index is checked.
var layouts = func() (all [256]layout) {
	const value = ^Value(0)
	for op, info := range ops {
		all[op] = [...]layout{
			valueA: {a: value}, valuesAB: {a: value, b: value}, valuesABC: {a: value, b: value, c: value},
			valueC: {c: value}, valueList: {hasList: true}, edgeList: {hasList: true},
		}[info.shape]
		all[op].sideEffect = info.traits&sideEffect != 0
	}
	return all
}()

// ResolveOperands makes in read what its aliases stand for.
func (f *Func) ResolveOperands(in *Inst) {
	insts := f.Insts
	if a, b, c := in.Direct(); in.HasList() || insts[a].Op == Alias || insts[b].Op == Alias || insts[c].Op == Alias {
		f.resolveEach(in)
	}
}

func (f *Func) resolveEach(in *Inst) {
	switch ops[in.Op].shape {
	case valueList:
		for i, v := range f.Args(in) {
			f.lists[int(in.A)+i] = f.Resolve(v)
		}
	case edgeList:
		for i, edge := range f.Edges(in) {
			f.edges[int(in.A)+i].Value = f.Resolve(edge.Value)
		}
	default:
		f.Operands(in, func(v *Value) { *v = f.Resolve(*v) })
	}
}
