package conformance

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/npchost/npchost/abi"
)

// mostShown is how many of a check's findings the text gives.
const mostShown = 3

// WriteText writes each report for a person to read.
func WriteText(w io.Writer, reports ...*Report) error {
	var out bytes.Buffer
	for _, report := range reports {
		fmt.Fprintf(&out, "%s: %s\n", report.File, report.Headline())
		report.writeBody(&out)
		out.WriteByte('\n')
	}
	_, err := out.WriteTo(w)
	return err
}

func (r *Report) writeBody(out *bytes.Buffer) {
	for _, check := range r.Checks {
		status := string(check.Status)
		if check.Status == Failed || check.Status == Warned {
			status = strings.ToUpper(status)
		}
		fmt.Fprintf(out, "  %s  %-10s  %s\n", status, check.Name, check.Detail)
		for _, note := range check.Notes {
			fmt.Fprintf(out, "%20s%s\n", "", note)
		}
	}
	for i := range r.Comparisons {
		r.Comparisons[i].writeText(out, r.Plugin)
	}
	r.writeFindings(out)
	for _, behaviour := range r.Behaviours {
		fmt.Fprintf(out, "\n  In the suite, %s %s\n", behaviour.Plugin, behaviour.Headline())
		var body bytes.Buffer
		behaviour.writeBody(&body)
		for line := range bytes.Lines(body.Bytes()) {
			if len(line) > 1 {
				out.WriteString("  ")
			}
			out.Write(line)
		}
	}
}

func (r *Report) writeFindings(out *bytes.Buffer) {
	shown := map[string]string{} // the check that showed each text, since a spent budget is a fault too
	onlyProfileFails := !slices.ContainsFunc(r.namesWith(Failed), func(name string) bool { return name != r.Profile && name != parametersCheck().name })
	for _, check := range r.Checks {
		for _, finding := range check.Findings[:min(len(check.Findings), mostShown)] {
			text := finding.text("    ")
			if first, repeated := shown[text]; repeated {
				text = "    as under " + first + "\n"
			} else {
				shown[text] = check.Name
			}
			fmt.Fprintf(out, "\n  %s %s: %s\n%s", strings.ToUpper(string(check.Status)), check.Name, finding.Rule, text)
		}
		if hidden := len(check.Findings) - mostShown; hidden > 0 {
			fmt.Fprintf(out, "\n  and %d more under %s, which --json and --html give in full:\n", hidden, check.Name)
			for _, finding := range check.Findings[mostShown:] {
				fmt.Fprintf(out, "    %s\n", finding.Actual)
			}
		}
		if check.Status == Failed && check.Name == r.Profile && onlyProfileFails {
			fmt.Fprintf(out, "\n  If it differs on purpose, --profile %s runs only the checks that every plugin must pass.\n"+
				"  Its author can say so for good, by claiming the profile %[1]q.\n", abi.ProfileNone)
		}
	}
}

// Headline gives the answer in a few words for a person, such as "FAILS faults, budget".
func (r *Report) Headline() string {
	if !r.Passed {
		return "FAILS " + strings.Join(r.namesWith(Failed), ", ")
	}
	text := "passes"
	if r.Profile != "" {
		text += " with the profile " + r.Profile
	}
	if r.Scenario != "" {
		text += ", in the scenario " + r.Scenario + " alone"
	}
	if len(r.Overrides) > 0 {
		text += ", and overrides " + r.overridden()
	}
	if warnings := len(r.namesWith(Warned)); warnings > 0 {
		text += ", but has " + count(warnings, "warning")
	}
	return text
}

func (r *Report) overridden() string {
	var names []string
	for _, override := range r.Overrides {
		names = append(names, override.Behaviour)
	}
	return strings.Join(slices.Compact(names), ", ")
}

