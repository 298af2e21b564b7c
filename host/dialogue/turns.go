package dialogue

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A model may write a whole exchange, as in "Ada: Halt! Player: Why?".

// speaker is who a label before a colon stands for.
type speaker int

const (
	self   speaker = iota
	player         // or someone else that is surely not the NPC
	anyone         // a name, or a word such as "Listen"
)

// turn is a label and what follows it, up to the next.
type turn struct {
	label   string
	speaker speaker
	// The label is text[start:speech].
	start, speech int
}

// ownTurn returns what the NPC says first in a reply, or "" if only others speak.
func ownTurn(text, npc string) string {
	turns := findTurns(text, npc)
	if !isExchange(text, turns) {
		return text
	}
	opening := strings.TrimRight(text[:turns[0].start], " \n")
	if strings.ContainsFunc(opening, unicode.IsLetter) && !strings.HasSuffix(opening, ":") {
		return opening
	}
	for _, wanted := range []speaker{self, anyone} {
		i := slices.IndexFunc(turns, func(t turn) bool { return t.speaker == wanted })
		if i >= 0 && i+1 < len(turns) {
			return text[turns[i].speech:turns[i+1].start]
		}
		if i >= 0 {
			return text[turns[i].speech:]
		}
	}
	return ""
}

// isExchange tells labels from "Listen: go home". One is known or comes twice, or a
// quotation follows another across it.
func isExchange(text string, turns []turn) bool {
	seen := map[string]bool{}
	for _, t := range turns {
		if t.speaker != anyone || seen[t.label] || isBetweenQuotations(text, t) {
			return true
		}
		seen[t.label] = true
	}
	return false
}

func isBetweenQuotations(text string, t turn) bool {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[:t.start], " \n"))
	after, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[t.speech:], " "))
	return unicode.Is(unicode.Quotation_Mark, before) && unicode.Is(unicode.Quotation_Mark, after)
}

// findTurns finds the labels that begin a line or a sentence.
func findTurns(text, npc string) (turns []turn) {
	const (
		opening = `(?:^|\n|[.!?…。！？~]["”»」']?|["”»」)]|[–—]) *?`
		words   = `\pL[\pL\pN_'-]*(?: [\pL\pN]+){0,2}`
		closing = `(?: ?\([^()\n]*\))?[*_\])]* ?[:：](?:\*\*|__)?`
	)
	ownName := regexp.QuoteMeta(strings.ToValidUTF8(npc, ""))
	labels := regexp.MustCompile(opening + `([-–—/|*_\[( ]*((?i:` + ownName + `)|` + words + `)` + closing + `)`)
	for _, at := range labels.FindAllStringSubmatchIndex(text, -1) {
		label := text[at[4]:at[5]]
		if who := speakerOf(label, npc); who != anyone || isCapitalised(label) {
			turns = append(turns, turn{label: label, speaker: who, start: at[2], speech: at[3]})
		}
	}
	return turns
}

func speakerOf(label, npc string) speaker {
	role := strings.TrimRight(strings.TrimPrefix(strings.ToLower(label), "the "), " 0123456789")
	players := strings.Fields(`player user you human hero adventurer traveler traveller stranger intruder thief
		spieler joueur jugador jogador giocatore gracz игрок 玩家 プレイヤー 플레이어`)
	switch {
	case strings.EqualFold(label, npc) || role == "npc" || role == "assistant":
		return self
	case slices.Contains(players, role):
		return player
	}
	return anyone
}

func isCapitalised(label string) bool {
	return !slices.ContainsFunc(strings.Fields(label), func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) && !unicode.IsDigit(first)
	})
}
