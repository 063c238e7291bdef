package llirreader

// This file reads the metadata that package meaning asks for.

import (
	"maps"
	"slices"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/metadata"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
)

func (w *walker) metadata(m *llir.Module) {
	named := m.NamedMetadataDefs
	for _, name := range slices.Sorted(maps.Keys(named)) {
		list := named[name]
		if list == nil || len(list.Nodes) == 0 {
			continue
		}
		switch build.NamedMetadata(name) {
		case meaning.DebugInfo:
			w.m.SetDebugInfo(func() *di.Module { return w.readDebugInfo(m, list.Nodes) })
		case meaning.ModuleFlags:
			w.moduleFlags(list.Nodes)
		}
	}
}

func (w *walker) moduleFlags(nodes []metadata.Node) {
	for _, node := range nodes {
		requireNative(w, node, "a module flag")
		if flag, _ := node.(*metadata.Tuple); flag != nil && len(flag.Fields) == 3 {
			if key, _ := flag.Fields[1].(*metadata.String); key != nil {
				w.m.SetFlag(key.Value, flagValue(flag.Fields[2]))
			}
		}
	}
}

func flagValue(field metadata.Field) string {
	if number, _ := field.(*constant.Int); number != nil && number.X != nil {
		return number.X.String()
	}
	if text, _ := field.(*metadata.String); text != nil {
		return text.Value
	}
	return ""
}

// attached checks the metadata of a global or an instruction, and returns the node for field, or nil.
func (w *walker) attached(owner llir.LLStringer, field meaning.Field) (node *metadata.Tuple) {
	holder, ok := owner.(interface{ MDAttachments() []*metadata.Attachment })
	if !ok {
		return nil
	}
	for _, attachment := range holder.MDAttachments() {
		if attachment != nil && build.Attachment(attachment.Name) == field {
			node, _ = attachment.Node.(*metadata.Tuple)
		}
	}
	return node
}

func (w *walker) globalAttachments(global constant.Constant) {
	if check := w.attached(global.(llir.LLStringer), meaning.TypeCheck); check != nil {
		var words []uint32
		for _, field := range check.Fields {
			word, _ := field.(*constant.Int)
			require(word, "a number of !func_sanitize")
			words = append(words, uint32(word.X.Int64()))
		}
		w.m.SetTypeCheck(w.globals[global], words)
	}
	node := w.attached(global.(llir.LLStringer), meaning.Partner)
	if node == nil || len(node.Fields) != 1 {
		return
	}
	partner, _ := node.Fields[0].(constant.Constant)
	if cast, _ := partner.(*constant.ExprBitCast); cast != nil {
		partner = cast.From
	}
	if partner != nil {
		requireNative(w, partner, "a constant")
	}
	if g := w.globals[partner]; g != nil {
		w.m.Associate(w.globals[global], g)
	}
}

// weigh passes on the weights of a terminator's edges.
func (w *walker) weigh(term llir.Terminator) {
	node := w.attached(term, meaning.BranchWeights)
	if node == nil {
		return
	}
	var weights []uint64
	for _, field := range node.Fields {
		if weight, _ := field.(*constant.Int); weight != nil && weight.X != nil {
			weights = append(weights, uint64(uint32(weight.X.Int64())))
		}
	}
	w.b.Weigh(weights)
}