// namesWith lists checks, with those of an upload's behaviours in place of the one that stands for them.
func (r *Report) namesWith(status Status) (names []string) {
	for _, check := range r.Checks {
		if check.Status == status && (check.Name != suiteName || len(r.Behaviours) == 0) {
			names = append(names, check.Name)
		}
	}
	for _, behaviour := range r.Behaviours {
		for _, name := range behaviour.namesWith(status) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// fact is a row of a table.
type fact struct{ Name, Value, Other string }

func (f *Finding) facts() []fact {
	var facts []fact
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, fact{Name: name, Value: value})
		}
	}
	if f.Scenario != "" {
		add("scenario", f.Scenario+": "+f.About)
	}
	add("params", f.Params)
	for i, step := range f.Steps {
		name := ""
		if i == 0 {
			name = "events"
		}
		add(name, step)
	}
	if f.Tick > 0 {
		add("tick", strings.TrimSuffix(fmt.Sprintf("%d, NPC %s", f.Tick, f.NPC), ", NPC "))
	}
	add("expected", f.Expected)
	add("actual", f.Actual)
	for _, frame := range f.Traceback {
		add("", frame)
	}
	const mostNamed = 4
	also := strings.Join(f.Also[:min(len(f.Also), mostNamed)], ", ")
	if len(f.Also) > mostNamed {
		also += fmt.Sprintf(" and %d more", len(f.Also)-mostNamed)
	}
	add("also in", also)
	add("repeat", f.Command)
	return facts
}

func (f *Finding) text(indent string) string {
	var out strings.Builder
	for _, fact := range f.facts() {
		fmt.Fprintf(&out, "%s%-8s  %s\n", indent, fact.Name, fact.Value)
	}
	return out.String()
}

func (c *Comparison) facts() []fact {
	if c.Plugin == nil {
		return nil
	}
	row := func(name string, show func(*Measures) string) fact { return fact{name, show(c.Plugin), show(c.Other)} }
	seconds := func(time *float64) string {
		if time == nil {
			return "never"
		}
		return fmt.Sprintf("%.2f s", *time)
	}
	return []fact{
		row("reaction time", func(m *Measures) string { return seconds(m.Reaction) }),
		row("time to give up", func(m *Measures) string { return seconds(m.GiveUp) }),
		row("distance covered", func(m *Measures) string { return fmt.Sprintf("%.1f m", m.Distance) }),
		row("events handled", func(m *Measures) string { return fmt.Sprint(m.Events) }),
		row("cost per event", func(m *Measures) string {
			if m.Events == 0 {
				return "none"
			}
			if m.Budget == 0 {
				return "not metered"
			}
			return fmt.Sprintf("%.0f of %d", m.Cost, m.Budget)
		}),
	}
}

// heading says how the plugin compares, and whether that matters.
func (c *Comparison) heading() string {
	text := "It " + c.summary()
	if c.Verdict == Identical || c.Verdict == "" {
		text = "It is " + c.summary()
	}
	if c.Verdict == Differs && !c.Required {
		text += ", and need not be like it"
	}
	return text + "."
}

func (c *Comparison) writeText(out *bytes.Buffer, plugin string) {
	fmt.Fprintf(out, "\n  %s\n", c.heading())
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if facts := c.facts(); facts != nil {
		for _, fact := range append([]fact{{"", plugin, c.With}}, facts...) {
			fmt.Fprintf(table, "    %s\t%s\t%s\n", fact.Name, fact.Value, fact.Other)
		}
	}
	_ = table.Flush() // a buffer takes any write
	if len(c.Scenarios) != 1 || c.Scenarios[0].picture == nil {
		return
	}
	// Whoever runs one scenario wants to see what happened in it.
	only := c.Scenarios[0]
	for _, line := range only.picture.Timelines {
		for _, row := range line.Rows {
			fmt.Fprintf(out, "    %s, %-8s  %s\n", line.NPC, row.Side, spansText(row.Spans))
		}
	}
	if only.Verdict == Conforms {
		fmt.Fprintf(out, "  The traces first part here:\n%s", only.Difference.text("    "))
	}
}

func spansText(spans []span) string {
	const most = 12
	var parts []string
	for _, span := range spans[:min(len(spans), most)] {
		parts = append(parts, fmt.Sprintf("%s@%d", span.State, span.First))
	}
	if len(spans) > most {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// countBoth leaves out a kind of which there are none.
func countBoth(first int, firstNoun string, second int, secondNoun string) string {
	switch {
	case second == 0:
		return count(first, firstNoun)
	case first == 0:
		return count(second, secondNoun)
	}
	return count(first, firstNoun) + " and " + count(second, secondNoun)
}
