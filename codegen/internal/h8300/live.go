package h8300

type parts uint32

func (b *Backend) reuseComparisons() {}
