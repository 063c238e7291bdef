package reader

// Metadata is skipped unread, but for the kinds that package meaning asks for, and debug information.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
)

func (p *parser) noteMetadata(o *outline) {
	p.at++
	id, end := p.digitsAt(p.at)
	numbered := end > p.at
	name := string(p.bareName())
	p.expect('=')
	if p.acceptWord("distinct"); numbered {
		p.debug.define(id, p.at)
	}
	if strings.HasPrefix(p.src[p.at:], "!{") {
		inside := scanner{src: p.src}
		inside.seek(p.at + len("!{"))
		switch first := inside.peek(); {
		case first == '}':
		case !numbered:
			p.noteList(o, name)
		case first != '!' || strings.HasPrefix(p.src[inside.at:], `!"branch_weights"`) || p.holdsOneString(inside.at):
			p.nodes[id] = p.at
		}
	}
	// A node that is not plainly over with its line may be cut short.
	end = lineEnd(p.src, p.at)
	if line := strings.TrimRight(p.src[p.at:end], spaces); strings.HasSuffix(line, ")") || strings.HasSuffix(line, "}") {
		p.at = end
		return
	}
	p.skipNode()
}

// holdsOneString reports whether a node's contents are a string alone, such as the name of a register.
func (p *parser) holdsOneString(at int) bool {
	rest, isString := strings.CutPrefix(p.src[at:], `!"`)
	if !isString {
		return false
	}
	_, rest, _ = strings.Cut(rest, `"`)
	return strings.HasPrefix(rest, "}")
}

func (p *parser) noteList(o *outline, name string) {
	switch build.NamedMetadata(name) {
	case meaning.ModuleFlags:
		o.flagsAt = p.at
	case meaning.DebugInfo:
		p.debug.unitsAt = p.at
	}
}

// skipNode steps over !5, !{...}, !"text" or !Name(...).
func (p *parser) skipNode() {
	if p.peek() != '!' {
		p.expected("metadata")
	}
	switch p.at++; p.peek() {
	case '{':
		p.seek(p.groupEnd())
	case '"':
		p.rawString()
	default:
		p.bareName()
		p.skipParentheses()
	}
}

// node steps over metadata, and returns a scanner inside it if it was noted.
func (p *parser) node() (inside scanner, ok bool) {
	id, end := p.digitsAt(p.at + 1)
	offset, ok := p.nodes[id]
	if end == p.at+1 {
		offset, ok = p.at, strings.HasPrefix(p.src[p.at:], "!{")
	}
	p.skipNode()
	inside.src = p.src
	inside.seek(offset + len("!{"))
	return inside, ok
}

func (p *parser) moduleFlags() {
	p.expect('!')
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		pos := p.pos()
		flag, ok := p.node()
		if !ok || !flag.acceptWord("i32") {
			build.FailAt(pos, "this flag of the module is not defined: is the file cut short?")
		}
		flag.word()
		if flag.accept(',') && flag.accept('!') && flag.peek() == '"' {
			if key := flag.string(); flag.accept(',') {
				p.m.SetFlag(key, flag.flagValue())
			}
		}
	}
}

// flagValue reads a number or a string. It gives nothing for a node.
func (s *scanner) flagValue() string {
	if s.accept('!') {
		if s.peek() == '"' {
			return s.string()
		}
		return ""
	}
	s.word()
	return s.src[s.at:s.span(s.at, &inNumber)]
}

// attachments steps over those that end an instruction.
func (p *parser) attachments() {
	for p.peek() == ',' {
		if p.skipAttachmentAgain() {
			continue
		}
		start := p.at
		if p.seek(start + 1); p.peek() != '!' {
			p.expected("metadata")
		}
		p.at++
		switch field := build.Attachment(string(p.bareName())); {
		case field == meaning.BranchWeights && !p.b.InBlock():
			p.branchWeights()
		case field == meaning.DebugInfo && p.b.Describing():
			p.b.Locate(p.location())
		case field == meaning.AssignID && p.b.Describing():
			p.b.AssignID(p.assignID())
		default:
			if field == meaning.NoField && p.peek() == '!' {
				p.idleAttachment = p.src[start : p.at+1]
			}
			p.skipNode()
		}
	}
}

// skipAttachmentAgain steps over a numbered node of the kind that has last meant nothing, if one comes next.
func (p *parser) skipAttachmentAgain() bool {
	if p.idleAttachment == "" || !p.has(p.idleAttachment) {
		return false
	}
	start := p.at + len(p.idleAttachment)
	_, end := p.digitsAt(start)
	if end == start || !isSpace[p.byteAt(end)] {
		return false
	}
	if p.seek(end); p.peek() == '(' {
		p.skipParentheses()
	}
	return true
}

func (p *parser) branchWeights() {
	node, ok := p.node()
	if !ok || !node.accept('!') || node.peek() != '"' || node.rawString() != "branch_weights" {
		return
	}
	p.numbers = p.numbers[:0]
	for node.accept(',') {
		switch {
		case node.accept('!'):
			node.rawString()
		case node.acceptWord("i32"):
			// Weights are unsigned, and printed with a sign.
			if node.accept('-') {
				p.numbers = append(p.numbers, uint64(-uint32(node.uint())))
			} else {
				p.numbers = append(p.numbers, node.uint())
			}
		}
	}
	p.b.Weigh(p.numbers)
}

// functionAttachments reads those of a function, which have no commas between them.
func (p *parser) functionAttachments(e *entity) {
	for p.peek() == '!' && !p.atEntity() {
		p.globalAttachment(e)
	}
}

func (p *parser) globalAttachment(e *entity) {
	p.at++
	switch build.Attachment(string(p.bareName())) {
	case meaning.Partner:
		e.partner = p.at
	case meaning.DebugInfo:
		p.debug.attached = append(p.debug.attached, attachment{e.global, p.at})
	case meaning.TypeCheck:
		e.typeCheck = p.at
	}
	p.skipNode()
}

func (p *parser) typeCheck(g *build.Global) {
	node, ok := p.node()
	var words []uint32
	for ; ok && node.acceptWord("i32"); node.accept(',') {
		if node.accept('-') {
			words = append(words, -uint32(node.uint()))
		} else {
			words = append(words, uint32(node.uint()))
		}
	}
	if len(words) == 0 || node.peek() != '}' {
		build.RefuseTypeCheck()
	}
	p.m.SetTypeCheck(g, words)
}

// associate reads the node that names the partner of g, or null.
func (p *parser) associate(g *build.Global) {
	node, ok := p.node()
	if !ok {
		build.Fail("!associated needs a node that holds one global")
	}
	if p.at = node.at; p.isWord("null") {
		return
	}
	if p.typ(); p.acceptWord("bitcast") {
		p.expect('(')
		p.typ()
	}
	if p.peek() == '@' {
		p.m.Associate(g, p.global())
	}
}
