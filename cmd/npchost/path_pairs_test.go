package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func FuzzPairsAreInRangeOrRefusedByName(f *testing.F) {
	for _, text := range []string{"1 2 3 4 5 6\r\n", "1, 2, 3, 4, 5, 6, x", "1,5 2 3 4 5 6", "nan 2 3 4 5 6", "1e99 2 3 4 5 6", "#"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		pairs, err := parsePairs("a.pairs", data)
		if (err == nil) == (len(pairs) == 0) || err != nil && !strings.HasPrefix(err.Error(), "a.pairs") {
			t.Errorf("got %v, %v", pairs, err)
		}
		for _, pair := range pairs {
			if !geom.InRange(pair.From) || !geom.InRange(pair.To) {
				t.Errorf("got %v", pair)
			}
		}
	})
}

func TestABakesProgressLeavesACleanLine(t *testing.T) {
	var shown bytes.Buffer
	a := app{stderr: &shown}
	for done := range 1000 {
		a.showBaking(done+1, 1000)
	}
	if text := shown.String(); strings.Count(text, "%") != 100 || !strings.HasSuffix(text, "99%\r\x1b[K") {
		t.Errorf("it showed %q", text)
	}
}
