package ir

// TailCall returns the index of the call that ends insts, its Results aside, if
// it may take the place of a Return of the given values. Otherwise it returns -1.
func (f *Func) TailCall(insts, returned []Value) int {
	i := len(insts) - 1
	for i >= 0 && f.Insts[insts[i]].Op == Result {
		i--
	}
	if i < 0 {
		return -1
	}
	call := &f.Insts[insts[i]]
	if call.Op != Call || call.Flags&(Tail|MustTail) == 0 || call.Flags&ReturnsTwice != 0 {
		return -1
	}
	// The legaliser offers its calls whatever the function, which may keep more registers than they do.
	if call.Flags&MustTail == 0 && f.Attrs&NoTailCalls != 0 {
		return -1
	}
	// A convention may return the address of a result in memory.
	given, wanted := f.Signatures[call.C].Results, f.Signature.Results
	if call.Flags&MustTail == 0 && (f.Signature.HasStructRet() || f.Signatures[call.C].HasStructRet()) {
		return -1
	}
	if len(returned) > 0 && len(given) != len(wanted) {
		return -1
	}
	for n, v := range returned {
		if in := &f.Insts[v]; in.Op != Result || in.A != insts[i] || int(in.B) != n || given[n] != wanted[n] {
			return -1
		}
	}
	return i
}

// HasStructRet reports whether a parameter points to the result.
func (s *Signature) HasStructRet() bool {
	for i := range s.Params {
		if s.Params[i].Flags&StructRet != 0 {
			return true
		}
	}
	return false
}
