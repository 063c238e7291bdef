package reader

// This file reads types, and works out the named ones.

import "github.com/cmodelgen/cmodel/codegen/internal/front/build"

type namedType struct {
	// start is that of the entity, and body that of what follows "type".
	start, body int
	t           *build.Type
	inProgress  bool
}

func (p *parser) noteType() *namedType {
	n := p.name('%')
	if p.types[n] != nil {
		build.Fail("the type %%%s is defined twice", n)
	}
	p.expect('=')
	p.expectWord("type")
	named := &namedType{start: p.start, body: p.at}
	p.types[n] = named
	p.skipEntity()
	return named
}

func (p *parser) defineType(named *namedType) *build.Type {
	if named.t != nil {
		return named.t
	}
	if named.inProgress {
		build.FailAt(posOf(named.start), "this type holds itself")
	}
	at, start := p.at, p.start
	named.inProgress, p.at, p.start = true, named.body, named.start
	p.descend()
	named.t = p.typ()
	p.depth--
	p.endEntity()
	p.at, p.start = at, start
	return named.t
}

// typ reads a type.
func (p *parser) typ() *build.Type {
	if t := p.usualType(); t != nil {
		return t
	}
	return p.anyType()
}

// endsType has the bytes that start a token, and cannot go on with a type.
var endsType = setOf("%@[" + digits + "-bcdefghijklmnopqrstuvwxyz")

// usualType reads a pointer or a common integer if it is spelled as LLVM prints it. Otherwise it gives nil.
func (p *parser) usualType() *build.Type {
	t, rest := p.afterType(p.src[p.at:])
	switch {
	case len(rest) < 2:
		return nil
	case rest[0] == ' ' && endsType[rest[1]]:
		p.at = len(p.src) - len(rest) + 1
	case rest[0] == ',':
		p.at = len(p.src) - len(rest)
	default:
		return nil
	}
	return t
}

func (p *parser) anyType() *build.Type {
	if p.defining && p.skipTypedPointer() {
		return p.m.Ptr
	}
	t := p.baseType()
	for {
		switch p.peek() {
		case '*':
			p.seek(p.at + 1)
			t = p.m.Ptr
		case '(':
			t = p.functionType(t)
		case 'a':
			if !p.addressSpace() {
				return t
			}
		default:
			return t
		}
	}
}

// skipTypedPointer steps over a type if it ends in a star. What a pointer points
// at must not be worked out, since that is how types refer to themselves.
func (p *parser) skipTypedPointer() bool {
	ahead, pointer := p.scanner, false
	switch ahead.peek() {
	case '[', '{', '<':
		ahead.seek(ahead.groupEnd())
	case '%':
		ahead.name('%')
	default:
		ahead.word()
	}
	for ahead.peek() == '*' || ahead.peek() == '(' {
		if pointer = ahead.accept('*'); !pointer {
			ahead.skipParentheses()
		}
	}
	if pointer {
		p.scanner = ahead
	}
	return pointer
}

func (p *parser) addressSpace() bool {
	if !p.acceptWord("addrspace") {
		return false
	}
	p.expect('(')
	build.CheckAddressSpace(p.uint())
	p.expect(')')
	return true
}

func (p *parser) baseType() *build.Type {
	switch i := p.at; p.peek() {
	case 'i':
		if width, end := p.digitsAt(i + 1); end > i+1 && !inWord[p.byteAt(end)] {
			p.seek(end)
			return p.m.Int(width)
		}
	case 'p':
		if p.acceptWord("ptr") {
			return p.m.Ptr
		}
	case 'v':
		if p.acceptWord("void") {
			return p.m.Void
		}
	case '%':
		return p.typeByName()
	case '[', '{', '<':
		return p.cachedType(p.at, p.compositeType)
	}
	word := p.peekWord()
	t := p.m.Word(word)
	if word == "target" {
		p.fail("target extension types are not supported: add +nosve to -march or -mcpu")
	}
	if t == nil {
		p.expected("a type")
	}
	p.skip(word)
	return t
}

func (p *parser) typeByName() *build.Type {
	start := p.at
	named := p.types[p.name('%')]
	if named == nil {
		p.at = start
		p.fail("there is no type %s", p.token())
	}
	return p.defineType(named)
}

// cachedType reads the group at the cursor with read, unless the text from
// start to its end has been read before. That spares workers a shared lock.
func (p *parser) cachedType(start int, read func() *build.Type) *build.Type {
	end := p.groupEnd()
	text := p.src[start:end]
	t := p.spelled[text]
	if t == nil {
		p.descend()
		t = read()
		p.depth--
		p.spelled[text] = t
	}
	p.seek(end)
	return t
}

func (p *parser) compositeType() *build.Type {
	switch {
	case p.accept('['):
		return p.m.Array(p.sequence(']'))
	case !p.accept('<'):
		return p.structType(false)
	case p.peek() == '{':
		t := p.structType(true)
		p.expect('>')
		return t
	case p.isWord("vscale"):
		build.RefuseScalable()
	}
	return p.m.Vector(p.sequence('>'))
}

func (p *parser) sequence(closing byte) (length uint64, elem *build.Type) {
	length = p.uint()
	p.expectWord("x")
	elem = p.typ()
	p.expect(closing)
	return length, elem
}

func (p *parser) structType(packed bool) *build.Type {
	p.expect('{')
	base := len(p.fields)
	for i := 0; p.more(i, '}'); i++ {
		field := p.typ()
		p.fields = append(p.fields, field)
	}
	t := p.m.Struct(p.fields[base:], packed)
	p.fields = p.fields[:base]
	return t
}

func (p *parser) functionType(result *build.Type) *build.Type {
	params := p.cachedType(p.at, func() *build.Type { return p.parameters(p.m.Void, nil) })
	key := [2]*build.Type{result, params}
	if p.functions[key] == nil {
		p.functions[key] = p.m.Func(result, params.Fields, params.Variadic)
	}
	return p.functions[key]
}

// parameters reads a list of them, calling rest, if not nil, after each type.
func (p *parser) parameters(result *build.Type, rest func()) *build.Type {
	p.expect('(')
	base, variadic := len(p.fields), false
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.acceptWord("..."); variadic {
			p.expect(')')
			break
		}
		param := p.typ()
		if p.fields = append(p.fields, param); rest != nil {
			rest()
		}
	}
	t := p.m.Func(result, p.fields[base:], variadic)
	p.fields = p.fields[:base]
	return t
}
