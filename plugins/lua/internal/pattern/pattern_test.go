package pattern

import (
	"regexp"
	"strings"
	"testing"
)

type outOfSteps struct{}

// FuzzMatch checks that no pattern panics, and that those which Go's regexp can
// also express end at the same place.
func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{
		{"aaab", "a-b"}, {"abab", "a?.*b"}, {"aab", "(a+)(b)$"}, {"ba", "b.-c?a+"}, {"(a(b))", "%b()"},
		{"a b", "%f[%w]()[^]%s-]"}, {"xx", "(x)%1"}, {"a", "[a"}, {"a", "%"}, {"aaaaaaaaaaaaaaaaaaaa", "a*a*a*a*a*a*a*b"},
	} {
		f.Add(seed[0], seed[1])
	}
	common := regexp.MustCompile(`^([a-z.][-*+?]?|\(([a-z.][-*+?]?)+\))*\$?$`)
	f.Fuzz(func(t *testing.T, subject, pattern string) {
		defer func() {
			if thrown := recover(); thrown != nil && thrown != (outOfSteps{}) {
				panic(thrown)
			}
		}()
		left := 100_000
		m := Matcher{Subject: subject, Pattern: pattern, Charge: func(steps int) {
			if left -= steps; left < 0 {
				panic(outOfSteps{})
			}
		}}
		end, err := m.MatchAt(0)
		for i := 0; end >= 0 && i < m.Count(); i++ {
			if c, err := m.Capture(i); err == nil && c.Start+c.Length > end {
				t.Errorf("capture %v lies past the end %d", c, end)
			}
		}
		if err != nil || !common.MatchString(pattern) || strings.ContainsFunc(subject, func(r rune) bool { return r > 127 }) {
			return
		}
		want := -1
		if at := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(pattern, "-", "*?")).FindStringIndex(subject); at != nil {
			want = at[1]
		}
		if end != want {
			t.Errorf("%q on %q ends at %d, want %d", pattern, subject, end, want)
		}
	})
}
