package elffile

// SignificanceName is that of the section of type [SectionSignificance].
const SignificanceName = ".llvm_addrsig"

// SignificanceHeader returns its header, given the index of the symbol table.
func SignificanceHeader(symtab uint32) Section {
	return Section{Type: SectionSignificance, Flags: FlagExclude, Link: symtab, Align: 1}
}
