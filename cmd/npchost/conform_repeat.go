package main

import (
	"path"
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./=:+,@-]+$`)

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// commandFor returns the command that checks one plugin alone, for a POSIX shell.
func (c *conformer) commandFor(found candidate) string {
	words := []string{"npchost", "conform", found.name}
	if strings.HasPrefix(found.name, "-") && path.Ext(found.name) != "" {
		words[2] = "./" + found.name
	}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, value)
		}
	}
	for _, mod := range found.mods {
		flag("--mod", mod)
	}
	flag("--profile", c.profile)
	flag("--against", c.against)
	for name, value := range found.params.Fields() {
		flag("--param", name+"="+value.String())
	}
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}
