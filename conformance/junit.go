package conformance

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"` // always 0, but some readers need it
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	// Skipped is not among the counts, since Jenkins's schema refuses it on the root.
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes one XML document with a suite for each report and a case for
// each check. A warning is a case that passes, with its findings as output.
func WriteJUnit(w io.Writer, reports ...*Report) error {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	all.Name = "npchost conformance"
	for _, report := range reports {
		suite := junitSuite{Name: report.File}
		suite.Cases = junitCasesOf(report)
		for _, c := range suite.Cases {
			suite.add(c)
			all.add(c)
			if c.Skipped != nil {
				suite.Skipped++
			}
		}
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (n *junitCounts) add(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	}
}

// junitCasesOf names the checks of an upload's behaviours after those, so that no two cases have one name.
func junitCasesOf(report *Report) (cases []junitCase) {
	for _, check := range report.Checks {
		cases = append(cases, junitCaseOf(report, check))
	}
	for _, behaviour := range report.Behaviours {
		for _, c := range junitCasesOf(behaviour) {
			c.Name, c.Class = behaviour.Plugin+"/"+c.Name, report.File
			cases = append(cases, c)
		}
	}
	return cases
}

func junitCaseOf(report *Report, check Result) junitCase {
	var findings strings.Builder
	for _, finding := range check.Findings {
		findings.WriteString(finding.Rule + "\n" + finding.text("  "))
	}
	c := junitCase{Name: check.Name, Class: report.File, Output: strings.Join(append([]string{check.Detail}, check.Notes...), "\n")}
	switch check.Status {
	case Failed:
		c.Failure = &junitNote{Message: check.Detail, Text: findings.String()}
		if len(check.Findings) > 0 {
			c.Failure.Message = check.Findings[0].Rule
		}
	case Skipped:
		c.Skipped, c.Output = &junitNote{Message: check.Detail}, ""
	case Warned:
		c.Output = "warning: " + cmp.Or(findings.String(), check.Detail)
	}
	return c
}
