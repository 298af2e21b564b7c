package dialogue

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// fold makes texts that read alike compare equal. An accent that makes another
// letter is kept, since "año" is not "ano".
func fold(text string, form norm.Form) string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text)
	text = form.String(cases.Fold().String(form.String(text)))
	return oneLine(strings.Map(func(r rune) rune {
		const arabicStretch = '\u0640'
		switch {
		// These marks only decorate a letter, or give a vowel that may be left out.
		case unicode.IsMark(r) && unicode.In(r, unicode.Inherited, unicode.Hebrew), r == arabicStretch:
			return -1
		case r == '’' || r == 'ʼ':
			return '\''
		case r == '‐':
			return '-'
		}
		return unicode.ToLower(unicode.ToUpper(r)) // for Turkish's dotless i
	}, text))
}

// blocklist finds words that no line may hold.
type blocklist struct {
	words []string // folded

	// A word in two alphabets is also read as all Latin, and as all Cyrillic.
	letters             *regexp.Regexp
	toLatin, toCyrillic *strings.Replacer
}

func newBlocklist(words []string) blocklist {
	b := blocklist{letters: regexp.MustCompile(`\pL+`)}
	for _, word := range words {
		if folded := fold(word, norm.NFKC); folded != "" {
			b.words = append(b.words, folded)
		}
	}
	// Letters that look alike as small letters or as capitals, each pair with the Latin one last.
	const cyrillic, greek = "аaвbсcеeнhіiјjкkмmоoрpѕsтtхxуy", "αaβbεeηhιiκkμmνnοoρpτtχxυyζz"
	b.toLatin = strings.NewReplacer(strings.Split(cyrillic+greek, "")...)
	reversed := strings.Split(cyrillic, "")
	slices.Reverse(reversed)
	b.toCyrillic = strings.NewReplacer(reversed...)
	return b
}

func (b *blocklist) matches(text string) bool {
	if len(b.words) == 0 {
		return false
	}
	plain := fold(text, norm.NFKC)
	// NFKC spells out a sign such as ™, which would then join the word before it.
	for _, reading := range []string{plain, fold(text, norm.NFC), b.unmixed(plain, b.toLatin), b.unmixed(plain, b.toCyrillic)} {
		if slices.ContainsFunc(b.words, func(word string) bool { return hasWord(reading, word) }) {
			return true
		}
	}
	return false
}

// unmixed rewrites the words that have both Latin letters and others.
func (b *blocklist) unmixed(text string, alphabet *strings.Replacer) string {
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	isAlike := func(r rune) bool { return unicode.In(r, unicode.Cyrillic, unicode.Greek) }
	return b.letters.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsFunc(word, isLatin) && strings.ContainsFunc(word, isAlike) {
			return alphabet.Replace(word)
		}
		return word
	})
}

func hasWord(text, word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for at := 0; ; at += size {
		found := strings.Index(text[at:], word)
		if found < 0 {
			return false
		}
		at += found
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !(inWord(before) && inWord(first)) && !(inWord(last) && inWord(after)) {
			return true
		}
	}
}

// inWord matches the letters, marks and digits of scripts that put a space after each word.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// echoes reports whether a text holds the key or a telling part of it.
func echoes(text, key string) bool {
	const telling = 12
	squeeze := func(s string) string { return strings.ReplaceAll(fold(s, norm.NFKC), " ", "") }
	if key == "" {
		return false
	}
	if len(key) < telling && isSpeakable(key) {
		return hasWord(fold(text, norm.NFKC), fold("Bearer "+key, norm.NFKC))
	}
	text, key = squeeze(text), squeeze(key)
	size := min(len(key), telling)
	for i := 0; i+size <= len(key); i++ {
		if strings.Contains(text, key[i:i+size]) {
			return true
		}
	}
	return false
}

// isSpeakable reports whether a line may hold a key by chance, as it may the "none"
// or "EMPTY" that is given to a server which wants no key.
func isSpeakable(key string) bool {
	const tooShortForASecret = 5
	hasOnlyLetters := !strings.ContainsFunc(key, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
	hasOneCase := key[1:] == strings.ToLower(key[1:]) || key == strings.ToUpper(key)
	return len(key) <= tooShortForASecret || hasOnlyLetters && hasOneCase
}
