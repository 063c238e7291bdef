package script

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSetsOfCharacters(t *testing.T) {
	for set, want := range map[string]string{
		"[b-d]": "bcd", "[!b-d]": "-ae", "[^b-d]": "-ae", "[a-bd-e]": "abde", "[b-]": "-b", "[-b]": "-b", "[d-b]": "",
	} {
		var got string
		for _, c := range "-abcde" {
			if NewGlob(".text." + set + "*").Match(".text." + string(c) + "x") {
				got += string(c)
			}
		}
		assert.Equal(t, want, got, set)
	}
}
