package diag

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./=:+,@-]+$`)

// ShellWord quotes a word for a POSIX shell, if it needs that, for a message that suggests a command.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
