package conformance

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
)

//go:embed page.html
var pageSource string

// WriteHTML writes one page that needs no other file and has no script. It draws
// both routes and both state timelines of each scenario that [Check] compared.
func WriteHTML(w io.Writer, reports ...*Report) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"headline": (*Report).Headline,
		"part":     func(r *Report, isAlone bool) pagePart { return pagePart{r, isAlone} },
		"heading":  (*Comparison).heading,
		"measures": (*Comparison).facts,
		"facts":    (*Finding).facts,
		"picture":  func(o Outcome) *picture { return o.picture },
		"outcomes": worstFirst,
		"fits":     labelFits,
		"share":    func(ticks, all int) string { return fmt.Sprintf("%.2f", 100*float64(ticks)/float64(all)) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, reports)
}

// pagePart is one report on a page. One that is alone there has its pictures open.
type pagePart struct {
	Report  *Report
	IsAlone bool
}

func worstFirst(c *Comparison) []Outcome {
	order := []Verdict{Differs, Conforms, Identical}
	return slices.SortedStableFunc(slices.Values(c.Scenarios), func(a, b Outcome) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
}

// labelFits reports whether a state's name has room in its part of a timeline.
func labelFits(s span, ticks int) bool {
	const lettersInBar = 33
	return s.Ticks*lettersInBar >= len(s.State)*ticks
}
