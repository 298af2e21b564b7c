package wasm

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
)

func TestASurveyFindsTheWordsOfEachLanguageEarly(t *testing.T) {
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			listener, _ := buildPlugin(t, language, filepath.Join("testdata", "listener-"+language))
			survey := listener.(abi.Surveyor).Survey()
			for _, word := range []string{"go", "buy", "damaged", "quest_completed", "the_bell_of_the_north_tower_has_rung", "trade", "item", "sword", "quantity"} {
				if place := slices.Index(survey.Words, word); place < 0 || place > 300 {
					t.Errorf("%q is word %d of %d", word, place, len(survey.Words))
				}
			}
			if !slices.Contains(survey.Numbers, 5) {
				t.Errorf("the numbers are %v", survey.Numbers)
			}
		})
	}
}
