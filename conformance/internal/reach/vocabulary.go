package reach

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// vocabulary is what a plugin may be waiting to hear.
type vocabulary struct {
	// words has the likeliest first.
	words []string
	// numbers lie on both sides of the plugin's own, and values has those and something of each other type.
	numbers []float64
	values  []abi.Value
}

// How many of the likeliest words are tried as the name of an event, at first and in the end, and in any other role.
const (
	firstNames = 1000
	mostNames  = 8000
	mostWords  = 300
)

// nonsense is a word that no plugin knows.
const nonsense = "xyzzy"

func newVocabulary(survey abi.Survey, manifest *abi.Manifest) *vocabulary {
	var declared []string
	for _, param := range manifest.Params {
		declared = appendTexts(append(declared, param.Choices...), param.Default)
	}
	for _, state := range manifest.States {
		declared = append(declared, state.Name)
	}
	const earlyWords = 100
	early := min(len(survey.Words), earlyWords)
	words := slices.Concat(survey.Words[:early], declared, survey.Words[early:])
	if len(survey.Blocks) > 0 {
		// A script's strings are known to be whole, so one with a space is mostly a line to say.
		slices.SortStableFunc(words, func(a, b string) int { return min(strings.Count(a, " "), 2) - min(strings.Count(b, " "), 2) })
	}
	words = distinctNames(words)
	numbers := numbersNear(survey.Numbers)
	return &vocabulary{distinctNames(append(words, derived(words)...)), numbers, valuesWith(numbers)}
}

func (v *vocabulary) likeliest() []string { return v.words[:min(len(v.words), mostWords)] }

func appendTexts(texts []string, value abi.Value) []string {
	for key := range value.Fields() {
		texts = append(texts, key)
	}
	for i := range value.Len() {
		texts = appendTexts(texts, value.Index(i))
	}
	return append(texts, value.Text())
}

func distinctNames(words []string) (names []string) {
	known := map[string]bool{}
	for _, word := range words {
		if !known[word] && abi.CheckName(word) == nil && len(names) < mostNames {
			known[word], names = true, append(names, word)
		}
	}
	return names
}

var (
	patternSigns = regexp.MustCompile(`^\^|%[adwlu]|\(\.`)
	patternParts = regexp.MustCompile(`%.[-+*?]?|\[[^]]*\][-+*?]?|\.[-+*?]|[$^()]`)
)

// derived returns names that a plugin may put together or take apart, as from "quest_" or "^door_(%d+)$".
func derived(words []string) (more []string) {
	const mostPrefixes, mostEndings = 4, 100
	prefixes := 0
	for _, word := range words[:min(len(words), mostWords)] {
		if patternSigns.MatchString(word) {
			word = patternParts.ReplaceAllStringFunc(word, matchOf)
			more = append(more, word)
			word = strings.TrimRight(word, "a1")
		}
		if len(word) < 3 || !strings.ContainsAny(word[len(word)-1:], "_:./-") || strings.Contains(word, " ") || prefixes == mostPrefixes {
			continue
		}
		prefixes++
		more = append(more, word+"1")
		for _, other := range words[:min(len(words), mostEndings)] {
			more = append(more, word+other, strings.TrimPrefix(other, word))
		}
	}
	return more
}

// matchOf returns text that a part of a Lua pattern matches.
func matchOf(part string) string {
	switch {
	case len(part) == 1:
		return ""
	case strings.Contains(part, "%d") || strings.Contains(part, "0-9"):
		return "1"
	case part[0] == '%' && !strings.ContainsAny(part[1:2], "awlS"):
		return part[1:2]
	}
	return "a"
}

// twin returns a word of the same length that differs only at its end. A plugin does the
// same work for both, unless it knows one of them.
func twin(word string) string {
	if last, size := utf8.DecodeLastRuneInString(word); size > 1 {
		return word[:len(word)-size] + string(last^2)
	}
	if strings.HasSuffix(word, "q") {
		return word[:len(word)-1] + "j"
	}
	return word[:len(word)-1] + "q"
}

// neighbours returns the words of the same length that sort just before and after one.
func neighbours(word string) (near []string) {
	stem, last := word[:len(word)-1], word[len(word)-1]
	for _, end := range []byte{last - 1, last + 1} {
		if end >= ' ' && end <= '~' {
			near = append(near, stem+string(rune(end)))
		}
	}
	return near
}

const largeNumber = 1000

func numbersNear(numbers []float64) []float64 {
	const mostNumbers, largest = 20, 100_000
	near := []float64{1, 0, -1, 2, largeNumber}
	for _, n := range numbers {
		for _, side := range []float64{n, n + 1} {
			if math.Abs(side) < largest && len(near) < mostNumbers && !slices.Contains(near, side) {
				near = append(near, side)
			}
		}
	}
	return near
}

func valuesWith(numbers []float64) (values []abi.Value) {
	for _, n := range numbers {
		values = append(values, abi.Number(n))
	}
	point, one := abi.Point(geom.XZ(13, 10)), abi.Number(1)
	return append(values, abi.Number(1.5), abi.List(one, one, one, one, one), abi.String(nonsense), abi.String(""), abi.Bool(true), abi.Bool(false), abi.Table(nil), point,
		abi.List(one), abi.List(abi.Number(13), abi.Number(10)), abi.List(abi.String(nonsense)), abi.List(point, point), abi.List(abi.Table(nil)))
}
