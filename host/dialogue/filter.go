package dialogue

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// filter makes text fit to show. It never changes, so goroutines share it.
type filter struct {
	maxLength int
	blocked   blocklist

	escapes, reasoning, endings, markup *regexp.Regexp
}

func newFilter(maxLength int, blocked []string) *filter {
	const tags = `(?:[a-z]+:)?(?:think|thinking|thought|thoughts|reason|reasoning|reflection|analysis|scratchpad)`
	return &filter{
		maxLength: maxLength,
		blocked:   newBlocklist(blocked),
		escapes:   regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(?:\a|\x1b\\)?`),
		// The first group matches what opens reasoning, and the rest what closes it.
		reasoning: regexp.MustCompile(`(?i)([<\[◁]\s*` + tags + `\b[^>\]▷\n]*[>\]▷]?|<\|channel\|>analysis|<\|begin_of_thought\|>)` +
			`|[<\[◁]\s*/\s*` + tags + `\s*[>\]▷]|<\|channel\|>final<\|message\|>|<\|end_of_thought\|>`),
		endings: regexp.MustCompile(`(?s)(?:<\|(?:im_end|eot_id|end|endoftext|return)\|>|</s>|<end_of_turn>).*`),
		markup:  regexp.MustCompile(`<[/|｜!a-zA-Z]|^[{\[]|^` + "```"),
	}
}

// written returns those of an author's lines that may be shown.
func (f *filter) written(lines []string) []string {
	var fit []string
	for _, text := range lines {
		text = oneLine(f.plain(text))
		if text != "" && !f.blocks(text) {
			fit = append(fit, f.shorten(text))
		}
	}
	return fit
}

// reply returns the line in a model's reply for an NPC, or why there is none.
func (f *filter) reply(text, npc, key string) (string, error) {
	text = f.plain(text)
	if echoes(text, key) {
		return "", errEchoedKey
	}
	text = f.endings.ReplaceAllString(f.withoutReasoning(text), "")
	text, _, _ = strings.Cut(strings.TrimSpace(ownTurn(text, npc)), "\n")
	text = unquote(oneLine(text))
	switch {
	case echoes(text, key): // taking reasoning out can join two halves
		return "", errEchoedKey
	case strings.Trim(text, "\u200c\u200d ") == "":
		return "", errors.New("the model's reply was empty, or all reasoning or another's lines")
	case f.markup.MatchString(text):
		return "", errors.New("the model's reply was markup, not speech")
	case f.blocks(text):
		return "", errors.New("the model's reply had a blocked word")
	}
	return f.shorten(text), nil
}

var errEchoedKey = errors.New("the model's reply repeated the key")

// plain drops terminal escapes and characters that cannot be seen, and leaves
// "\n" and " " as the only kinds of space.
func (f *filter) plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		case isJoiner(r):
			return r
		case r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, f.escapes.ReplaceAllString(text, ""))
}

// isJoiner matches the unseen characters that Persian, Indic scripts and emoji need.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// withoutReasoning drops reasoning blocks. One that is never closed runs to the
// end, and one that was never opened (a chat template did that) runs from the start.
func (f *filter) withoutReasoning(text string) string {
	var kept strings.Builder
	depth, from := 0, 0
	for _, tag := range f.reasoning.FindAllStringSubmatchIndex(text, -1) {
		switch opens := tag[2] >= 0; {
		case opens && depth == 0:
			kept.WriteString(text[from:tag[0]])
			depth++
		case opens:
			depth++
		case depth == 0:
			kept.Reset()
		default:
			depth--
		}
		from = tag[1]
	}
	if depth == 0 {
		kept.WriteString(text[from:])
	}
	return kept.String()
}

// unquote takes the marks off a line. Of quotations in a row it keeps the first,
// since the next is an answer to it.
func unquote(text string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}, {"«", "»"}, {"「", "」"}} {
		inside, opened := strings.CutPrefix(text, pair[0])
		inside, rest, closed := strings.Cut(inside, pair[1])
		if opened && closed && (rest == "" || strings.HasPrefix(strings.TrimLeft(rest, " -–—"), pair[0])) {
			return strings.TrimSpace(inside)
		}
	}
	return text
}

// shorten cuts a long line, between words if it can, and marks the cut.
func (f *filter) shorten(text string) string {
	if utf8.RuneCountInString(text) <= f.maxLength {
		return text
	}
	characters := []rune(text)[:f.maxLength]
	end := f.maxLength - 1
	for i, r := range slices.Backward(characters) {
		if r == ' ' && i >= f.maxLength/2 {
			end = i
			break
		}
	}
	return string(characters[:end]) + "…"
}

// blocks looks at the line both whole and shortened, since a cut can make a word.
func (f *filter) blocks(text string) bool {
	return f.blocked.matches(text) || f.blocked.matches(f.shorten(text))
}
