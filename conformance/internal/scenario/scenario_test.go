package scenario_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// The reference's story in each scenario that shows a rule, worked out from the
// rules: "event+n" comes n ticks after the item before it, "event@n" on tick n, and
// "(x,z)" or "(x,y,z)" is within 0.6 m of where ada is then. "!event" does not come again. At 60
// ticks a second the default times are 30, 180 and 120 ticks.
var stories = map[string]string{
	"patrol-loop":          "arrived@97 (14,12) arrived (14,16) arrived (10,16) arrived (10,12) arrived (14,12)", // 3.5 m at 2.2
	"patrol-speed":         "arrived@58",                                                                         // 3.5 m at 3.7
	"patrol-arrive-radius": "arrived@67 (12.4,12)",
	"patrol-start-index":   "arrived (10,16) arrived (10,12)",
	"patrol-pause":         "arrived@97 arrived+145", // 48 ticks and a leg of 97
	"patrol-jitter":        "arrived@97 arrived+147",
	"patrol-retuned":       "arrived@97 arrived+109 arrived+137",
	"patrol-skip":          "arrived (12,12) blocked+1 arrived (12,14) arrived blocked+1",
	"patrol-shut-in":       "blocked@2 blocked+1 blocked+61 blocked+1 blocked+61 blocked+1 !blocked",
	"patrol-shoved":        "arrived@97 signal@120 (13,10) !arrived",
	"patrol-one-point":     "arrived (13,12) signal arrived (13,12) !arrived",
	"home":                 "signal@30 arrived (10,12) notice@210",
	"home-cut-off":         "blocked@37 blocked+61 blocked+61 !blocked",
	"home-after-alert":     "give_up patrol arrived (10,12)",
	"patrol-resume":        "arrived arrived (14,16) notice give_up patrol arrived (10,16)",
	"not-hostile":          "seen heard !notice",

	"sighting":     "seen@60 notice+0 chase+30 lost@120 give_up+180 arrived+1 (18,12) patrol+120",
	"notice-time":  "notice@60 chase+78",
	"chase-speed":  "chase@90 end (15.25,12)",
	"give-up-time": "lost@120 give_up+72",
	"look-time":    "give_up arrived patrol+42",
	"search-speed": "give_up@126 arrived+57 (16.5,12)",
	"no-waiting":   "notice@60 chase+1 lost give_up+1 arrived patrol+1",
	"slow-ticks":   "notice@20 chase+10 lost give_up+60 arrived patrol+40",
	"vanish":       "chase lost@120 give_up+180 arrived patrol+120",

	"notice-stops":         "notice@60 (12.2,12) chase+30 (12.2,12)",
	"notice-turns":         "notice@60 lost seen chase@90",
	"cone-edge":            "notice@120",
	"range-edge":           "notice@120",
	"glimpse":              "notice@60 lost+1 chase@90 give_up+180",
	"notice-blinks":        "notice@60 lost seen chase@90",
	"sprint-past":          "notice@70 lost seen chase@100",
	"noise":                "heard@60 notice+0 give_up+30 arrived (6,9) patrol+120",
	"noise-then-sight":     "heard@60 notice+0 seen+10 chase@90", // 60° at 360° a second
	"second-noise":         "notice@60 heard give_up@90 end (11.4,16.2)",
	"noise-after-sighting": "lost heard chase@90 arrived (18,12)",
	"second-alert":         "chase give_up patrol heard notice+0 give_up+30",

	"follow":             "chase@60 !lost !give_up",
	"last-seen":          "lost@120 arrived (19.4,16.2)",
	"thin-cover":         "chase lost seen !give_up",
	"lost-twice":         "lost@120 seen lost@168 give_up+60",
	"noise-in-chase":     "lost@120 heard give_up@180",
	"catch":              "chase@90 caught:hero+52 (15.2,12) !caught:hero",
	"catch-distance":     "chase@90 caught:hero+45 (14.5,12)",
	"catch-again":        "caught:hero@122 caught:hero@266 !caught:hero",
	"catch-through-wall": "lost arrived (18,12) !caught:hero",
	"two-targets":        "seen seen+0 caught:near",
	"two-targets-tied":   "seen seen+0 caught:zed",
	"keeps-target":       "notice seen chase seen end (17.5,12)",
	"bystander-leaves":   "chase seen seen lost@120 !give_up end (13.75,12)",
	"next-target":        "lost@120 !give_up end (14.3,13.3)",

	"sighting-in-give-up":       "give_up seen@180 chase+0",
	"look-around":               "give_up arrived chase+35", // 70° of 360° in 180 ticks
	"look-all-round":            "give_up arrived chase+86", // 256° of 360° in 120 ticks
	"unreachable-last-position": "lost@120 give_up+180 blocked+1 patrol+120",
	"noise-in-give-up":          "give_up arrived heard arrived (13,18) patrol+120",

	"reports":           "chase@90 sighting+1 lost@150 sighting+1 !sighting",
	"hears-report":      "notice@61 give_up+30 arrived (6,15) patrol+120",
	"report-in-chase":   "lost@120 give_up+180 (13.5,16)",
	"report-in-give-up": "give_up arrived (12,18)",
	"stray-messages":    "signal !notice",
	"odd-reports":       "notice@31 give_up+30 blocked+1 patrol+120 notice@211 give_up+30",
	"squad":             "!cid.notice chase@90 bob.notice+1",

	"floors-patrol": "arrived (10,3,10) arrived (10,3,4) arrived (18.5,0,4) arrived (10.5,0,8)",
	"floors-home":   "signal (14,0,10) arrived (10,3,10)",
	"floors-noise":  "notice give_up arrived (11,3,12) heard arrived (11,0,8)",
	"floors-report": "notice give_up arrived (10,3,10) arrived (10,0,12)",
	"floors-chase":  "notice@10 chase+10 sighting+1 lost sighting+1 arrived (11.5,3,12)",
}

