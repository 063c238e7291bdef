// Response files: "@name" on a command line stands for the words in that file.

package cli

import (
	"errors"
	"os"
	"strings"
)

// maxResponseFiles stops files that name themselves, or multiply each other.
const maxResponseFiles = 1000

// ExpandResponseFiles replaces each "@name" in args by the words of that file,
// which may name further files.
func ExpandResponseFiles(args []string) ([]string, error) {
	var e expansion
	err := e.add(args)
	return e.words, err
}

type expansion struct {
	words []string
	files int
}

func (e *expansion) add(args []string) error {
	for _, arg := range args {
		name, isFile := strings.CutPrefix(arg, "@")
		if !isFile || name == "" {
			e.words = append(e.words, arg)
			continue
		}
		if e.files++; e.files > maxResponseFiles {
			return Usagef("%s: more than %d response files; does one name itself?", name, maxResponseFiles)
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return FileError("read response file", name, err)
		}
		words, err := splitWords(string(text))
		if err != nil {
			return Usagef("%s: %v", name, err)
		}
		if err := e.add(words); err != nil {
			return err
		}
	}
	return nil
}

const blanks = " \t\r\n\f\v"

// splitWords splits text at white space outside quotes. A backslash escapes
// only white space, quotes and itself, so that Windows paths survive.
func splitWords(text string) ([]string, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("a response file must be UTF-8 text, not UTF-16 or binary")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && strings.IndexByte(` "'\`+"\t", text[i+1]) >= 0:
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || strings.IndexByte(blanks, c) < 0:
			word, inWord = append(word, c), true
		case inWord:
			words = append(words, string(word))
			word, inWord = word[:0], false
		}
	}
	if quote != 0 {
		return nil, errors.New("a quotation is not closed")
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
