package dialogue

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestBlockedWordsAreFoundHoweverTheyAreWritten(t *testing.T) {
	f := newFilter(120, []string{"darn", "café", "nai\u0308f", "ｈｅｃｋ", "scheiße", "fiend", "cop", "ano", "дурак", "バカ", "바보", "कम", "كلب", "ne'er-do-well"})
	for _, line := range []string{
		"A cafe\u0301!", "NAÏF", "Ｄａｒｎ it", "What the heck", "𝐝𝐚𝐫𝐧", "ⓓⓐⓡⓝ", "SCHEISSE", "ﬁend", "FİEND", "darn™", "darn²",
		"d\u0336a\u0336r\u0336n\u0336", "da\ufe0frn", "da\u3164rn", "da\u00adrn", "d\u0430rn", "c\u03bfp", "дyрaк", "дура\u0301к",
		"ﾊﾞｶだ", "ハ\u3099カ", "\u1107\u1161\u1107\u1169", "कम है", "كَلْب", "كـلب", "ne’er‑do‑well",
	} {
		if !f.blocks(line) {
			t.Errorf("%+q passes", line)
		}
	}
	for _, line := range []string{"Darning socks", "Ｄａｒｎｉｎｇ", "A cafeteria", "Un año", "Un an\u0303o", "сор", "ハカ", "कमी"} {
		if f.blocks(line) {
			t.Errorf("%+q is blocked", line)
		}
	}
}

func TestAKeyThatIsAWordMayBeSpoken(t *testing.T) {
	for _, c := range []struct {
		key, line string
		kept      bool
	}{
		{"none", "None shall pass!", true}, {"EMPTY", "The vault is empty.", true}, {"x", "Next!", true}, {"123", "Room 123.", true},
		{"ollama", "Hello llama.", true}, {"Anything", "Anything else?", true}, {"not needed", "You are not needed.", true},
		{"a", "The bearer awaits.", true}, {"sk-no-key-required", "No key required.", true},
		{"sesame", "You sent Bearer sesame", false}, {"hunter2", "It is hunter2.", false}, {"xKqPzvTr", "It is xKqPzvTr.", false},
		{"correcthorsebattery", "Correct horse battery!", false}, {"sk-0123456789abc", "ｓｋ-０１２３４５６７８９", false},
	} {
		if got, err := newFilter(120, nil).reply(c.line, "ada", c.key); (err == nil) != c.kept {
			t.Errorf("with the key %q, %q gave %q and %v", c.key, c.line, got, err)
		}
	}
}

func TestOnlyTheNPCsOwnLineIsKept(t *testing.T) {
	f := newFilter(120, nil)
	for _, reply := range []string{
		"Halt! Player: Sorry.", "Halt! PLAYER: Sorry. Ada: Go.", "Halt!\nPlayer: Sorry.", "Halt! You: Sorry.", "Halt! User: Sorry.",
		"Ada: Halt! Bob: Sorry.", "Guard: Halt! Player: Sorry.", "Guard: Halt! Bob: Sorry. Guard: Go.", "Halt! The player: Sorry.",
		"Player: Hello.\nAda: Halt!", "Player: Hello. Guard: Halt! Player: Why?", "Bob: Hello.\n\nada: Halt!", "Player:\nHello.\nAda:\nHalt!",
		"**Ada:** Halt! **Player:** Sorry.", "**Ada**: Halt!", "[Ada]: Halt! [Player 1]: Sorry.", "- Ada: Halt!\n- Player: Sorry.",
		"Halt! (Player: Sorry.)", "Ada (sternly): Halt! Player (softly): Sorry.", "Halt! — Player: Sorry.", "Halt! / Player: Sorry.",
		`"Halt!" Bob: "Sorry."`, `Ada: "Halt!" Player: "Sorry."`, `"Halt!" "Sorry."`, "«Halt!» — «Sorry.»", "Halt!玩家：对不起。",
		"Here is a scene:\nAda: Halt!\nPlayer: Sorry.", " \nAda: Halt!",
	} {
		if got, err := f.reply(reply, "ada", ""); got != "Halt!" {
			t.Errorf("%q gave %q and %v", reply, got, err)
		}
	}
	for _, line := range []string{
		"Listen: go home.", "Halt! Remember: no running.", "I told you: go.", "Halt! I warn you: go.", "First: stop. Second: turn.",
		"It is 12:30.", `The sign says: "Keep out."`, `"Friend", you say?`, "Every player: sit down.", "我告诉你：快走。",
	} {
		if got, err := f.reply(line, "ada", ""); got != line {
			t.Errorf("%q gave %q and %v", line, got, err)
		}
	}
	if got, err := f.reply("Ada: Listen: go home.", "ada", ""); got != "Listen: go home." {
		t.Errorf("got %q and %v", got, err)
	}
	if got, err := f.reply("Player: Hello.", "ada", ""); err == nil {
		t.Errorf("the player's line %q was kept", got)
	}
	for _, npc := range []string{"thief", "gate.guard#2 (north)"} {
		if got, err := f.reply(npc+": Halt! Player: Sorry.", npc, ""); got != "Halt!" {
			t.Errorf("%s said %q: %v", npc, got, err)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"choices":[{"message":{"content":[{"type":"text","text":"**Ada:** \"Ｄａｒｎ!\" Player: Why?"}]}}]}`, "ada")
	f.Add("<think>a</think>Ada (sternly): Halt!\nYou: No.", "a(\xff")
	filter := newFilter(30, []string{"darn"})
	f.Fuzz(func(t *testing.T, data, npc string) {
		text, err := readCompletion([]byte(data))
		if err != nil {
			text = data
		}
		line, err := filter.reply(text, npc, "none")
		isFit := line != "" && utf8.ValidString(line) && utf8.RuneCountInString(line) <= 30 && !strings.ContainsFunc(line, unicode.IsControl)
		if err == nil && (!isFit || filter.blocks(line)) {
			t.Errorf("%q gave %q", text, line)
		}
	})
}
