package conformance

import (
	"encoding/xml"
	"io"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"` // always 0, but some readers need it
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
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
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for _, report := range reports {
		suite := junitSuite{Name: report.File}
		for _, check := range report.Checks {
			c := junitCaseOf(report, check)
			suite.Cases = append(suite.Cases, c)
			suite.add(c)
			all.add(c)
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
	if c.Skipped != nil {
		n.Skipped++
	}
}

func junitCaseOf(report *Report, check Result) junitCase {
	var findings strings.Builder
	for _, finding := range check.Findings {
		findings.WriteString(finding.Rule + "\n" + finding.text("  "))
	}
	c := junitCase{Name: check.Name, Class: report.File, Output: check.Detail}
	switch check.Status {
	case Failed:
		c.Failure = &junitNote{Message: check.Detail, Text: findings.String()}
		if len(check.Findings) > 0 {
			c.Failure.Message = check.Findings[0].Rule
		}
	case Skipped:
		c.Skipped, c.Output = &junitNote{Message: check.Detail}, ""
	case Warned:
		c.Output = "warning: " + findings.String()
	}
	return c
}
