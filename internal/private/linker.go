package private

// Link is the part of linker.Options. S is survey.Link.
type Link[S any] struct {
	// Survey, if not nil, is filled.
	Survey *S
	// Room, if not nil, is asked for the zeros that become the output. It may return nil.
	Room func(size int) []byte
}
