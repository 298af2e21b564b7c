package conformance_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/conformance"
)

// rudeReports have markup and control characters wherever a plugin can put text.
func rudeReports(t *testing.T) []*conformance.Report {
	plugin := script(t, `
		local state = '"><script>alert(1)</script>'
		return { initial = state, states = { [state] = {
			enter = function(npc) npc:emit("<img src=x>", "\27[2J]]>") end,
			seen = function() error("\27[31m</td><script>\r\n\0") end,
		} } }`)
	return []*conformance.Report{
		check(t, plugin, conformance.Options{Scenario: "sighting", Profile: "guard", Against: builtin(t, "guard")}),
		conformance.Unloadable("<b>\x1b.lua", errors.New("\x1b]0;<script>\a")),
		check(t, conformance.Reference(), conformance.Options{Scenario: "squad"}),
	}
}

func write(t *testing.T, format func(io.Writer, ...*conformance.Report) error) string {
	var out bytes.Buffer
	if err := format(&out, rudeReports(t)...); err != nil {
		t.Fatal(err)
	}
	if control := regexp.MustCompile(`[\x00-\x08\x0b-\x1f]`).FindString(out.String()); control != "" {
		t.Errorf("the output has %q", control)
	}
	return out.String()
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in\n%s", part, got)
		}
	}
}

func TestText(t *testing.T) {
	wantAll(t, write(t, conformance.WriteText), "test.lua: FAILS faults, parameters, guard, against", `\x1b[31m`,
		"repeat    npchost conform test.lua --scenario sighting", "ada, expected  patrol@1 notice@60 chase@90 give_up@300 patrol@421",
		"and 9 more under parameters", "reference: passes")
}

func TestAFindingGivesTheScenariosParameters(t *testing.T) {
	report := check(t, luaVariant(t, "guard", luaMutants[1].edits...), conformance.Options{Scenario: "notice-time"})
	wantAll(t, text(report), "params    notice_time = 1.3\n")
}

func TestJSON(t *testing.T) {
	var got []conformance.Report
	for line := range strings.Lines(write(t, conformance.WriteJSON)) {
		var report conformance.Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatal(err)
		}
		got = append(got, report)
	}
	if len(got) != 3 || got[0].Checks[1].Findings[0].Tick != 60 || got[1].Passed || got[2].Comparisons[0].Verdict != conformance.Identical {
		t.Fatalf("%+v", got)
	}
	if err := errors.Join(conformance.WriteHTML(io.Discard, &got[0]), conformance.WriteText(io.Discard, &got[0])); err != nil {
		t.Errorf("a report that was read back cannot be written: %v", err)
	}
}

// Programs depend on these keys, so one may be added here but none may go.
func TestJSONKeys(t *testing.T) {
	keys := map[string]bool{}
	var collect func(path string, value any)
	collect = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				collect(path, item)
			}
		case map[string]any:
			for key, field := range value {
				keys[path+"."+key] = true
				collect(key, field)
			}
		}
	}
	var out bytes.Buffer
	plugin := luaVariant(t, "guard", "npc:stop()", `error("oops")`)
	for _, scenario := range []string{"notice-time", "encounter"} {
		report := check(t, plugin, conformance.Options{Scenario: scenario})
		report.Checks[1].Findings[0].Also = []string{"sighting"}
		var decoded any
		if err := errors.Join(conformance.WriteJSON(&out, report), json.NewDecoder(&out).Decode(&decoded)); err != nil {
			t.Fatal(err)
		}
		collect("report", decoded)
	}
	for object, want := range map[string]string{
		"report":      "plugin file passed profile scenario checks comparisons",
		"checks":      "name status detail findings",
		"findings":    "rule scenario about params npc tick expected actual traceback command also",
		"comparisons": "name with verdict required scenarios plugin other",
		"scenarios":   "scenario about verdict difference",
		"other":       "reaction give_up distance events cost budget",
	} {
		for key := range strings.FieldsSeq(want) {
			if !keys[object+"."+key] {
				t.Errorf("%s has no %q", object, key)
			}
		}
	}
}

func TestJUnit(t *testing.T) {
	var got struct {
		Failures int      `xml:"failures,attr"`
		Texts    []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(write(t, conformance.WriteJUnit)), &got); err != nil {
		t.Fatal(err)
	}
	if got.Failures != 5 || len(got.Texts) != 5 {
		t.Fatalf("%+v", got)
	}
	wantAll(t, got.Texts[0], "</td><script>", "--scenario sighting")
}

// These are the attributes that junit-10.xsd of Jenkins's xunit plugin allows, with the required ones marked.
func TestJUnitKeepsToJenkinssSchema(t *testing.T) {
	allowed := map[string]string{
		"/testsuites":          "name time tests failures errors",
		"testsuites/testsuite": "name! tests! failures! errors! group time skipped timestamp hostname id package file log url",
		"testsuite/testcase":   "name! time classname group",
		"testcase/failure":     "type message", "testcase/skipped": "type message", "testcase/system-out": "",
	}
	decoder, open := xml.NewDecoder(strings.NewReader(write(t, conformance.WriteJUnit))), []string{""}
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch element := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			place := open[len(open)-1] + "/" + element.Name.Local
			open = append(open, element.Name.Local)
			list, isAllowed := allowed[place]
			unused := strings.Fields(list)
			for _, attribute := range element.Attr {
				before := len(unused)
				unused = slices.DeleteFunc(unused, func(name string) bool { return strings.TrimSuffix(name, "!") == attribute.Name.Local })
				isAllowed = isAllowed && len(unused) < before
			}
			if !isAllowed || strings.Contains(strings.Join(unused, ""), "!") {
				t.Errorf("the schema refuses %s with %v", place, element.Attr)
			}
		}
	}
}

func TestHTML(t *testing.T) {
	page := write(t, conformance.WriteHTML)
	if found := regexp.MustCompile(`<script|<img|<link|<b>|https?:|url\(|ZgotmplZ`).FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
	wantAll(t, page, "&lt;script&gt;alert(1)", `class="other" d="M10.00 12.00`, `class="plugin" d="M10.00 12.00`,
		"bob, expected", "bob, actual", `title="chase from tick 90, for 210"`)
}