func record(t *testing.T, s *scenario.Scenario) *trial.Recording {
	t.Helper()
	r, err := trial.Run(t.Context(), s.Cast(scenario.Actor{Plugin: guard.New()}), trial.Plan{Ticks: s.Ticks()})
	if err != nil {
		t.Fatalf("%s: %v", s.Name, err)
	}
	return r
}

func all(t *testing.T) []scenario.Scenario {
	t.Helper()
	scenarios, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

func label(e host.Event) string {
	name := string(e.Kind)
	switch e.Kind {
	case host.EventState:
		name = e.State
	case host.EventEmit:
		return strings.TrimSuffix(e.Name+":"+e.Data.Get("target").Text(), ":")
	case host.EventEnd:
		return name
	}
	return strings.TrimPrefix(e.NPC+"."+name, "ada.")
}

func follow(r *trial.Recording, story string) error {
	ada := &r.Tracks[slices.IndexFunc(r.Tracks, func(t trial.Track) bool { return t.Name == "ada" })]
	events, tick := append(slices.Clone(r.Events), host.Event{Kind: host.EventEnd, Tick: r.Ticks}), 0
	for item := range strings.FieldsSeq(story) {
		var place geom.Vec3
		if count, _ := fmt.Sscanf(item, "(%f,%f,%f)", &place.X, &place.Y, &place.Z); count >= 2 {
			if count == 2 {
				place = geom.XZ(place.X, place.Y)
			}
			if pose, _ := ada.At(tick); pose.At.Sub(place).Length() > 0.6 {
				return fmt.Errorf("on tick %d it is at %v, not %s", tick, pose.At, item)
			}
			continue
		}
		name := strings.FieldsFunc(item, func(r rune) bool { return strings.ContainsRune("!@+", r) })[0]
		i := slices.IndexFunc(events, func(e host.Event) bool { return label(e) == name })
		if (i >= 0) == (item[0] == '!') {
			return fmt.Errorf("%s does not hold after tick %d", item, tick)
		}
		if i < 0 {
			continue
		}
		now := events[i].Tick
		if !slices.Contains([]string{name, fmt.Sprint(name, "@", now), fmt.Sprint(name, "+", now-tick)}, item) {
			return fmt.Errorf("%s comes on tick %d, %d after the last", item, now, now-tick)
		}
		events, tick = events[i+1:], now
	}
	return nil
}

func TestEachScenarioShowsItsRule(t *testing.T) {
	shown := 0
	for _, s := range all(t) {
		if !s.ShowsRule() {
			continue
		}
		shown++
		if stories[s.Name] == "" {
			t.Errorf("%s has no story", s.Name)
		} else if err := follow(record(t, &s), stories[s.Name]); err != nil {
			t.Errorf("%s: %v", s.Name, err)
		}
	}
	if shown != len(stories) {
		t.Errorf("%d scenarios have %d stories", shown, len(stories))
	}
}

func TestBusyScenariosAlertTheGuard(t *testing.T) {
	for _, s := range all(t) {
		calm := s.ShowsRule() || s.IsQuiet() || s.Tuning > scenario.Lowest || s.Name == "odd-signals"
		if !calm && !slices.ContainsFunc(record(t, &s).Events, func(e host.Event) bool { return e.State == guard.Chase }) {
			t.Errorf("%s has no chase", s.Name)
		}
	}
}

func TestTheManualListsEachScenario(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all(t) {
		if !strings.HasPrefix(s.Name, "random-") && !strings.Contains(string(manual), "`"+s.Name+"`") {
			t.Errorf("it lacks %s", s.Name)
		}
	}
}
